"""Copying, and RetrieveOnly and Template (Li et al., 2018)."""
