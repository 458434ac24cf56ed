"""Rankers: they learn from pairs."""
