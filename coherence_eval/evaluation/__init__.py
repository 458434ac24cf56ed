"""The kit that tasks are made from: orders, folds, intervals and paired tests."""
