"""Small helpers that several kinds of component share."""
