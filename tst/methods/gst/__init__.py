"""B-GST and G-GST (Sudhakar et al., 2019)."""
