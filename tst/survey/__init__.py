"""Has rewrites read blind: two systems side by side, or any number with a label for each."""
