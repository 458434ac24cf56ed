"""Error analysis: the pairs that a model got wrong, their texts, and what decided them."""
