"""Trained models: making one from a spec, its file, and scoring texts with it."""
