"""How work gets done: by which workers, and what of it is kept for the next run."""
