"""Finds the posts of forum threads, issues and questions."""
