"""Adversarial Latent Editing (Wang et al., 2019)."""
