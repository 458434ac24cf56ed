"""The shallow discourse parser behind the `discourse-parser` annotator."""
