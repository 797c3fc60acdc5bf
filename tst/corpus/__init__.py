"""Fetches corpora or reads a user's own, cleans them, and divides them into splits."""
