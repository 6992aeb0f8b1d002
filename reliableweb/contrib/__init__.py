"""Integrations with frameworks and agent hosts. Each needs the extra of its name."""
