"""Holds the scripts that the Makefile runs besides DVC."""
