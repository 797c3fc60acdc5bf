"""The data behind the analyses: what a method does, beyond how well it scores."""
