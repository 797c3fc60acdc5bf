# A stage's deps are its data, then every file that its script imports.
# `python -m scripts.update_deps` rewrites the second part, and a test checks it.
stages:
  check:
    cmd: python -m stages.check
    params:
      - params.yaml:
    deps: [
      tst/corpus/datasets, tst/methods,
      stages/__init__.py, stages/check.py, stages/guard.py, stages/stage.py, tst/__init__.py,
      tst/analysis/__init__.py, tst/analysis/settings.py, tst/attributes/__init__.py,
      tst/attributes/language_settings.py, tst/attributes/retrieval/__init__.py,
      tst/attributes/retrieval/settings.py, tst/attributes/settings.py, tst/config.py,
      tst/corpus/__init__.py, tst/corpus/catalog.py, tst/corpus/own_source.py, tst/errors.py,
      tst/evaluation/__init__.py, tst/evaluation/row_names.py, tst/evaluation/settings.py,
      tst/storage/__init__.py, tst/storage/digests.py, tst/storage/files.py,
      tst/storage/source_code.py, tst/text/__init__.py, tst/text/tokens.py,
      tst/training/__init__.py, tst/training/devices.py, tst/training/hardware.py,
      tst/training/schedule.py, tst/training/watchdog.py, tst/workflow/__init__.py,
      tst/workflow/forecast.py, tst/workflow/params.py, tst/workflow/provenance.py,
    ]
    outs:
      - data/params.checked

  download:
    foreach: ${datasets}
    do:
      cmd: python -m stages.download ${item}
      params:
        - corpora.${item}.own
      deps: [
        data/params.checked, corpora, tst/corpus/datasets,
        tst/corpus/demo/lexicon.yaml,
        tst/corpus/demo/patterns.txt,
        stages/__init__.py, stages/download.py, stages/guard.py, stages/own_source.py,
        stages/stage.py, tst/__init__.py, tst/config.py, tst/corpus/__init__.py,
        tst/corpus/catalog.py, tst/corpus/columns.py, tst/corpus/demo/__init__.py,
        tst/corpus/demo/generator.py, tst/corpus/download.py, tst/corpus/labelled.py,
        tst/corpus/leaks.py, tst/corpus/own_source.py, tst/corpus/splits.py, tst/corpus/supplied.py,
        tst/errors.py, tst/storage/__init__.py, tst/storage/decoding.py, tst/storage/digests.py,
        tst/storage/files.py, tst/storage/limits.py, tst/storage/records.py,
        tst/storage/source_code.py, tst/storage/tables.py, tst/text/__init__.py, tst/text/tokens.py,
        tst/training/__init__.py, tst/training/watchdog.py, tst/workflow/__init__.py,
        tst/workflow/download.py, tst/workflow/provenance.py, tst/workflow/read_own.py,
      ]
      outs:
        - data/${item}/raw

  prepare:
    foreach: ${datasets}
    do:
      cmd: python -m stages.prepare ${item}
      params:
        - corpora.${item}.own
      deps: [
        "data/${item}/raw", tst/corpus/datasets,
        stages/__init__.py, stages/guard.py, stages/own_source.py, stages/prepare.py,
        stages/stage.py, stages/traits.py, tst/__init__.py, tst/config.py, tst/corpus/__init__.py,
        tst/corpus/benchmark.py, tst/corpus/catalog.py, tst/corpus/holdout.py, tst/corpus/leaks.py,
        tst/corpus/own_source.py, tst/corpus/repair.py, tst/corpus/splits.py,
        tst/corpus/upstream.py, tst/errors.py, tst/evaluation/__init__.py, tst/evaluation/vader.py,
        tst/storage/__init__.py, tst/storage/decoding.py, tst/storage/digests.py,
        tst/storage/files.py, tst/storage/limits.py, tst/storage/records.py,
        tst/storage/source_code.py, tst/storage/tables.py, tst/text/__init__.py,
        tst/text/sentences.py, tst/text/spacing.py, tst/text/tokens.py, tst/training/__init__.py,
        tst/training/watchdog.py, tst/workflow/__init__.py, tst/workflow/prepare.py,
        tst/workflow/prepare_own.py, tst/workflow/provenance.py,
      ]
      outs:
        - data/${item}/text
        - data/${item}/test
        - data/${item}/traits.json
        - metrics/${item}/splits.json:
            cache: false

  published:
    foreach: ${datasets}
    do:
      cmd: python -m stages.published ${item}
      params:
        - corpora.${item}.own
      deps: [
        "data/${item}/test", tst/corpus/datasets,
        stages/__init__.py, stages/guard.py, stages/own_source.py, stages/published.py,
        stages/stage.py, tst/__init__.py, tst/config.py, tst/corpus/__init__.py,
        tst/corpus/benchmark.py, tst/corpus/catalog.py, tst/corpus/demo/__init__.py,
        tst/corpus/demo/generator.py, tst/corpus/download.py, tst/corpus/leaks.py,
        tst/corpus/own_source.py, tst/corpus/repair.py, tst/corpus/supplied.py,
        tst/corpus/upstream.py, tst/errors.py, tst/evaluation/__init__.py,
        tst/evaluation/rewrites.py, tst/evaluation/row_names.py, tst/storage/__init__.py,
        tst/storage/decoding.py, tst/storage/digests.py, tst/storage/files.py,
        tst/storage/limits.py, tst/storage/records.py, tst/storage/source_code.py,
        tst/storage/tables.py, tst/training/__init__.py, tst/training/watchdog.py,
        tst/workflow/__init__.py, tst/workflow/download.py, tst/workflow/provenance.py,
        tst/workflow/published.py,
      ]
      outs:
        - data/${item}/published

  tokenize:
    foreach: ${datasets}
    do:
      cmd: python -m stages.tokenize ${item}
      deps: [
        "data/${item}/text",
        stages/__init__.py, stages/guard.py, stages/stage.py, stages/tokenize.py, tst/__init__.py,
        tst/config.py, tst/corpus/__init__.py, tst/corpus/splits.py, tst/errors.py,
        tst/storage/__init__.py, tst/storage/digests.py, tst/storage/files.py,
        tst/storage/source_code.py, tst/text/__init__.py, tst/text/tokens.py,
        tst/training/__init__.py, tst/training/watchdog.py, tst/workflow/__init__.py,
        tst/workflow/provenance.py, tst/workflow/tokenize.py,
      ]
      outs:
        - data/${item}/tokens
        - metrics/${item}/corpus.json:
            cache: false

  train_judges:
    foreach: ${datasets}
    do:
      cmd: python -m stages.train_judges ${item}
      params:
        - judges.fasttext
      deps: [
        "data/${item}/text",
        stages/__init__.py, stages/guard.py, stages/stage.py, stages/train_judges.py,
        tst/__init__.py, tst/config.py, tst/corpus/__init__.py, tst/corpus/splits.py, tst/errors.py,
        tst/evaluation/__init__.py, tst/evaluation/fasttext_judge.py, tst/evaluation/forms.py,
        tst/evaluation/judge_kinds.py, tst/evaluation/settings.py, tst/storage/__init__.py,
        tst/storage/digests.py, tst/storage/files.py, tst/storage/model_folder.py,
        tst/storage/source_code.py, tst/text/__init__.py, tst/text/tokens.py,
        tst/training/__init__.py, tst/training/schedule.py, tst/training/watchdog.py,
        tst/workflow/__init__.py, tst/workflow/provenance.py, tst/workflow/train_judges.py,
      ]
      outs:
        - models/${item}/fasttext-judge

  tune_judges:
    foreach: ${datasets}
    do:
      cmd: python -m stages.tune_judges ${item}
      params:
        - hardware
        - judges.neural
        - corpora.${item}.judges
      deps: [
        "data/${item}/text", "data/${item}/traits.json",
        stages/__init__.py, stages/guard.py, stages/judge_settings.py, stages/stage.py,
        stages/trainer.py, stages/traits.py, stages/tune_judges.py, tst/__init__.py,
        tst/attributes/__init__.py, tst/attributes/classifier.py, tst/attributes/classifier_task.py,
        tst/config.py, tst/corpus/__init__.py, tst/corpus/benchmark.py, tst/corpus/splits.py,
        tst/errors.py, tst/evaluation/__init__.py, tst/evaluation/fluency_task.py,
        tst/evaluation/forms.py, tst/evaluation/judge_kinds.py, tst/evaluation/judge_model.py,
        tst/evaluation/perplexity.py, tst/evaluation/prefix_trees.py, tst/evaluation/rewrites.py,
        tst/evaluation/settings.py, tst/storage/__init__.py, tst/storage/cache.py,
        tst/storage/digests.py, tst/storage/files.py, tst/storage/model_folder.py,
        tst/storage/source_code.py, tst/text/__init__.py, tst/text/tokens.py,
        tst/training/__init__.py, tst/training/batches.py, tst/training/checkpoints.py,
        tst/training/devices.py, tst/training/hardware.py, tst/training/inference.py,
        tst/training/loop.py, tst/training/parallel.py, tst/training/precision.py,
        tst/training/pretrained.py, tst/training/ranks.py, tst/training/schedule.py,
        tst/training/watchdog.py, tst/workflow/__init__.py, tst/workflow/provenance.py,
        tst/workflow/tune_judges.py,
      ]
      outs:
        - models/${item}/neural-judges

  count_markers:
    foreach: ${datasets}
    do:
      cmd: python -m stages.count_markers ${item}
      params:
        - corpora.${item}.salience
      deps: [
        "data/${item}/tokens",
        stages/__init__.py, stages/count_markers.py, stages/guard.py, stages/stage.py,
        tst/__init__.py, tst/attributes/__init__.py, tst/attributes/deletion.py,
        tst/attributes/ngram_counts.py, tst/attributes/salience.py, tst/attributes/settings.py,
        tst/config.py, tst/corpus/__init__.py, tst/corpus/splits.py, tst/errors.py,
        tst/storage/__init__.py, tst/storage/digests.py, tst/storage/files.py,
        tst/storage/model_folder.py, tst/storage/source_code.py, tst/text/__init__.py,
        tst/text/tokens.py, tst/training/__init__.py, tst/training/watchdog.py,
        tst/workflow/__init__.py, tst/workflow/count_markers.py, tst/workflow/provenance.py,
      ]
      outs:
        - models/${item}/markers

  count_words:
    foreach: ${datasets}
    do:
      cmd: python -m stages.count_words ${item}
      deps: [
        "data/${item}/text",
        stages/__init__.py, stages/count_words.py, stages/guard.py, stages/stage.py,
        tst/__init__.py, tst/config.py, tst/corpus/__init__.py, tst/corpus/splits.py, tst/errors.py,
        tst/storage/__init__.py, tst/storage/digests.py, tst/storage/files.py,
        tst/storage/source_code.py, tst/text/__init__.py, tst/text/protection.py,
        tst/text/sentences.py, tst/text/tokens.py, tst/training/__init__.py,
        tst/training/watchdog.py, tst/workflow/__init__.py, tst/workflow/count_words.py,
        tst/workflow/provenance.py,
      ]
      outs:
        - models/${item}/lexicon

  train_classifier:
    foreach: ${datasets}
    do:
      cmd: python -m stages.train_classifier ${item}
      params:
        - hardware
        - seed
        - profile
        - profiles.${profile}.classifier
        - corpora.${item}.steps.classifier
      deps: [
        "data/${item}/tokens",
        stages/__init__.py, stages/guard.py, stages/stage.py, stages/train_classifier.py,
        stages/trainer.py, tst/__init__.py, tst/attributes/__init__.py,
        tst/attributes/classifier.py, tst/attributes/classifier_task.py, tst/config.py,
        tst/corpus/__init__.py, tst/corpus/splits.py, tst/errors.py, tst/storage/__init__.py,
        tst/storage/digests.py, tst/storage/files.py, tst/storage/model_folder.py,
        tst/storage/source_code.py, tst/text/__init__.py, tst/text/tokens.py,
        tst/training/__init__.py, tst/training/batches.py, tst/training/checkpoints.py,
        tst/training/devices.py, tst/training/hardware.py, tst/training/inference.py,
        tst/training/loop.py, tst/training/parallel.py, tst/training/precision.py,
        tst/training/pretrained.py, tst/training/ranks.py, tst/training/schedule.py,
        tst/training/watchdog.py, tst/workflow/__init__.py, tst/workflow/provenance.py,
        tst/workflow/train_classifier.py,
      ]
      outs:
        - models/${item}/classifier
        - data/${item}/runs/train_classifier.json

  train_language_model:
    foreach: ${datasets}
    do:
      cmd: python -m stages.train_language_model ${item}
      params:
        - hardware
        - seed
        - profile
        - profiles.${profile}.language_model
      deps: [
        "data/${item}/tokens", "models/${item}/classifier",
        stages/__init__.py, stages/guard.py, stages/stage.py, stages/train_language_model.py,
        stages/trainer.py, tst/__init__.py, tst/attributes/__init__.py,
        tst/attributes/classifier.py, tst/attributes/language_model.py,
        tst/attributes/language_settings.py, tst/attributes/language_task.py, tst/config.py,
        tst/corpus/__init__.py, tst/corpus/splits.py, tst/errors.py, tst/storage/__init__.py,
        tst/storage/digests.py, tst/storage/files.py, tst/storage/model_folder.py,
        tst/storage/source_code.py, tst/text/__init__.py, tst/text/protection.py,
        tst/text/sentences.py, tst/text/tokens.py, tst/training/__init__.py,
        tst/training/batches.py, tst/training/checkpoints.py, tst/training/devices.py,
        tst/training/hardware.py, tst/training/inference.py, tst/training/loop.py,
        tst/training/parallel.py, tst/training/precision.py, tst/training/pretrained.py,
        tst/training/ranks.py, tst/training/schedule.py, tst/training/watchdog.py,
        tst/workflow/__init__.py, tst/workflow/provenance.py, tst/workflow/train_language_model.py,
      ]
      outs:
        - models/${item}/language-model
        - data/${item}/runs/train_language_model.json

  assess_classifier:
    foreach: ${datasets}
    do:
      cmd: python -m stages.assess_classifier ${item}
      params:
        - hardware.device
      deps: [
        "models/${item}/classifier", "data/${item}/test",
        stages/__init__.py, stages/assess_classifier.py, stages/guard.py, stages/hardware.py,
        stages/stage.py, tst/__init__.py, tst/attributes/__init__.py, tst/attributes/classifier.py,
        tst/config.py, tst/corpus/__init__.py, tst/corpus/benchmark.py, tst/errors.py,
        tst/storage/__init__.py, tst/storage/digests.py, tst/storage/files.py,
        tst/storage/model_folder.py, tst/storage/source_code.py, tst/text/__init__.py,
        tst/text/tokens.py, tst/training/__init__.py, tst/training/batches.py,
        tst/training/devices.py, tst/training/hardware.py, tst/training/inference.py,
        tst/training/pretrained.py, tst/training/ranks.py, tst/training/schedule.py,
        tst/training/watchdog.py, tst/workflow/__init__.py, tst/workflow/assess_classifier.py,
        tst/workflow/provenance.py,
      ]
      outs:
        - metrics/${item}/classifier.json:
            cache: false

  select_head:
    foreach: ${datasets}
    do:
      cmd: python -m stages.select_head ${item}
      params:
        - hardware.device
        - seed
        - profile
        - profiles.${profile}.head
      deps: [
        "data/${item}/tokens", "models/${item}/classifier",
        stages/__init__.py, stages/guard.py, stages/hardware.py, stages/select_head.py,
        stages/stage.py, tst/__init__.py, tst/attributes/__init__.py, tst/attributes/classifier.py,
        tst/attributes/heads.py, tst/attributes/settings.py, tst/config.py, tst/corpus/__init__.py,
        tst/corpus/splits.py, tst/errors.py, tst/storage/__init__.py, tst/storage/digests.py,
        tst/storage/files.py, tst/storage/model_folder.py, tst/storage/source_code.py,
        tst/text/__init__.py, tst/text/tokens.py, tst/training/__init__.py, tst/training/batches.py,
        tst/training/devices.py, tst/training/hardware.py, tst/training/inference.py,
        tst/training/pretrained.py, tst/training/ranks.py, tst/training/schedule.py,
        tst/training/watchdog.py, tst/workflow/__init__.py, tst/workflow/provenance.py,
        tst/workflow/select_head.py,
      ]
      outs:
        - data/${item}/head.json
        - data/${item}/runs/select_head.json
        - plots/${item}/heads.csv:
            cache: false

  make_deleter:
    foreach: ${datasets}
    do:
      cmd: python -m stages.make_deleter ${item}
      params:
        - profile
        - profiles.${profile}.delete
      deps: [
        "data/${item}/head.json", "models/${item}/markers",
        stages/__init__.py, stages/guard.py, stages/make_deleter.py, stages/stage.py,
        tst/__init__.py, tst/attributes/__init__.py, tst/attributes/deletion.py,
        tst/attributes/ngram_counts.py, tst/attributes/salience.py, tst/attributes/settings.py,
        tst/config.py, tst/errors.py, tst/storage/__init__.py, tst/storage/digests.py,
        tst/storage/files.py, tst/storage/model_folder.py, tst/storage/source_code.py,
        tst/text/__init__.py, tst/text/tokens.py, tst/training/__init__.py,
        tst/training/watchdog.py, tst/workflow/__init__.py, tst/workflow/make_deleter.py,
        tst/workflow/provenance.py,
      ]
      outs:
        - models/${item}/deleter

  delete:
    foreach: ${datasets}
    do:
      cmd: python -m stages.delete ${item}
      params:
        - hardware.device
        - seed
        - profile
        - profiles.${profile}.delete
      deps: [
        "data/${item}/tokens", "models/${item}/classifier", "models/${item}/deleter",
        stages/__init__.py, stages/delete.py, stages/guard.py, stages/hardware.py, stages/stage.py,
        tst/__init__.py, tst/attributes/__init__.py, tst/attributes/attention.py,
        tst/attributes/classifier.py, tst/attributes/deleters.py, tst/attributes/deletion.py,
        tst/attributes/ngram_counts.py, tst/attributes/salience.py, tst/attributes/settings.py,
        tst/config.py, tst/corpus/__init__.py, tst/corpus/splits.py, tst/errors.py,
        tst/storage/__init__.py, tst/storage/digests.py, tst/storage/files.py,
        tst/storage/model_folder.py, tst/storage/source_code.py, tst/text/__init__.py,
        tst/text/tokens.py, tst/training/__init__.py, tst/training/batches.py,
        tst/training/devices.py, tst/training/hardware.py, tst/training/inference.py,
        tst/training/pretrained.py, tst/training/ranks.py, tst/training/schedule.py,
        tst/training/watchdog.py, tst/workflow/__init__.py, tst/workflow/delete.py,
        tst/workflow/provenance.py,
      ]
      outs:
        - data/${item}/contents
        - data/${item}/runs/delete.json

  index:
    foreach: ${datasets}
    do:
      cmd: python -m stages.index ${item}
      params:
        - hardware.device
        - profile
        - profiles.${profile}.index
      deps: [
        "data/${item}/contents",
        stages/__init__.py, stages/guard.py, stages/hardware.py, stages/index.py, stages/stage.py,
        tst/__init__.py, tst/attributes/__init__.py, tst/attributes/deletion.py,
        tst/attributes/retrieval/__init__.py, tst/attributes/retrieval/index.py,
        tst/attributes/retrieval/search.py, tst/attributes/retrieval/sentence_encoder.py,
        tst/attributes/retrieval/settings.py, tst/attributes/retrieval/tfidf.py,
        tst/attributes/retrieval/word_vectors.py, tst/config.py, tst/errors.py,
        tst/storage/__init__.py, tst/storage/digests.py, tst/storage/files.py,
        tst/storage/model_folder.py, tst/storage/source_code.py, tst/text/__init__.py,
        tst/text/tokens.py, tst/training/__init__.py, tst/training/batches.py,
        tst/training/devices.py, tst/training/hardware.py, tst/training/inference.py,
        tst/training/pretrained.py, tst/training/ranks.py, tst/training/watchdog.py,
        tst/workflow/__init__.py, tst/workflow/index.py, tst/workflow/provenance.py,
      ]
      outs:
        - models/${item}/index
        - data/${item}/runs/index.json

  # Quick. Its outputs hold hashes of the code and artefacts that this one method uses, so that
  # train and transfer rerun only when those change.
  recipe:
    matrix:
      dataset: ${datasets}
      method: ${methods}
    cmd: python -m stages.recipe ${item.dataset} ${item.method}
    params:
      - corpora.${item.dataset}.steps
    deps: [
      "models/${item.dataset}/classifier", "models/${item.dataset}/markers",
      "models/${item.dataset}/deleter", "models/${item.dataset}/index",
      "data/${item.dataset}/contents", tst,
      stages/__init__.py, stages/guard.py, stages/recipe.py, stages/stage.py,
    ]
    outs:
      - data/${item.dataset}/recipes/${item.method}.train.json
      - data/${item.dataset}/recipes/${item.method}.transfer.json

  train:
    matrix:
      dataset: ${datasets}
      method: ${methods}
    cmd: python -m stages.train ${item.dataset} ${item.method}
    params:
      - hardware
      - seed
      - profile
      - profiles.${profile}.${item.method}.train
    deps: [
      "data/${item.dataset}/recipes/${item.method}.train.json", "data/${item.dataset}/tokens",
      stages/__init__.py, stages/guard.py, stages/stage.py, stages/train.py, stages/trainer.py,
      tst/__init__.py, tst/config.py, tst/corpus/__init__.py, tst/corpus/splits.py, tst/errors.py,
      tst/methods/__init__.py, tst/methods/job.py, tst/storage/__init__.py, tst/storage/digests.py,
      tst/storage/files.py, tst/storage/model_folder.py, tst/storage/source_code.py,
      tst/text/__init__.py, tst/text/tokens.py, tst/training/__init__.py,
      tst/training/checkpoints.py, tst/training/devices.py, tst/training/hardware.py,
      tst/training/parallel.py, tst/training/ranks.py, tst/training/watchdog.py,
      tst/workflow/__init__.py, tst/workflow/provenance.py, tst/workflow/train.py,
    ]
    outs:
      - data/${item.dataset}/trained/${item.method}
      - data/${item.dataset}/runs/train.${item.method}.json

  # Quick. Copies in only the artefacts that the method declares.
  package:
    matrix:
      dataset: ${datasets}
      method: ${methods}
    cmd: python -m stages.package ${item.dataset} ${item.method}
    params:
      - profile
      - profiles.${profile}.${item.method}.transfer
    deps: [
      "data/${item.dataset}/trained/${item.method}", "models/${item.dataset}/classifier",
      "models/${item.dataset}/markers", "models/${item.dataset}/deleter",
      "models/${item.dataset}/index", "models/${item.dataset}/lexicon",
      "models/${item.dataset}/language-model", tst/methods,
      stages/__init__.py, stages/guard.py, stages/package.py, stages/stage.py, tst/__init__.py,
      tst/config.py, tst/errors.py, tst/storage/__init__.py, tst/storage/digests.py,
      tst/storage/files.py, tst/storage/model_folder.py, tst/storage/source_code.py,
      tst/text/__init__.py, tst/text/tokens.py, tst/training/__init__.py, tst/training/watchdog.py,
      tst/workflow/__init__.py, tst/workflow/package.py, tst/workflow/provenance.py,
    ]
    outs:
      - models/${item.dataset}/${item.method}

  transfer:
    matrix:
      dataset: ${datasets}
      method: ${methods}
    cmd: python -m stages.transfer ${item.dataset} ${item.method}
    params:
      - hardware.device
    deps: [
      "models/${item.dataset}/${item.method}",
      "data/${item.dataset}/recipes/${item.method}.transfer.json", "data/${item.dataset}/test",
      stages/__init__.py, stages/guard.py, stages/hardware.py, stages/stage.py, stages/transfer.py,
      tst/__init__.py, tst/config.py, tst/corpus/__init__.py, tst/corpus/benchmark.py,
      tst/errors.py, tst/methods/__init__.py, tst/methods/interface.py, tst/methods/model.py,
      tst/methods/registry.py, tst/storage/__init__.py, tst/storage/digests.py,
      tst/storage/files.py, tst/storage/model_folder.py, tst/storage/source_code.py,
      tst/text/__init__.py, tst/text/tokens.py, tst/training/__init__.py, tst/training/hardware.py,
      tst/training/watchdog.py, tst/workflow/__init__.py, tst/workflow/provenance.py,
      tst/workflow/transfer.py,
    ]
    outs:
      - data/${item.dataset}/rewrites/${item.method}
      - data/${item.dataset}/runs/transfer.${item.method}.json

  probe:
    matrix:
      dataset: ${datasets}
      method: ${methods}
    cmd: python -m stages.probe ${item.dataset} ${item.method}
    params:
      - hardware.device
      - seed
      - profile
      - profiles.${profile}.probe
      - profiles.${profile}.${item.method}.sweep
    deps: [
      "models/${item.dataset}/${item.method}",
      "data/${item.dataset}/recipes/${item.method}.transfer.json", "data/${item.dataset}/tokens",
      "models/${item.dataset}/classifier", "models/${item.dataset}/fasttext-judge",
      "data/${item.dataset}/traits.json",
      stages/__init__.py, stages/guard.py, stages/hardware.py, stages/probe.py, stages/stage.py,
      stages/traits.py, tst/__init__.py, tst/analysis/__init__.py, tst/analysis/dev_set.py,
      tst/analysis/examples.py, tst/analysis/projections.py, tst/analysis/settings.py,
      tst/analysis/shifts.py, tst/analysis/sweep.py, tst/attributes/__init__.py,
      tst/attributes/classifier.py, tst/attributes/retrieval/__init__.py,
      tst/attributes/retrieval/search.py, tst/attributes/retrieval/sentence_encoder.py,
      tst/config.py, tst/corpus/__init__.py, tst/corpus/benchmark.py, tst/corpus/leaks.py,
      tst/corpus/splits.py, tst/errors.py, tst/evaluation/__init__.py, tst/evaluation/bleu.py,
      tst/evaluation/fasttext_judge.py, tst/evaluation/forms.py, tst/evaluation/gleu.py,
      tst/evaluation/joint.py, tst/evaluation/judge_kinds.py, tst/evaluation/judge_model.py,
      tst/evaluation/judges.py, tst/evaluation/metrics.py, tst/evaluation/perplexity.py,
      tst/evaluation/prefix_trees.py, tst/evaluation/rewrites.py, tst/evaluation/scoring.py,
      tst/evaluation/settings.py, tst/evaluation/similarity.py, tst/evaluation/style_judge.py,
      tst/evaluation/vader.py, tst/methods/__init__.py, tst/methods/interface.py,
      tst/methods/model.py, tst/methods/registry.py, tst/storage/__init__.py, tst/storage/cache.py,
      tst/storage/digests.py, tst/storage/files.py, tst/storage/frames.py,
      tst/storage/model_folder.py, tst/storage/source_code.py, tst/text/__init__.py,
      tst/text/tokens.py, tst/training/__init__.py, tst/training/batches.py,
      tst/training/devices.py, tst/training/hardware.py, tst/training/inference.py,
      tst/training/pretrained.py, tst/training/ranks.py, tst/training/schedule.py,
      tst/training/watchdog.py, tst/workflow/__init__.py, tst/workflow/probe.py,
      tst/workflow/provenance.py,
    ]
    outs:
      - data/${item.dataset}/probes/${item.method}
      - data/${item.dataset}/runs/probe.${item.method}.json

  # Persists, so that a run of some methods keeps the others' committed results.
  collect:
    foreach: ${datasets}
    do:
      cmd: python -m stages.collect ${item}
      params:
        - methods
      deps: [
        "data/${item}/rewrites", "data/${item}/trained", "data/${item}/runs",
        "data/${item}/probes", "data/${item}/traits.json", "models/${item}/classifier",
        stages/__init__.py, stages/collect.py, stages/guard.py, stages/stage.py, stages/traits.py,
        tst/__init__.py, tst/config.py, tst/errors.py, tst/methods/__init__.py,
        tst/methods/interface.py, tst/methods/registry.py, tst/storage/__init__.py,
        tst/storage/digests.py, tst/storage/files.py, tst/storage/source_code.py,
        tst/text/__init__.py, tst/text/tokens.py, tst/training/__init__.py,
        tst/training/watchdog.py, tst/workflow/__init__.py, tst/workflow/collect.py,
        tst/workflow/provenance.py,
      ]
      outs:
        - metrics/${item}/outputs:
            cache: false
            persist: true
        - metrics/${item}/runs:
            cache: false
            persist: true
        - plots/${item}/curves:
            cache: false
            persist: true
        - plots/${item}/probes:
            cache: false
            persist: true

  evaluate:
    foreach: ${datasets}
    do:
      cmd: python -m stages.evaluate ${item}
      params:
        - hardware.device
        - methods
        - judges.neural
        - corpora.${item}.judges
        - corpora.${item}.against
      deps: [
        "metrics/${item}/outputs", "data/${item}/rewrites", "data/${item}/test",
        "data/${item}/published", "data/${item}/traits.json", "models/${item}/fasttext-judge",
        "models/${item}/neural-judges",
        stages/__init__.py, stages/evaluate.py, stages/guard.py, stages/hardware.py,
        stages/judge_settings.py, stages/judges.py, stages/stage.py, stages/systems.py,
        stages/traits.py, tst/__init__.py, tst/attributes/__init__.py, tst/attributes/classifier.py,
        tst/attributes/retrieval/__init__.py, tst/attributes/retrieval/search.py,
        tst/attributes/retrieval/sentence_encoder.py, tst/config.py, tst/corpus/__init__.py,
        tst/corpus/benchmark.py, tst/corpus/leaks.py, tst/errors.py, tst/evaluation/__init__.py,
        tst/evaluation/alignment.py, tst/evaluation/bleu.py, tst/evaluation/bootstrap.py,
        tst/evaluation/comparison.py, tst/evaluation/fasttext_judge.py, tst/evaluation/forms.py,
        tst/evaluation/gleu.py, tst/evaluation/joint.py, tst/evaluation/judge_kinds.py,
        tst/evaluation/judge_model.py, tst/evaluation/judges.py, tst/evaluation/metrics.py,
        tst/evaluation/outputs.py, tst/evaluation/perplexity.py, tst/evaluation/prefix_trees.py,
        tst/evaluation/results.py, tst/evaluation/rewrites.py, tst/evaluation/row_names.py,
        tst/evaluation/scoring.py, tst/evaluation/settings.py, tst/evaluation/similarity.py,
        tst/evaluation/style_judge.py, tst/evaluation/vader.py, tst/methods/__init__.py,
        tst/methods/interface.py, tst/methods/registry.py, tst/storage/__init__.py,
        tst/storage/cache.py, tst/storage/decoding.py, tst/storage/digests.py, tst/storage/files.py,
        tst/storage/limits.py, tst/storage/model_folder.py, tst/storage/source_code.py,
        tst/text/__init__.py, tst/text/tokens.py, tst/training/__init__.py, tst/training/batches.py,
        tst/training/devices.py, tst/training/hardware.py, tst/training/inference.py,
        tst/training/pretrained.py, tst/training/ranks.py, tst/training/schedule.py,
        tst/training/watchdog.py, tst/workflow/__init__.py, tst/workflow/evaluate.py,
        tst/workflow/provenance.py,
      ]
      outs:
        - metrics/${item}/directions.json:
            cache: false
        - metrics/${item}/intervals.json:
            cache: false
        - metrics/${item}/significance.json:
            cache: false
        - metrics/${item}/judges.json:
            cache: false
        - metrics/${item}/signature.json:
            cache: false
        - metrics/${item}/scoring.json:
            cache: false
      metrics:
        - metrics/${item}/summary.json:
            cache: false

  analyse:
    foreach: ${datasets}
    do:
      cmd: python -m stages.analyse ${item}
      params:
        - methods
      deps: [
        "metrics/${item}/outputs", "data/${item}/rewrites", "data/${item}/test",
        "data/${item}/traits.json", "plots/${item}/probes",
        stages/__init__.py, stages/analyse.py, stages/guard.py, stages/stage.py, stages/systems.py,
        stages/traits.py, tst/__init__.py, tst/analysis/__init__.py, tst/analysis/examples.py,
        tst/analysis/lengths.py, tst/analysis/shifts.py, tst/config.py, tst/corpus/__init__.py,
        tst/corpus/benchmark.py, tst/errors.py, tst/evaluation/__init__.py,
        tst/evaluation/alignment.py, tst/evaluation/forms.py, tst/evaluation/outputs.py,
        tst/evaluation/rewrites.py, tst/evaluation/row_names.py, tst/evaluation/vader.py,
        tst/methods/__init__.py, tst/methods/interface.py, tst/methods/registry.py,
        tst/report/__init__.py, tst/report/examples.py, tst/report/figures.py,
        tst/report/lengths_plot.py, tst/report/projection_plots.py, tst/report/shifts_plot.py,
        tst/report/strength_plot.py, tst/storage/__init__.py, tst/storage/decoding.py,
        tst/storage/digests.py, tst/storage/files.py, tst/storage/frames.py, tst/storage/limits.py,
        tst/storage/source_code.py, tst/text/__init__.py, tst/text/tokens.py,
        tst/training/__init__.py, tst/training/watchdog.py, tst/workflow/__init__.py,
        tst/workflow/analyse.py, tst/workflow/provenance.py,
      ]
      outs:
        - plots/${item}/analyses:
            cache: false

  report:
    foreach: ${datasets}
    do:
      cmd: python -m stages.report ${item}
      deps: [
        "metrics/${item}/summary.json", "metrics/${item}/directions.json",
        "metrics/${item}/intervals.json", "metrics/${item}/significance.json",
        "metrics/${item}/judges.json", "metrics/${item}/signature.json",
        "plots/${item}/heads.csv", "plots/${item}/curves", "data/${item}/traits.json",
        stages/__init__.py, stages/guard.py, stages/report.py, stages/stage.py, stages/traits.py,
        tst/__init__.py, tst/config.py, tst/errors.py, tst/evaluation/__init__.py,
        tst/evaluation/results.py, tst/evaluation/row_names.py, tst/report/__init__.py,
        tst/report/curves_plot.py, tst/report/figures.py, tst/report/formats.py,
        tst/report/heads_plot.py, tst/report/table.py, tst/report/tradeoff_plot.py,
        tst/storage/__init__.py, tst/storage/decoding.py, tst/storage/digests.py,
        tst/storage/files.py, tst/storage/limits.py, tst/storage/records.py,
        tst/storage/source_code.py, tst/storage/tables.py, tst/training/__init__.py,
        tst/training/watchdog.py, tst/workflow/__init__.py, tst/workflow/provenance.py,
        tst/workflow/report.py,
      ]
      outs:
        - metrics/${item}/table.md:
            cache: false
        - plots/${item}/accuracy-content.png:
            cache: false
        - plots/${item}/heads.png:
            cache: false
        - plots/${item}/training.png:
            cache: false

  # The page holds corpus text, so it stays out of git.
  page:
    foreach: ${datasets}
    do:
      cmd: python -m stages.page ${item}
      params:
        - methods
      deps: [
        "metrics/${item}/summary.json", "metrics/${item}/directions.json",
        "metrics/${item}/intervals.json", "metrics/${item}/significance.json",
        "metrics/${item}/judges.json", "metrics/${item}/signature.json",
        "metrics/${item}/outputs", "data/${item}/rewrites", "data/${item}/published",
        "data/${item}/test", "data/${item}/traits.json", "plots/${item}/analyses",
        "plots/${item}/accuracy-content.png", "plots/${item}/heads.png",
        "plots/${item}/training.png", tst/report/page_files,
        stages/__init__.py, stages/guard.py, stages/page.py, stages/stage.py, stages/systems.py,
        stages/traits.py, tst/__init__.py, tst/config.py, tst/corpus/__init__.py,
        tst/corpus/benchmark.py, tst/errors.py, tst/evaluation/__init__.py,
        tst/evaluation/alignment.py, tst/evaluation/forms.py, tst/evaluation/outputs.py,
        tst/evaluation/results.py, tst/evaluation/rewrites.py, tst/evaluation/row_names.py,
        tst/methods/__init__.py, tst/methods/interface.py, tst/methods/registry.py,
        tst/report/__init__.py, tst/report/formats.py, tst/report/page.py, tst/report/table.py,
        tst/storage/__init__.py, tst/storage/decoding.py, tst/storage/digests.py,
        tst/storage/files.py, tst/storage/limits.py, tst/storage/records.py,
        tst/storage/source_code.py, tst/storage/tables.py, tst/text/__init__.py, tst/text/tokens.py,
        tst/training/__init__.py, tst/training/watchdog.py, tst/workflow/__init__.py,
        tst/workflow/page.py, tst/workflow/provenance.py,
      ]
      outs:
        - data/${item}/report.html

# Listed here too, so that a dataset stays visible while params.yaml names another.
metrics:
  - metrics/demo/summary.json
  - metrics/yelp-small/summary.json
  - metrics/captions/summary.json
  - metrics/political-small/summary.json
  - metrics/amazon-small/summary.json

plots:
  - plots/demo/curves/delete-transformer.csv:
      {title: "demo (synthetic): delete-transformer", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/demo/curves/style-transformer.csv:
      {title: "demo (synthetic): style-transformer", x: step, y: [dev_accuracy, dev_self_bleu], y_label: score}
  - plots/demo/curves/ale.csv:
      {title: "demo (synthetic): ale", x: step, y: [train_autoencoder, dev_loss], y_label: loss}
  - plots/demo/curves/b-gst.csv:
      {title: "demo (synthetic): b-gst", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/demo/curves/g-gst.csv:
      {title: "demo (synthetic): g-gst", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/demo/curves/editor.csv:
      {title: "demo (synthetic): editor", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/demo/accuracy-content.png
  - plots/demo/heads.png
  - plots/yelp-small/curves/delete-transformer.csv:
      {title: "yelp-small: delete-transformer", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/yelp-small/curves/style-transformer.csv:
      {title: "yelp-small: style-transformer", x: step, y: [dev_accuracy, dev_self_bleu], y_label: score}
  - plots/yelp-small/curves/ale.csv:
      {title: "yelp-small: ale", x: step, y: [train_autoencoder, dev_loss], y_label: loss}
  - plots/yelp-small/curves/b-gst.csv:
      {title: "yelp-small: b-gst", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/yelp-small/curves/g-gst.csv:
      {title: "yelp-small: g-gst", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/yelp-small/curves/editor.csv:
      {title: "yelp-small: editor", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/yelp-small/accuracy-content.png
  - plots/yelp-small/heads.png
  - plots/captions/curves/delete-transformer.csv:
      {title: "captions: delete-transformer", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/captions/curves/b-gst.csv:
      {title: "captions: b-gst", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/captions/curves/g-gst.csv:
      {title: "captions: g-gst", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/captions/curves/editor.csv:
      {title: "captions: editor", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/captions/accuracy-content.png
  - plots/captions/heads.png
  - plots/political-small/curves/delete-transformer.csv:
      {title: "political-small: delete-transformer", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/political-small/curves/b-gst.csv:
      {title: "political-small: b-gst", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/political-small/curves/g-gst.csv:
      {title: "political-small: g-gst", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/political-small/curves/editor.csv:
      {title: "political-small: editor", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/political-small/accuracy-content.png
  - plots/political-small/heads.png
  - plots/amazon-small/curves/delete-transformer.csv:
      {title: "amazon-small: delete-transformer", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/amazon-small/curves/b-gst.csv:
      {title: "amazon-small: b-gst", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/amazon-small/curves/g-gst.csv:
      {title: "amazon-small: g-gst", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/amazon-small/curves/editor.csv:
      {title: "amazon-small: editor", x: step, y: [train_loss, dev_loss], y_label: loss}
  - plots/amazon-small/accuracy-content.png
  - plots/amazon-small/heads.png
