"""Whether one sentence was written to follow another, as learned from unlabelled prose."""
