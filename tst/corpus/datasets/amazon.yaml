# Li et al.'s split of Amazon reviews. The references are in another order than the test files.
sentiment: true
repositories:
  - &li
    repository: lijuncen/Sentiment-and-Style-Transfer
    commit: 14a48fa3f49a5d0020083830901037a4640deab4
  - &gst
    repository: agaralabs/transformer-drg-style-transfer
    commit: 7f1494bb8f3f89af71bbbeac716041f144e61d32
  - &benchmark
    repository: FayeXXX/A-Benchmark-of-Text-Style-Transfer
    commit: 2e9f1f082da0fbf090e5802909b8922595cbb191
train:
  negative:
    - <<: *li
      path: data/amazon/sentiment.train.0
      blob_sha1: fb85465678d4d1a9c02ec2107813c77bf290ffc9
  positive:
    - <<: *li
      path: data/amazon/sentiment.train.1
      blob_sha1: 716a1737620c68250f19c31ae80195561c55a24f
dev:
  negative:
    - <<: *li
      path: data/amazon/sentiment.dev.0
      blob_sha1: eee39d0f988caf3a0ef4379c2cbed3bb229f3fb1
  positive:
    - <<: *li
      path: data/amazon/sentiment.dev.1
      blob_sha1: b380e60b982716ef8cec8ab3e6e233583c9fe8af
test:
  - source: negative
    target: positive
    sentences:
      <<: *li
      path: data/amazon/sentiment.test.0
      blob_sha1: 22d0e2f75fd8702ced7f9bc423f6de1bfcd25318
    references:
      - <<: *li
        path: data/amazon/reference.0
        blob_sha1: d3639e5331a673f746a6ffe9f0deccc1e95cc6bd
        column: 1
        source_column: 0
  - source: positive
    target: negative
    sentences:
      <<: *li
      path: data/amazon/sentiment.test.1
      blob_sha1: 8719c4ddad7e30caddc64b8242e53eadee07c41d
    references:
      - <<: *li
        path: data/amazon/reference.1
        blob_sha1: 7e0f0ab8a3bfdd2079fd7c14929723ec2d2964c7
        column: 1
        source_column: 0
published:
  cross-aligned:
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.0.mit
      blob_sha1: 916644f2cd966b41f94c89bcf2b4471760000845
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.1.mit
      blob_sha1: 355b5a82a2950e04b019d9846ea84d8b4a506712
      column: 1
      source_column: 0
  style-embedding:
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.0.fader
      blob_sha1: 354ae7dc0b2c926c25c27fc8c3ff5ed81e3d2951
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.1.fader
      blob_sha1: f12c38e11e85851f9cb095dfce255db34578eb57
      column: 1
      source_column: 0
  multi-decoder:
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.0.multi_decoder
      blob_sha1: 0c93881e6bda6b2554f56b0fb2c6773ab1054631
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.1.multi_decoder
      blob_sha1: 6236112fa34d0bbfd71c0121fa5df56521b7b70d
      column: 1
      source_column: 0
  retrieve-only:
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.0.retrieval
      blob_sha1: 31c4c6bfc08f0678343e9cda4a3fae0a9f52943d
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.1.retrieval
      blob_sha1: 185cd45d3657f05a67bd3f571d708e5ee2d92616
      column: 1
      source_column: 0
  template:
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.0.rule_base
      blob_sha1: 570bc1f58d7369c8412121d899af03c63874c1b0
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.1.rule_base
      blob_sha1: ec1872a3d3b8c603846bfe21dd1cb569b603b149
      column: 1
      source_column: 0
  delete-only:
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.0.label
      blob_sha1: d44b92263074e2ef1c7bdfd23ae735e990a9b46a
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.1.label
      blob_sha1: b864412297e8096a87b10c94ff6bbe30fa607b0f
      column: 1
      source_column: 0
  delete-and-retrieve:
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.0.orgin
      blob_sha1: e92ef05bf9734b97f0b25b9dde3c7c1765403ad9
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/amazon/sentiment.test.1.orgin
      blob_sha1: 43813a97e5dbacbea7e899d59d9b83b067071d54
      column: 1
      source_column: 0
  b-gst:
    - <<: *gst
      path: results/amazon/amazon_all_model_prediction_0.csv
      blob_sha1: 5d2715a923562ea50b0ec2efda2cfa9ec0886d29
      column: BERT_DEL
      source_column: Source
    - <<: *gst
      path: results/amazon/amazon_all_model_prediction_1.csv
      blob_sha1: e608e47c4654e2d75cf5f8a6b531ca34abbc8463
      column: BERT_DEL
      source_column: Source
  g-gst:
    - <<: *gst
      path: results/amazon/amazon_all_model_prediction_0.csv
      blob_sha1: 5d2715a923562ea50b0ec2efda2cfa9ec0886d29
      column: BERT_RET_TFIDF
      source_column: Source
    - <<: *gst
      path: results/amazon/amazon_all_model_prediction_1.csv
      blob_sha1: e608e47c4654e2d75cf5f8a6b531ca34abbc8463
      column: BERT_RET_TFIDF
      source_column: Source
  chatgpt:
    - <<: *benchmark
      path: Algorithms/CHATGPT/outputs/amazon/output_fewshot_cleaned.0
      blob_sha1: d3d30876b7a735779f308ecd2e51e8bcad37228c
      source_file:
        <<: *benchmark
        path: Dataprepro/datasets/amazon/test.0
        blob_sha1: c0407050b6ecf13c8795fb81497b423ce6c4344b
    - <<: *benchmark
      path: Algorithms/CHATGPT/outputs/amazon/output_fewshot_cleaned.1
      blob_sha1: 6f76e87f6cc3dcc8d9aa9ad0d975df8004320496
      source_file:
        <<: *benchmark
        path: Dataprepro/datasets/amazon/test.1
        blob_sha1: 4e234c45bfa258fb89607d902492959dbe568f5f
