# Toxic comments with people's civil rewrites. Trains on ParaDetox (Logacheva et al., 2022), and
# tests on the 500 English pairs of Mukherjee et al. (2023). The text is offensive.
repositories:
  - &paradetox
    repository: s-nlp/paradetox
    commit: d97b17d0813539cf05c74f9cdb5e66372704ca57
    path: paradetox/paradetox.tsv
    blob_sha1: 9cb32d6a2ec275a3582fe07d02dbcbf96c0fd75f
  - &test
    repository: panlingua/multilingual_text_detoxification-datasets
    commit: 616a2bc8be25c9a2e2e5262bf83c4ea2088eb7b5
    path: refined-english/en_parallel_detoxification.test.csv
    blob_sha1: f301acd2fd658d2474c4121318ff0e6315f8b539
  - &mukherjee
    repository: souro/multilingual_text_detoxification
    commit: 80eccbe805effc111b574f174517d4d7ee78fe30
    column: pred
    source_column: src
offensive: true
pairs: {sides: one}
train:
  toxic:
    - {<<: *paradetox, column: toxic}
  civil:
    - {<<: *paradetox, column: neutral1}
    - {<<: *paradetox, column: neutral2}
    - {<<: *paradetox, column: neutral3}
test:
  - source: toxic
    target: civil
    sentences: {<<: *test, column: toxic_comment}
    references:
      - {<<: *test, column: civil_comment}
published:
  seq2seq:
    - <<: *mukherjee
      path: output/seq2seqloss_en.csv
      blob_sha1: a74c5832bee4833c1773987ff8aaa875597d6b90
  knowledge-transfer:
    - <<: *mukherjee
      path: output/knowledge_transfer_en.csv
      blob_sha1: 3183d15b3d62992187e94c3c13db18a36082b257
  delete:
    - <<: *mukherjee
      path: output/en-delete.csv
      blob_sha1: 7afd9e5d8b662b3357641a1bdbdef7ed3814dfdc
  delete-and-reconstruct:
    - <<: *mukherjee
      path: output/delete_recons_en.csv
      blob_sha1: 35728dcfbd79cfd956e8222f91634bba01cf69e2
