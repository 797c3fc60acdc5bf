# Synthetic reviews, written by tst.corpus.demo. Its scores are a health check, never a result.
synthetic: true
sentiment: true
train:
  negative: [{path: train.negative}]
  positive: [{path: train.positive}]
dev:
  negative: [{path: dev.negative}]
  positive: [{path: dev.positive}]
test:
  - source: negative
    target: positive
    sentences: {path: test.negative}
    references: [{path: reference0.negative}, {path: reference1.negative}]
  - source: positive
    target: negative
    sentences: {path: test.positive}
    references: [{path: reference0.positive}, {path: reference1.positive}]
