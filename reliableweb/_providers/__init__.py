"""The outside services, and the one way to call them."""
