# Shakespeare's lines beside their modern versions, in the split of Jhamtani et al. (2017).
# The modern side has no licence.
private: true
repositories:
  - &jhamtani
    repository: harsh19/Shakespearizing-Modern-English
    commit: e2669eadf12b59573847ac725ce6ce685eff528d
  - &krishna
    repository: martiansideofthemoon/style-transfer-paraphrase
    commit: a7056305494ae6e713666da1592c2696775828ab
  - &benchmark
    repository: FayeXXX/A-Benchmark-of-Text-Style-Transfer
    commit: 2e9f1f082da0fbf090e5802909b8922595cbb191
pairs: {sides: both}
train:
  modern:
    - <<: *jhamtani
      path: data/train.modern.nltktok
      blob_sha1: f8f5e7cb2517ad3c2ca8448c19de66de985fe30c
  original:
    - <<: *jhamtani
      path: data/train.original.nltktok
      blob_sha1: a6de98ddc3be64818518936e12d1e160dbbc6798
dev:
  modern:
    - <<: *jhamtani
      path: data/valid.modern.nltktok
      blob_sha1: 888921af6f0171f5b8e918482ddad994eaa46534
  original:
    - <<: *jhamtani
      path: data/valid.original.nltktok
      blob_sha1: 69b9ac517cd1b500fba4c1908f9e74f84286f2c2
test:
  - source: modern
    target: original
    sentences: &modern
      <<: *jhamtani
      path: data/test.modern.nltktok
      blob_sha1: a07cffad23242a2db8237299126e36dea4eaa137
    references:
      - &original
        <<: *jhamtani
        path: data/test.original.nltktok
        blob_sha1: fb87bae3f087b3ffc14435ac9f2673e814d17d73
  - source: original
    target: modern
    sentences: *original
    references: [*modern]
# Each of Krishna et al.'s files holds both directions, with the rewrites of the original first.
published:
  unmt:
    - &unmt
      <<: *krishna
      path: outputs/baselines/unmt_shakespeare/transfer_entire_test.txt
      blob_sha1: 1711e3c327cc6a0f7f819ed58a7fe78a8e3792cd
      first_line: 1462
    - {<<: *unmt, first_line: 0, end_line: 1462}
  dlsm:
    - &dlsm
      <<: *krishna
      path: outputs/baselines/dlsm_shakespeare/transfer_entire_test.txt
      blob_sha1: 1aa1e4415ea9809cd08fab0267d8e6ee0302c5c8
      first_line: 1462
    - {<<: *dlsm, first_line: 0, end_line: 1462}
  gst:
    - &gst
      <<: *krishna
      path: outputs/baselines/transform_delete_generate_shakespeare/transfer_entire_test.txt
      blob_sha1: 3371d1ff26d3707c40175ba5d9886dad845f7c48
      first_line: 1462
    - {<<: *gst, first_line: 0, end_line: 1462}
  strap:
    - &strap
      <<: *krishna
      path: outputs/shakespeare/generated_p_00.txt
      blob_sha1: 30c3e18fc4206784ef391c2b9cd6d426257361b7
      first_line: 1462
    - {<<: *strap, first_line: 0, end_line: 1462}
  chatgpt:
    - <<: *benchmark
      path: Algorithms/CHATGPT/outputs/shakespeare/output_fewshot_cleaned.1
      blob_sha1: 3ba7fc4113dae84323635bb4059567ba59c47848
    - <<: *benchmark
      path: Algorithms/CHATGPT/outputs/shakespeare/output_fewshot_cleaned.0
      blob_sha1: 5a905dfcff4217475d64814d3e51f37686b78969
