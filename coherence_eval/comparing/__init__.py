"""Whether one set of texts is more coherent than another, or one run better than another."""
