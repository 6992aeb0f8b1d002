"""A converter for each format."""
