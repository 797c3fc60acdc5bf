# A smaller training set: the sentences that another project picked for pseudo-pairs, so not a
# random sample.
twin_of: amazon
repositories:
  - &benchmark
    repository: FayeXXX/A-Benchmark-of-Text-Style-Transfer
    commit: 2e9f1f082da0fbf090e5802909b8922595cbb191
train:
  negative:
    - <<: *benchmark
      path: Algorithms/BSRR/pseudo_paired_data_Amazon/lexical_based/merged_0_A_0
      blob_sha1: 9df3893c65678252a339c1428a819bffb1775451
    - <<: *benchmark
      path: Algorithms/BSRR/pseudo_paired_data_Amazon/semantic_based/merged_0_A_0
      blob_sha1: 5fdab4e8aab06620d01989a6ca2685e7758ece01
    - <<: *benchmark
      path: Algorithms/BSRR/pseudo_paired_data_Amazon/semantic_based/paper_3w/merged_0_A_0
      blob_sha1: 40cdd8d61dc382db48d7c32f8a4414c7e10265a2
  positive:
    - <<: *benchmark
      path: Algorithms/BSRR/pseudo_paired_data_Amazon/lexical_based/merged_0_B_1
      blob_sha1: 344552b4cbb2953b7e7c3f5349d85ed58a3c8ae0
    - <<: *benchmark
      path: Algorithms/BSRR/pseudo_paired_data_Amazon/semantic_based/merged_0_B_1
      blob_sha1: 055a6397fdf8e59af60ae30d2d1dc17678bdcb32
    - <<: *benchmark
      path: Algorithms/BSRR/pseudo_paired_data_Amazon/semantic_based/paper_3w/merged_0_B_1
      blob_sha1: 5998122322b99b04eab0eb5a763c1ff6992d763b
