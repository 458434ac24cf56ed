"""Scorers: whole models that need no grid."""
