"""Whom a search asks, when it stops, and how the answers become one list."""
