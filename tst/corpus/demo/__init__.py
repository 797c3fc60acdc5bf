"""Generates the demo corpus, which is synthetic and so needs no download."""
