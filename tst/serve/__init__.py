"""Serves a model over HTTP, for `tst serve`."""
