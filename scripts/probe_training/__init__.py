"""The steps of `scripts/train_probe.py`."""
