"""Annotators: they add the layers that a corpus lacks."""
