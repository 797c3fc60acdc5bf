# Yelp's dev, test and references, with a smaller training set: the dev and test files of
# Shen et al. (2017), less every line that is held out here.
sentiment: true
train:
  negative:
    - repository: shentianxiao/language-style-transfer
      commit: f078a9d342705ea62b04dd3ac5926d3467c2ac63
      path: data/yelp/sentiment.dev.0
      blob_sha1: 1d011d817f637bece07533d8ef8e70227298f980
    - repository: shentianxiao/language-style-transfer
      commit: f078a9d342705ea62b04dd3ac5926d3467c2ac63
      path: data/yelp/sentiment.test.0
      blob_sha1: 897fb6c896404c65f6dc062a9827f2d6b586ad59
  positive:
    - repository: shentianxiao/language-style-transfer
      commit: f078a9d342705ea62b04dd3ac5926d3467c2ac63
      path: data/yelp/sentiment.dev.1
      blob_sha1: f36e27ed83f3581ed17470ed4add7a2e56845df5
    - repository: shentianxiao/language-style-transfer
      commit: f078a9d342705ea62b04dd3ac5926d3467c2ac63
      path: data/yelp/sentiment.test.1
      blob_sha1: 219a8fb4b7c10520f21422e273dc38c72c0100c9
dev:
  negative:
    - repository: lijuncen/Sentiment-and-Style-Transfer
      commit: 14a48fa3f49a5d0020083830901037a4640deab4
      path: data/yelp/sentiment.dev.0
      blob_sha1: 6a3b1edc58b7af4ccf8f1ebb524ae11c4d683ce5
  positive:
    - repository: lijuncen/Sentiment-and-Style-Transfer
      commit: 14a48fa3f49a5d0020083830901037a4640deab4
      path: data/yelp/sentiment.dev.1
      blob_sha1: 42b3eb75504547c985b3dcfecace0729ab272ace
test:
  - source: negative
    target: positive
    sentences:
      repository: lijuncen/Sentiment-and-Style-Transfer
      commit: 14a48fa3f49a5d0020083830901037a4640deab4
      path: data/yelp/sentiment.test.0
      blob_sha1: 2644815d5cff0683587f8890337761642ae8ca2b
    references:
      - repository: luofuli/DualRL
        commit: f412d903de683cf00ca471a1e413f916911a811c
        path: references/yelp/reference0.0
        blob_sha1: 5b302defbbb23f796b405c71580e69afa92e10d1
      - repository: luofuli/DualRL
        commit: f412d903de683cf00ca471a1e413f916911a811c
        path: references/yelp/reference1.0
        blob_sha1: c77deefbeec2686f71c795a116cd943c96410ca4
      - repository: luofuli/DualRL
        commit: f412d903de683cf00ca471a1e413f916911a811c
        path: references/yelp/reference2.0
        blob_sha1: 07b87afa334f9517f68efbb05ee1170e15208f08
        fallback_encoding: gbk
      - repository: luofuli/DualRL
        commit: f412d903de683cf00ca471a1e413f916911a811c
        path: references/yelp/reference3.0
        blob_sha1: d83986c72f77d40e3f30c97682bd62268ab5584f
  - source: positive
    target: negative
    sentences:
      repository: lijuncen/Sentiment-and-Style-Transfer
      commit: 14a48fa3f49a5d0020083830901037a4640deab4
      path: data/yelp/sentiment.test.1
      blob_sha1: 248f90c61f8c20cb680bc507f587ad75b479c590
    references:
      - repository: luofuli/DualRL
        commit: f412d903de683cf00ca471a1e413f916911a811c
        path: references/yelp/reference0.1
        blob_sha1: 7405c42567426f8d7f48c736ea094034ff708a94
      - repository: luofuli/DualRL
        commit: f412d903de683cf00ca471a1e413f916911a811c
        path: references/yelp/reference1.1
        blob_sha1: af50fb44d440311dbb6fdd282eee5accca9ea805
      - repository: luofuli/DualRL
        commit: f412d903de683cf00ca471a1e413f916911a811c
        path: references/yelp/reference2.1
        blob_sha1: dd31317e54abab3d651562e77d93fe7bf6dd3e3a
      - repository: luofuli/DualRL
        commit: f412d903de683cf00ca471a1e413f916911a811c
        path: references/yelp/reference3.1
        blob_sha1: 6e8743c1c111c8e586757fc74cd853b80a99ee0e
