"""Scores rewrites for style, content and fluency, with the judges that the metrics rely on."""
