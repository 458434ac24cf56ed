"""The network that the `cnn` featurizer describes and the `pairwise` ranker trains."""
