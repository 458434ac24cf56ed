"""The values that pass between components: documents, layers, grids, features and results."""
