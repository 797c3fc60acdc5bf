instruction: >-
  A woman wrote each sentence of a review. Rewrite it as a man might have, with the same opinion of
  the same thing.
labels: [Her review, His review]
only_beside: female
reverses: female
