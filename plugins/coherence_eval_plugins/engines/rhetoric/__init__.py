"""Clauses, and the rhetorical tree over them."""
