"""Has a prompted teacher write pairs from unpaired text, and trains a student on them."""
