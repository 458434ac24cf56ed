"""Components put together into models."""
