"""Fits the `joint` score, and checks it against readers and against tricks."""
