"""Defines the error that front ends show without a traceback."""


class TstError(Exception):
    """A fault that the user can mend. The message names the cause and the way out."""
