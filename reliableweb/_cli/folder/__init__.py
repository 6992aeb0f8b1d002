"""The folder that `-o` fills with markdown files, and keeps up to date."""
