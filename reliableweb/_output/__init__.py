"""How values are written out: as text for a model, and as plain dicts."""
