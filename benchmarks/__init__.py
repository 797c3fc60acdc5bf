"""Measurements that the docs cite."""
