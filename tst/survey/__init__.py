"""Blind A/B comparison by people (Sudhakar et al., Tables 2 and 3)."""
