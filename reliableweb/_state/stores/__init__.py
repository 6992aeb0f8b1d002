"""The places where state can be kept: memory, SQLite and Redis."""
