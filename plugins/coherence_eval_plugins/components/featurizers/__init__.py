"""Featurizers: a grid to a ranker's input."""
