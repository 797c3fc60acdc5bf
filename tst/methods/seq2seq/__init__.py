"""What Style Transformer and ALE share: a Transformer over whole words, trained from scratch."""
