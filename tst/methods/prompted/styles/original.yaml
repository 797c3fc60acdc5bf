instruction: Rewrite each line of modern English as Shakespeare would have written it.
labels: [Modern English, Shakespeare's English]
only_beside: modern
examples: |
  Where did you put my umbrella?
  Where hast thou laid mine umbrella?

  I think the baker has cheated you again.
  Methinks the baker hath cozened thee again.

  Please come here before the soup gets cold.
  Prithee, come hither ere the soup grow cold.

  It's a shame that your garden has no bees.
  'Tis pity that thy garden hath no bees.

  Why are you frowning at the ferryman, Edwin?
  Wherefore dost thou frown upon the ferryman, Edwin?

  Maybe she doesn't know that the mill burned down.
  Perchance she knows not that the mill is burnt.

  Go away, and take your 3 geese with you.
  Get thee hence, and take thy 3 geese with thee.

  Yes, he often talks about {1} in his sleep.
  Ay, he doth oft speak of {1} in his sleep.

  I wish I had never lent you my ladder.
  Would I had ne'er lent thee my ladder.

  You'll be sorry soon if you eat those berries.
  Thou wilt repent it anon, an thou eat those berries.
