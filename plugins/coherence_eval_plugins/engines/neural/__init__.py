"""Pretrained transformers: loading them, reading long texts with them, and tuning them."""
