"""Adversarial Latent Editing (ALE) changes a sentence's style by moving its latent vector."""
