# Li et al.'s split of Yelp reviews, with the four references of Luo et al. (2019).
sentiment: true
repositories:
  - &li
    repository: lijuncen/Sentiment-and-Style-Transfer
    commit: 14a48fa3f49a5d0020083830901037a4640deab4
  - &dualrl
    repository: luofuli/DualRL
    commit: f412d903de683cf00ca471a1e413f916911a811c
  - &gst
    repository: agaralabs/transformer-drg-style-transfer
    commit: 7f1494bb8f3f89af71bbbeac716041f144e61d32
  - &dai
    repository: fastnlp/style-transformer
    commit: 5105cb58da8d121d1177d5a5ea38f7402df2b02b
  - &cui
    repository: cuichenx/style-transformer
    commit: 59c49b3744557758f5c7ad3db70fb61a01093917
  - &cui-ale
    repository: cuichenx/controllable-text-attribute-transfer
    commit: 237ed9575be387340fa71f696f80f0d41967b98f
  - &nast
    repository: thu-coai/NAST
    commit: ef765d412f6e9a2ebdcc7d62c99ec2e883d0e17a
  - &tsst
    repository: xiaofei05/TSST
    commit: 450d0d8c18002b50a50b4b642ace7769d476e889
  - &lewis
    repository: machelreid/lewis
    commit: 2e41d6d2087a1082ab3fcb18f84faa3198ec9711
  - &lai
    repository: laihuiyuan/Generic-resources-for-TST
    commit: b242613d97b5f34b1c2534c75a756f25ba303c1e
  - &benchmark
    repository: FayeXXX/A-Benchmark-of-Text-Style-Transfer
    commit: 2e9f1f082da0fbf090e5802909b8922595cbb191
train:
  negative:
    - <<: *li
      path: data/yelp/sentiment.train.0
      blob_sha1: e99b47df0b0ff84de07ea931769a2b5bb3325ac1
  positive:
    - <<: *li
      path: data/yelp/sentiment.train.1
      blob_sha1: 3e8e85b9d6b0b50f26541674d280fbd7c88ee2f8
dev:
  negative:
    - <<: *li
      path: data/yelp/sentiment.dev.0
      blob_sha1: 6a3b1edc58b7af4ccf8f1ebb524ae11c4d683ce5
  positive:
    - <<: *li
      path: data/yelp/sentiment.dev.1
      blob_sha1: 42b3eb75504547c985b3dcfecace0729ab272ace
test:
  - source: negative
    target: positive
    sentences:
      <<: *li
      path: data/yelp/sentiment.test.0
      blob_sha1: 2644815d5cff0683587f8890337761642ae8ca2b
    references:
      - <<: *dualrl
        path: references/yelp/reference0.0
        blob_sha1: 5b302defbbb23f796b405c71580e69afa92e10d1
      - <<: *dualrl
        path: references/yelp/reference1.0
        blob_sha1: c77deefbeec2686f71c795a116cd943c96410ca4
      - <<: *dualrl
        path: references/yelp/reference2.0
        blob_sha1: 07b87afa334f9517f68efbb05ee1170e15208f08
        fallback_encoding: gbk
      - <<: *dualrl
        path: references/yelp/reference3.0
        blob_sha1: d83986c72f77d40e3f30c97682bd62268ab5584f
  - source: positive
    target: negative
    sentences:
      <<: *li
      path: data/yelp/sentiment.test.1
      blob_sha1: 248f90c61f8c20cb680bc507f587ad75b479c590
    references:
      - <<: *dualrl
        path: references/yelp/reference0.1
        blob_sha1: 7405c42567426f8d7f48c736ea094034ff708a94
      - <<: *dualrl
        path: references/yelp/reference1.1
        blob_sha1: af50fb44d440311dbb6fdd282eee5accca9ea805
      - <<: *dualrl
        path: references/yelp/reference2.1
        blob_sha1: dd31317e54abab3d651562e77d93fe7bf6dd3e3a
      - <<: *dualrl
        path: references/yelp/reference3.1
        blob_sha1: 6e8743c1c111c8e586757fc74cd853b80a99ee0e
published:
  cross-aligned:
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.0.mit
      blob_sha1: a72350a69db26a32c5eff23159ade80ef77c7a5a
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.1.mit
      blob_sha1: 43b36451c914bf33a301809c423c0696f7ce8a99
      column: 1
      source_column: 0
  style-embedding:
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.0.fader
      blob_sha1: 3e960c3b1f93124986e2590cc12176e0e4d3721f
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.1.fader
      blob_sha1: 5c3a1fdc713bb07d51d7146329dfc31217efbb25
      column: 1
      source_column: 0
  multi-decoder:
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.0.multi_decoder
      blob_sha1: bd26d4b3b8c0d7a69951a3aebcbad6eb05ef33a4
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.1.multi_decoder
      blob_sha1: c2c7920767a2adb072c1354fbd777b13479da578
      column: 1
      source_column: 0
  retrieve-only:
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.0.retrieval
      blob_sha1: a914b3f9258129b9ab58aae52338c1b3274e563c
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.1.retrieval
      blob_sha1: ef5f6db3a7abc70fa71b651c011de0f8e82d5421
      column: 1
      source_column: 0
  template:
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.0.rule_base
      blob_sha1: e8b60722e8dfc5f30e98ba203828b26ac9a2dff9
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.1.rule_base
      blob_sha1: 7b8dbd48ed829922f4593a5c3d4623e4b455ce24
      column: 1
      source_column: 0
  delete-only:
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.0.label
      blob_sha1: 3b1fcd2e13674ea30cba229f9c864dea13651a5d
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.1.label
      blob_sha1: ab3e8e744a858a2c7a649f036af1a6d04968bd90
      column: 1
      source_column: 0
  delete-and-retrieve:
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.0.orgin
      blob_sha1: 3e1b7f624a8dd1461b67df8d9c67ce4528407c84
      column: 1
      source_column: 0
    - <<: *li
      path: evaluation/outputs/yelp/sentiment.test.1.orgin
      blob_sha1: 07ba856c6fe4045c2d6b09d7899ed9e1b39c1fcf
      column: 1
      source_column: 0
  b-gst:
    - <<: *gst
      path: results/yelp/yelp_all_model_prediction_ref0.csv
      blob_sha1: 8648d60ac9ff4340b5e5367e67d6203a988fbcae
      column: BERT_DEL
      source_column: Source
    - <<: *gst
      path: results/yelp/yelp_all_model_prediction_ref1.csv
      blob_sha1: 79020d40b4fa4181f562ccb16e3b758e901d385b
      column: BERT_DEL
      source_column: Source
  g-gst:
    - <<: *gst
      path: results/yelp/yelp_all_model_prediction_ref0.csv
      blob_sha1: 8648d60ac9ff4340b5e5367e67d6203a988fbcae
      column: BERT_RET_TFIDF
      source_column: Source
    - <<: *gst
      path: results/yelp/yelp_all_model_prediction_ref1.csv
      blob_sha1: 79020d40b4fa4181f562ccb16e3b758e901d385b
      column: BERT_RET_TFIDF
      source_column: Source
  style-transformer:
    - <<: *dai
      path: outputs/yelp/output.0.ours_multi
      blob_sha1: ca5951d5a05f02ef7613bc400f3ea4b50facacd0
    - <<: *dai
      path: outputs/yelp/output.1.ours_multi
      blob_sha1: 4eedc7d63594cded5e1a1d9a58c9a4214da9b0b1
  style-transformer-cond:
    - <<: *dai
      path: outputs/yelp/output.0.ours_cond
      blob_sha1: 6ca4eec9c63d3da2305bec27246fa2a02da932c0
    - <<: *dai
      path: outputs/yelp/output.1.ours_cond
      blob_sha1: 2f9c6771d187ec641421ef659f11bcab54b4b18e
  style-transformer-cui:
    - <<: *cui
      path: 1200interp.txt
      blob_sha1: 8b7b21469882a4af6572c4ba6d6918cc40ee339b
      line_prefix: "[rev  1.0]"
      end_line: 500
    - <<: *cui
      path: 1200interp.txt
      blob_sha1: 8b7b21469882a4af6572c4ba6d6918cc40ee339b
      line_prefix: "[rev  0.0]"
      first_line: 500
  ale:
    - <<: *cui-ale
      path: method/mymodel-yelp/outputext_step1_eps5.txt
      blob_sha1: 3f50d1820915c0b38454f7eb2709f1d452b67694
      end_line: 500
    - <<: *cui-ale
      path: method/mymodel-yelp/outputext_step1_eps5.txt
      blob_sha1: 3f50d1820915c0b38454f7eb2709f1d452b67694
      first_line: 500
  dualrl:
    - <<: *dualrl
      path: outputs/yelp/DualRL/test.0.tsf
      blob_sha1: b1015f83ecb1909d27ee531eaeeb37d2f62894b6
    - <<: *dualrl
      path: outputs/yelp/DualRL/test.1.tsf
      blob_sha1: 16a094e18809c3a38d72f9b0a58a4c28a05897c1
  nast:
    - <<: *nast
      path: outputs/YELP/stytrans_simple/neg2pos.txt
      blob_sha1: 229df951e60d6614f2b0833bc03045341ca6e7a0
    - <<: *nast
      path: outputs/YELP/stytrans_simple/pos2neg.txt
      blob_sha1: 002ec472ab5616bb4a93c028a119aaa7e6fae6dc
  tsst:
    - <<: *tsst
      path: outputs/yelp/dense.neg
      blob_sha1: 9fbc3fab21aeee3c583d46f63017f594b6238ba7
    - <<: *tsst
      path: outputs/yelp/dense.pos
      blob_sha1: 4bafac71836c07be8bf3546375794f76f7851b43
  lewis:
    # Named by target style.
    - <<: *lewis
      path: model_outputs/yelp/pos.out
      blob_sha1: bb5ad18f8280ed2445edf0aa8a71bcb3c6b7160f
    - <<: *lewis
      path: model_outputs/yelp/neg.out
      blob_sha1: db7ff5a349ee293d201fcde913bf2d1e699778d8
  bart-ibt:
    - <<: *lai
      path: outputs/bart_ye_0.0
      blob_sha1: 6b5bb1a888376a443b0dd2064d46e381f1edaab5
    - <<: *lai
      path: outputs/bart_ye_0.1
      blob_sha1: d469009bf19e04e15ca99306550eba203f4fe267
  chatgpt:
    - <<: *benchmark
      path: Algorithms/CHATGPT/outputs/yelp/output_fewshot_cleaned.0
      blob_sha1: bba2d12d5ef8d877f07b6bf7b324b4ff3303aa8c
    - <<: *benchmark
      path: Algorithms/CHATGPT/outputs/yelp/output_fewshot_cleaned.1
      blob_sha1: 7732cbe60ec1adab9fc47bcdbc950c1531285e14
