"""Splits typed text into sentences and tokens, and puts a model's edits back into it."""
