# Comments on members of Congress's Facebook posts, as split by Prabhumoye et al. (2018).
private: true
repositories:
  - &political
    repository: Jaxonwht/pytorch_toy
    commit: 23f6e7352a49fa056851d5bc6f3b5809a9e49ab3
train:
  democrat:
    - <<: *political
      path: data/democratic_only.train.en
      blob_sha1: a230215de2b95acbc5994f74c0548e3d67d2bf12
      label_word: democratic
      repair: true
  republican:
    - <<: *political
      path: data/republican_only.train.en
      blob_sha1: 9f0823475ad8aa135111865f904c6c97029ec3c3
      label_word: republican
      repair: true
dev:
  democrat:
    - <<: *political
      path: data/democratic_only.dev.en
      blob_sha1: e58855e0ea55e8d3096986bdc6d1b4bcc11b1efc
      label_word: democratic
      repair: true
  republican:
    - <<: *political
      path: data/republican_only.dev.en
      blob_sha1: 716c7d4bce83d4e534a72a07dd860d32c3717dbd
      label_word: republican
      repair: true
test:
  - source: democrat
    target: republican
    sentences:
      <<: *political
      path: data/democratic_only.test.en
      blob_sha1: 9fefbb412c6727f9bf54d9d50638e8e48b4f58be
      repair: true
  - source: republican
    target: democrat
    sentences:
      <<: *political
      path: data/republican_only.test.en
      blob_sha1: 8aecbba472543bbb9fa88a57a6022704bac5bbfa
      repair: true
