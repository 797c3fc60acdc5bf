# 200,000 lines from a repository that states no origin and no licence. Only their file names and
# their content say that they are Prabhumoye et al.'s, and they may have been filtered.
twin_of: gender
supplied_by: ""
repositories:
  - &mlm
    repository: osamask/mlm
    commit: "62580961803339d9a3e2c621e6caf4d46b242fe0"
    repair: true
train:
  female:
    - <<: *mlm
      path: female_only.train.en
      blob_sha1: 5dc0f8cd25a9385d12f2aa4e06a50564f4d424b5
  male:
    - <<: *mlm
      path: male_only.train.en
      blob_sha1: fee5befbdcd9d94c3c5c2a10ef33df8ca320936a
dev:
  female:
    - <<: *mlm
      path: female_only.dev.en
      blob_sha1: 93b4aaed1abfe76a4761e9b3c5920891db3cf181
  male:
    - <<: *mlm
      path: male_only.dev.en
      blob_sha1: 585038ec8f18d2bfc1ef8a086c1ce9f5ba125186
