"""Computes the data that show what a method does, beyond how well it scores."""
