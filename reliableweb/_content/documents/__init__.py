"""Reads formats other than HTML."""
