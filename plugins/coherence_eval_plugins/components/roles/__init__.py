"""Role schemes: what fills a cell."""
