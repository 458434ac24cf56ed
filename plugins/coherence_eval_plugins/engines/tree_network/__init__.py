"""A graph network over a rhetorical tree."""
