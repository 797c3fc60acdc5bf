"""Style Transformer (Dai et al., 2019)."""
