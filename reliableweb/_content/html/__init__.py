"""Parses a page, and leaves in its tree what a visitor would see."""
