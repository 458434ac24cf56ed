"""The algorithms and networks behind the components."""
