"""Extractors: a document's entities."""
