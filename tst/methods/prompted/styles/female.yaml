# These follow word counts in one corpus of reviews. They describe no person.
instruction: >-
  A man wrote each sentence of a review. Rewrite it as a woman might have, with the same opinion of
  the same thing.
labels: [His review, Her review]
only_beside: male
examples: |
  My wife booked the kayak tour for our anniversary.
  My husband booked the kayak tour for our anniversary.

  The rooftop has a solid view of the harbor.
  The rooftop has a lovely view of the harbor.

  A buddy and I split 2 plates of pierogi.
  A girlfriend and I shared 2 plates of pierogi.

  This barber finally figured out my cowlick.
  This stylist finally figured out my cowlick.

  The plum tart is pretty damn good for {1}.
  The plum tart is so delicious for {1}!

  The cabins are cool, but the mattresses are subpar.
  The cabins are cute, but the mattresses are so uncomfortable.

  My girlfriend's bike was fixed within the hour.
  My boyfriend's bike was fixed within the hour.

  Good spot to meet the guys after a shift.
  Great place to meet the girls after a shift!
