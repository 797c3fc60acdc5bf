"""Defines the `tst` command line.

A command imports the library only once it runs, so that help is quick.
"""
