"""`run` and `train`, as a program or a notebook calls them."""
