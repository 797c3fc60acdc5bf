"""Finds the words that carry a sentence's style, its attributes, and others to replace them."""
