"""What plugins implement and are handed: the component classes, option types and hooks."""
