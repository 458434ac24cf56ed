"""Perturbations: damage that no order of the sentences can do."""
