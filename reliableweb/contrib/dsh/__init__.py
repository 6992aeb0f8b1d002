"""The DeepSeek Harness plugin: its JavaScript half, the Python process behind it, and its installer."""
