"""Finds the training sentence whose content is nearest."""
