"""Holds the Transformer over whole words that Style Transformer and ALE train from scratch."""
