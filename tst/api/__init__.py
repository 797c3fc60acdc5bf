"""Implements what `import tst` and the command line offer."""
