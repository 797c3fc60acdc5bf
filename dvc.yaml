# A stage depends on its settings, its data, and the code that shapes its result, in that order.
# `check` writes each stage's settings file from params.yaml. docs/pipeline.md has the picture.
# Plumbing, which tst/storage/digests.py lists, is no dependency.
stages:
  check:
    foreach: ${datasets}
    do:
      cmd: python -m stages.check ${item}
      params: [params.yaml: null]
      deps: [stages, tst, plugins, corpora]
      outs: ["data/${item}/settings"]

  download:
    foreach: ${datasets}
    do:
      cmd: python -m stages.build download ${item}
      deps: ["data/${item}/settings/download.json",
        corpora,
        tst/corpus, tst/tables, tst/text/sentences.py, tst/text/tokens.py]
      outs: ["data/${item}/raw"]

  prepare:
    foreach: ${datasets}
    do:
      cmd: python -m stages.build prepare ${item}
      deps: ["data/${item}/settings/prepare.json",
        "data/${item}/raw",
        tst/corpus, tst/tables, tst/text/sentences.py, tst/text/tokens.py]
      outs:
        - data/${item}/text
        - data/${item}/pairs
        - data/${item}/test
        - data/${item}/published
        - data/${item}/traits.json
        - metrics/${item}/splits.json: &in_git {cache: false}

  tokenize:
    foreach: ${datasets}
    do:
      cmd: python -m stages.build tokenize ${item}
      deps: ["data/${item}/settings/tokenize.json",
        "data/${item}/text",
        tst/attributes, tst/corpus, tst/text]
      outs:
        - data/${item}/tokens
        - models/${item}/lexicon
        - models/${item}/markers
        - metrics/${item}/corpus.json: *in_git

  train_judges:
    foreach: ${datasets}
    do:
      cmd: python -m stages.build train_judges ${item}
      deps: ["data/${item}/settings/train_judges.json",
        "data/${item}/text",
        tst/evaluation/fasttext_judge.py, tst/evaluation/forms.py, tst/evaluation/settings.py,
        tst/corpus/splits.py, tst/text/tokens.py, tst/training/schedule.py]
      outs: ["models/${item}/fasttext-judge"]

  tune_judges:
    foreach: ${datasets}
    do:
      cmd: python -m stages.build tune_judges ${item}
      deps: ["data/${item}/settings/tune_judges.json",
        "data/${item}/text", "data/${item}/traits.json",
        tst/evaluation/forms.py, tst/evaluation/neural_judges.py, tst/evaluation/passages.py,
        tst/evaluation/perplexity.py,
        tst/evaluation/rewrites.py, tst/evaluation/settings.py, tst/evaluation/tuning.py,
        tst/attributes/classifier.py, tst/attributes/classifier_training.py,
        tst/attributes/encoders.py,
        tst/corpus/benchmark.py, tst/corpus/splits.py, tst/text/tokens.py, tst/training]
      outs: ["models/${item}/neural-judges", "data/${item}/runs/tune_judges.json"]

  train_classifier:
    foreach: ${datasets}
    do:
      cmd: python -m stages.build train_classifier ${item}
      deps: ["data/${item}/settings/train_classifier.json",
        "data/${item}/tokens",
        tst/attributes/classifier.py, tst/attributes/classifier_training.py,
        tst/corpus/splits.py, tst/text/tokens.py, tst/training]
      outs: ["models/${item}/classifier", "data/${item}/runs/train_classifier.json"]

  assess_classifier:
    foreach: ${datasets}
    do:
      cmd: python -m stages.assess_classifier ${item}
      deps: ["data/${item}/settings/assess_classifier.json",
        "models/${item}/classifier", "data/${item}/test",
        stages/assess_classifier.py, tst/attributes/classifier.py, tst/corpus/benchmark.py,
        tst/text/tokens.py, tst/training]
      outs: ["metrics/${item}/classifier.json": *in_git]

  train_language_model:
    foreach: ${datasets}
    do:
      cmd: python -m stages.build train_language_model ${item}
      deps: ["data/${item}/settings/train_language_model.json",
        "data/${item}/tokens", "models/${item}/classifier",
        tst/attributes/classifier.py, tst/attributes/language_model.py,
        tst/attributes/language_training.py, tst/corpus/splits.py, tst/text, tst/training]
      outs: ["models/${item}/language-model", "data/${item}/runs/train_language_model.json"]

  delete:
    foreach: ${datasets}
    do:
      cmd: python -m stages.build delete ${item}
      deps: ["data/${item}/settings/delete.json",
        "data/${item}/tokens", "models/${item}/classifier", "models/${item}/markers",
        tst/attributes/attention.py, tst/attributes/classifier.py, tst/attributes/deleters.py,
        tst/attributes/deletion.py, tst/attributes/salience.py, tst/attributes/settings.py,
        tst/corpus/splits.py, tst/text/tokens.py, tst/training]
      outs: ["data/${item}/head.json", "data/${item}/heads.csv", "models/${item}/deleter",
        "data/${item}/contents", "data/${item}/runs/delete.json"]

  index:
    foreach: ${datasets}
    do:
      cmd: python -m stages.build index ${item}
      deps: ["data/${item}/settings/index.json",
        "data/${item}/contents",
        tst/attributes, tst/text/tokens.py, tst/training]
      outs: ["models/${item}/index", "data/${item}/runs/index.json"]

  # Does nothing unless `methods` has prompted or distilled. The teacher's replies are cached too.
  teach:
    foreach: ${datasets}
    do:
      cmd: python -m stages.build teach ${item}
      deps: ["data/${item}/settings/teach.json",
        "data/${item}/text", "data/${item}/pairs",
        tst/attributes/linear.py, tst/chat,
        tst/corpus/benchmark.py, tst/corpus/leaks.py, tst/corpus/splits.py,
        tst/methods/distilled/settings.py, tst/methods/distilled/teaching.py, tst/methods/pieces.py,
        tst/methods/prompted, tst/methods/typed.py, tst/methods/words.py, tst/tables, tst/text,
        tst/training]
      outs: ["data/${item}/examples", "data/${item}/taught-pairs", "data/${item}/runs/teach.json"]

  # Members of a matrix cannot have dependencies of their own. So this quick stage hashes the code
  # and the artefacts that each method uses into a recipe, which stands for them below.
  recipes:
    foreach: ${datasets}
    do:
      cmd: python -m stages.recipes ${item}
      deps: ["data/${item}/settings/recipes.json",
        "data/${item}/text", "data/${item}/pairs", "data/${item}/tokens", "data/${item}/contents",
        "models/${item}/lexicon", "models/${item}/markers", "models/${item}/classifier",
        "models/${item}/language-model", "models/${item}/deleter", "models/${item}/index",
        "data/${item}/examples", "data/${item}/taught-pairs",
        stages/recipes.py, tst, plugins]
      outs: ["data/${item}/recipes"]

  train:
    matrix: &each_method {dataset: "${datasets}", method: "${methods}"}
    cmd: python -m stages.train ${item.dataset} ${item.method}
    deps:
      - data/${item.dataset}/settings/train.${item.method}.json
      - data/${item.dataset}/recipes/train.${item.method}.json
    outs:
      - data/${item.dataset}/trained/${item.method}
      - data/${item.dataset}/runs/train.${item.method}.json

  transfer:
    matrix: *each_method
    cmd: python -m stages.build transfer ${item.dataset} ${item.method}
    deps:
      - data/${item.dataset}/settings/transfer.${item.method}.json
      - data/${item.dataset}/recipes/transfer.${item.method}.json
      - data/${item.dataset}/trained/${item.method}
      - data/${item.dataset}/test
    outs:
      - models/${item.dataset}/${item.method}
      - data/${item.dataset}/rewrites/${item.method}
      - data/${item.dataset}/runs/transfer.${item.method}.json

  probe:
    matrix: *each_method
    cmd: python -m stages.probe ${item.dataset} ${item.method}
    deps: ["data/${item.dataset}/settings/probe.${item.method}.json",
      "data/${item.dataset}/recipes/transfer.${item.method}.json",
      "models/${item.dataset}/${item.method}", "data/${item.dataset}/text",
      "data/${item.dataset}/tokens", "data/${item.dataset}/traits.json",
      "models/${item.dataset}/classifier", "models/${item.dataset}/fasttext-judge",
      stages/probe.py, tst/analysis, tst/attributes, tst/corpus, tst/evaluation,
      tst/methods/card.py, tst/methods/model.py, tst/methods/pieces.py, tst/methods/typed.py,
      tst/methods/words.py, tst/text, tst/training]
    outs:
      - data/${item.dataset}/probes/${item.method}
      - data/${item.dataset}/runs/probe.${item.method}.json

  # Persists, so that a run of some methods keeps the others' committed results.
  collect:
    foreach: ${datasets}
    do:
      cmd: python -m stages.collect ${item}
      deps: ["data/${item}/settings/collect.json",
        "data/${item}/rewrites", "data/${item}/trained", "data/${item}/runs", "data/${item}/probes",
        "data/${item}/heads.csv", "data/${item}/traits.json", "models/${item}/classifier",
        stages/collect.py, tst/corpus/benchmark.py]
      outs:
        - metrics/${item}/outputs: &kept {cache: false, persist: true}
        - metrics/${item}/runs: *kept
        - plots/${item}/curves: *kept
        - plots/${item}/probes: *kept
        - plots/${item}/heads.csv: *kept

  evaluate:
    foreach: ${datasets}
    do:
      cmd: python -m stages.evaluate ${item}
      deps: ["data/${item}/settings/evaluate.json",
        "metrics/${item}/outputs", "data/${item}/rewrites", "data/${item}/test",
        "data/${item}/published", "data/${item}/traits.json", "models/${item}/fasttext-judge",
        "models/${item}/neural-judges",
        stages/evaluate.py, tst/attributes, tst/corpus, tst/evaluation, tst/tables, tst/text,
        tst/training]
      outs:
        - metrics/${item}/directions.json: *in_git
        - metrics/${item}/intervals.json: *in_git
        - metrics/${item}/significance.json: *in_git
        - metrics/${item}/judges.json: *in_git
        - metrics/${item}/signature.json: *in_git
        - metrics/${item}/scoring.json: *in_git
        - data/${item}/sentences.csv
      metrics:
        - metrics/${item}/summary.json: *in_git

  report:
    foreach: ${datasets}
    do:
      cmd: python -m stages.report ${item}
      deps: ["data/${item}/settings/report.json",
        "metrics/${item}/summary.json", "metrics/${item}/directions.json",
        "metrics/${item}/intervals.json", "metrics/${item}/significance.json",
        "metrics/${item}/judges.json", "metrics/${item}/signature.json",
        "metrics/${item}/scoring.json",
        "metrics/${item}/outputs", "metrics/${item}/runs", "plots/${item}/curves",
        "plots/${item}/probes", "plots/${item}/heads.csv", "data/${item}/rewrites",
        "data/${item}/test", "data/${item}/published", "data/${item}/traits.json",
        "data/${item}/sentences.csv", readings,
        stages/evaluate.py, stages/report.py, tst/analysis, tst/attributes, tst/corpus,
        tst/evaluation, tst/report, tst/survey, tst/tables, tst/text, tst/training]
      outs:
        - metrics/${item}/table.md: *in_git
        - metrics/${item}/readings.json: *in_git
        - metrics/${item}/times.json: *kept
        - plots/${item}/accuracy-content.png: *in_git
        - plots/${item}/heads.png: *in_git
        - plots/${item}/training.png: *in_git
        - plots/${item}/analyses: *in_git
        # The page holds corpus text, so it stays out of git.
        - data/${item}/report.html

# Listed here too, so that a dataset stays visible while params.yaml names another.
metrics:
  - metrics/demo/summary.json
  - metrics/yelp-small/summary.json
  - metrics/captions/summary.json
  - metrics/political-small/summary.json
  - metrics/amazon-small/summary.json
  - metrics/gender-small/summary.json
  - metrics/detox/summary.json
  - metrics/shakespeare/summary.json

plots:
  - plots/demo/curves/delete-transformer.csv: &losses
      {x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/demo/curves/style-transformer.csv: &scores
      {x: step, y: [dev_accuracy, dev_self_bleu], y_label: score}
  - plots/demo/curves/ale.csv: &autoencoder
      {x: step, y: [train_autoencoder, dev_loss], y_label: loss}
  - plots/demo/curves/b-gst.csv: *losses
  - plots/demo/curves/g-gst.csv: *losses
  - plots/demo/curves/editor.csv: *losses
  - plots/demo/accuracy-content.png
  - plots/demo/heads.png
  - plots/yelp-small/curves/delete-transformer.csv: *losses
  - plots/yelp-small/curves/style-transformer.csv: *scores
  - plots/yelp-small/curves/ale.csv: *autoencoder
  - plots/yelp-small/curves/b-gst.csv: *losses
  - plots/yelp-small/curves/g-gst.csv: *losses
  - plots/yelp-small/curves/editor.csv: *losses
  - plots/yelp-small/curves/distilled.csv: *losses
  - plots/yelp-small/accuracy-content.png
  - plots/yelp-small/heads.png
  - plots/captions/curves/delete-transformer.csv: *losses
  - plots/captions/curves/b-gst.csv: *losses
  - plots/captions/curves/g-gst.csv: *losses
  - plots/captions/curves/editor.csv: *losses
  - plots/captions/curves/distilled.csv: *losses
  - plots/captions/accuracy-content.png
  - plots/captions/heads.png
  - plots/political-small/curves/delete-transformer.csv: *losses
  - plots/political-small/curves/b-gst.csv: *losses
  - plots/political-small/curves/g-gst.csv: *losses
  - plots/political-small/curves/editor.csv: *losses
  - plots/political-small/accuracy-content.png
  - plots/political-small/heads.png
  - plots/amazon-small/curves/delete-transformer.csv: *losses
  - plots/amazon-small/curves/b-gst.csv: *losses
  - plots/amazon-small/curves/g-gst.csv: *losses
  - plots/amazon-small/curves/editor.csv: *losses
  - plots/amazon-small/curves/distilled.csv: *losses
  - plots/amazon-small/accuracy-content.png
  - plots/amazon-small/heads.png
  - plots/gender-small/curves/delete-transformer.csv: *losses
  - plots/gender-small/curves/b-gst.csv: *losses
  - plots/gender-small/curves/g-gst.csv: *losses
  - plots/gender-small/curves/editor.csv: *losses
  - plots/gender-small/accuracy-content.png
  - plots/gender-small/heads.png
  - plots/detox/curves/paired.csv: *losses
  - plots/detox/curves/distilled.csv: *losses
  - plots/detox/accuracy-content.png
  - plots/shakespeare/curves/paired.csv: *losses
  - plots/shakespeare/accuracy-content.png
