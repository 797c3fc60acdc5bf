"""Presents scores and analyses as tables, plots and an HTML page."""
