"""Search, read the top pages, and keep the passages that answer the question."""
