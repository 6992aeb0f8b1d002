"""Cuts markdown into passages, and ranks them for a query."""
