"""Tells a page's content from the clutter around it."""
