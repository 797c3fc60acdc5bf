"""The editor: rewrites only the spans that carry style."""
