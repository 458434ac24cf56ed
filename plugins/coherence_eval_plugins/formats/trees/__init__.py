"""Rhetorical trees, and the files that hold them."""
