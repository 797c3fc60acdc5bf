"""Style Transformer (Dai et al., 2019) learns to rewrite by trying to fool a discriminator."""
