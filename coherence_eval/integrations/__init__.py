"""coh-eval inside other tools. Each module needs its tool, and its `__all__` is public."""
