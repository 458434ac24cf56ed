"""What the trained annotators share: a small network, its file, and the notes on a sentence."""
