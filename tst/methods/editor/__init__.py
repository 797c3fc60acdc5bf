"""The editor is this project's own method, which rewrites only the spans that carry style."""
