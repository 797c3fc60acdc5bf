# Yelp reviews by their writers' gender, from Prabhumoye et al. (2018), whose archive the user
# supplies. Tests on the 1,000 sentences that have published outputs.
private: true
supplied_by: TST_GENDER_DATA
repositories:
  - &gst
    repository: agaralabs/transformer-drg-style-transfer
    commit: 7f1494bb8f3f89af71bbbeac716041f144e61d32
train:
  female:
    - {path: female_only.train.en, label_word: female, repair: true}
  male:
    - {path: male_only.train.en, label_word: male, repair: true}
dev:
  female:
    - {path: female_only.dev.en, label_word: female, repair: true}
  male:
    - {path: male_only.dev.en, label_word: male, repair: true}
test:
  - source: female
    target: male
    sentences:
      <<: *gst
      path: results/gender/model_outputs_femaletomale.xlsx
      blob_sha1: bf02e48bd0faebfad9a39f0069a44c261cab9a9f
      column: Source
      repair: true
  - source: male
    target: female
    sentences:
      <<: *gst
      path: results/gender/model_outputs_maletofemale.xlsx
      blob_sha1: 2b7ff8f2f3c72ed015776cb8d4ecb290a678bf84
      column: Source
      repair: true
published:
  b-gst:
    - <<: *gst
      path: results/gender/model_outputs_femaletomale.xlsx
      blob_sha1: bf02e48bd0faebfad9a39f0069a44c261cab9a9f
      column: bert_del
      repair: true
    - <<: *gst
      path: results/gender/model_outputs_maletofemale.xlsx
      blob_sha1: 2b7ff8f2f3c72ed015776cb8d4ecb290a678bf84
      column: bert_del
      repair: true
