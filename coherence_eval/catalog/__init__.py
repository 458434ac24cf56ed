"""What is installed, and which corpora and trained models the registry lists."""
