"""Keeps files and model folders whole, and tells by hashes when they have changed."""
