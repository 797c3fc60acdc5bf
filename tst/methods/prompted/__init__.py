"""Rewrites by prompting an instruction-tuned model with examples, and trains nothing."""
