# Tests on the 1,000 sentences that have published outputs, and trains on the rest of the test files.
twin_of: political
repositories:
  - &political
    repository: Jaxonwht/pytorch_toy
    commit: 23f6e7352a49fa056851d5bc6f3b5809a9e49ab3
  - &gst
    repository: agaralabs/transformer-drg-style-transfer
    commit: 7f1494bb8f3f89af71bbbeac716041f144e61d32
train:
  democrat:
    - <<: *political
      path: data/democratic_only.test.en
      blob_sha1: 9fefbb412c6727f9bf54d9d50638e8e48b4f58be
      repair: true
  republican:
    - <<: *political
      path: data/republican_only.test.en
      blob_sha1: 8aecbba472543bbb9fa88a57a6022704bac5bbfa
      repair: true
test:
  - source: democrat
    target: republican
    sentences:
      <<: *gst
      path: results/political/political_all_models_predictions_0.xlsx
      blob_sha1: 2bfe402c9c6d94a55e9377d439eb41dae9495f83
      column: Source
      repair: true
  - source: republican
    target: democrat
    sentences:
      <<: *gst
      path: results/political/political_all_models_predictions_1.xlsx
      blob_sha1: 981a5637044abcf3b1e732b2ead1ee5132c6416c
      column: Source
      repair: true
published:
  back-translation:
    - <<: *gst
      path: results/political/political_all_models_predictions_0.xlsx
      blob_sha1: 2bfe402c9c6d94a55e9377d439eb41dae9495f83
      column: BACK_TRANS
      repair: true
    - <<: *gst
      path: results/political/political_all_models_predictions_1.xlsx
      blob_sha1: 981a5637044abcf3b1e732b2ead1ee5132c6416c
      column: BACK_TRANS
      repair: true
  b-gst:
    - <<: *gst
      path: results/political/political_all_models_predictions_0.xlsx
      blob_sha1: 2bfe402c9c6d94a55e9377d439eb41dae9495f83
      column: BERT_DEL
      repair: true
    - <<: *gst
      path: results/political/political_all_models_predictions_1.xlsx
      blob_sha1: 981a5637044abcf3b1e732b2ead1ee5132c6416c
      column: BERT_DEL
      repair: true
  g-gst:
    - <<: *gst
      path: results/political/political_all_models_predictions_0.xlsx
      blob_sha1: 2bfe402c9c6d94a55e9377d439eb41dae9495f83
      column: BERT_RET
      repair: true
    - <<: *gst
      path: results/political/political_all_models_predictions_1.xlsx
      blob_sha1: 981a5637044abcf3b1e732b2ead1ee5132c6416c
      column: BERT_RET
      repair: true
