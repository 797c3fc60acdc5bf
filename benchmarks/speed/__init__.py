"""Each fast path beside its rival. docs/speed.md has the method and the figures."""
