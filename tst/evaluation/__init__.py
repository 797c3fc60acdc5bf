"""Metrics and their judges."""
