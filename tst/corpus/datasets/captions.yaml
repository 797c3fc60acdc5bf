# Li et al.'s image captions. In train and dev, 0 is humorous; in references and outputs it is
# romantic. Dev holds every test reference, which cleaning removes.
repositories:
  - &li
    repository: lijuncen/Sentiment-and-Style-Transfer
    commit: 14a48fa3f49a5d0020083830901037a4640deab4
  - &gst
    repository: agaralabs/transformer-drg-style-transfer
    commit: 7f1494bb8f3f89af71bbbeac716041f144e61d32
train:
  humorous:
    - <<: *li
      path: data/imagecaption/sentiment.train.0
      blob_sha1: c0c378b07025a445310722c4a4939e1ee39d1ba0
  romantic:
    - <<: *li
      path: data/imagecaption/sentiment.train.1
      blob_sha1: 405ab395e5c44d4e650636a0aefecdaed0bd13ac
      fallback_encoding: gbk
dev:
  humorous:
    - <<: *li
      path: data/imagecaption/sentiment.dev.0
      blob_sha1: 01b932cb3f4d53b55b473eb1d5f04631b6420bab
  romantic:
    - <<: *li
      path: data/imagecaption/sentiment.dev.1
      blob_sha1: bcdd35ce3521333be9229f2804b32aaff60d1054
test:
  - source: factual
    target: romantic
    sentences:
      <<: *li
      path: data/imagecaption/sentiment.test.0
      blob_sha1: d46650a02a5e548a681d180a4e3c10a98c9232e0
    references:
      - <<: *li
        path: data/imagecaption/reference.0
        blob_sha1: 6c4d93ec808854afbc57c75b33c111f6539395b6
        column: 1
        source_column: 0
  - source: factual
    target: humorous
    sentences:
      <<: *li
      path: data/imagecaption/sentiment.test.1
      blob_sha1: d46650a02a5e548a681d180a4e3c10a98c9232e0
    references:
      - <<: *li
        path: data/imagecaption/reference.1
        blob_sha1: bf4e3720730bc22135da1b01d72f49bb32a45e99
        column: 1
        source_column: 0
published:
  cross-aligned:
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.0.mit
      blob_sha1: 24306955c4d4f9086901d3407c072684738fb177
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.1.mit
      blob_sha1: ea88a8dc8d5bac9baffb1e3080028d5b6cfb232f
      column: 1
      source_column: 0
  style-embedding:
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.0.fader
      blob_sha1: 91397dcd146ca3b15a624bd99c8f3e4101cc0111
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.1.fader
      blob_sha1: 288c502b3062bd527cd4d180af15913ba94f974e
      column: 1
      source_column: 0
  multi-decoder:
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.0.multi_decoder
      blob_sha1: 5d156a8807712b10cd637a4af66609f8b03a6a0d
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.1.multi_decoder
      blob_sha1: 6463f06862b97a97986e3c4a303f623e0fc3e19c
      column: 1
      source_column: 0
  retrieve-only:
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.0.retrieval
      blob_sha1: 8b2082264dd14ddc678e5d9d2796e28be63f5ba2
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.1.retrieval
      blob_sha1: 886dde7bfb0e09f7cf5e54be2696eb3b1a9e840e
      column: 1
      source_column: 0
  template:
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.0.rule_base
      blob_sha1: ac07cd1ad8a255730b9d7ca980611e5ea2775b42
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.1.rule_base
      blob_sha1: e7543cdfa0619e3802729d1d03051dce0f3eb3cb
      column: 1
      source_column: 0
  delete-only:
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.0.label
      blob_sha1: ce50e527099c7e542299e7b317a1e95bfa814b9b
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.1.label
      blob_sha1: 7b6a4e13793ea1e775692f9bfa828c69f0e8ee2f
      column: 1
      source_column: 0
  delete-and-retrieve:
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.0.orgin
      blob_sha1: d336d3dbf646bb890a03f8944d0053594a42c0ee
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/captions/sentiment.test.1.orgin
      blob_sha1: f5bd622269dffded053c4c15900e18e38a54ce56
      column: 1
      source_column: 0
  b-gst:
    - <<: *gst
      path: results/imagecaption/imagecaption_all_model_prediction_0.csv
      blob_sha1: dcae966526a3cde3e8338acff4aeceb976c5d5a0
      column: BERT_DEL
      source_column: Source
    - <<: *gst
      path: results/imagecaption/imagecaption_all_model_prediction_1.csv
      blob_sha1: 2cbdba9a62a0ece5fb083ab7bee5bcaca1f0f73a
      column: BERT_DEL
      source_column: Source
  g-gst:
    - <<: *gst
      path: results/imagecaption/imagecaption_all_model_prediction_0.csv
      blob_sha1: dcae966526a3cde3e8338acff4aeceb976c5d5a0
      column: BERT_RET_TFIDF
      source_column: Source
    - <<: *gst
      path: results/imagecaption/imagecaption_all_model_prediction_1.csv
      blob_sha1: 2cbdba9a62a0ece5fb083ab7bee5bcaca1f0f73a
      column: BERT_RET_TFIDF
      source_column: Source
