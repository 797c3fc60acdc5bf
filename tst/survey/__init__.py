"""Lets people compare two systems blind, as in Tables 2 and 3 of Sudhakar et al."""
