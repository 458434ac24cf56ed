"""Readers: files to documents."""
