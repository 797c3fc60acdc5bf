# A smaller training set: the dev and test files of Shen et al. (2017).
twin_of: yelp
repositories:
  - &shen
    repository: shentianxiao/language-style-transfer
    commit: f078a9d342705ea62b04dd3ac5926d3467c2ac63
train:
  negative:
    - <<: *shen
      path: data/yelp/sentiment.dev.0
      blob_sha1: 1d011d817f637bece07533d8ef8e70227298f980
    - <<: *shen
      path: data/yelp/sentiment.test.0
      blob_sha1: 897fb6c896404c65f6dc062a9827f2d6b586ad59
  positive:
    - <<: *shen
      path: data/yelp/sentiment.dev.1
      blob_sha1: f36e27ed83f3581ed17470ed4add7a2e56845df5
    - <<: *shen
      path: data/yelp/sentiment.test.1
      blob_sha1: 219a8fb4b7c10520f21422e273dc38c72c0100c9
