"""Coreference: which mentions of a text stand for the same thing."""
