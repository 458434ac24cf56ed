"""Asking a chat model to rate a text."""
