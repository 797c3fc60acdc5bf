"""Trains any network with one loop, on whatever hardware was asked for."""
