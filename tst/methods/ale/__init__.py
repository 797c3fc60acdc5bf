"""Adversarial Latent LatentEditing (Wang et al., 2019)."""
