"""Reads and writes users' text files and tables, as people really save them."""
