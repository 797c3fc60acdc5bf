"""Asks an instruction-tuned language model, on this machine or behind a user's server."""
