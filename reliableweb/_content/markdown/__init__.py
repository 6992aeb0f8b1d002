"""Writes a tree as markdown."""
