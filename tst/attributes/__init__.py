"""Which words carry style, and where to find others."""
