"""From a text as people bring it, in any format, to blocks of clean prose."""
