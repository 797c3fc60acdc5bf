# docs/parameters.md describes every key.
datasets: [demo]
profile: quick
methods: [copy, retrieve-only, template, style-transformer, ale, b-gst, g-gst, editor]
seed: 0
hardware: {device: auto, processes: 1}

# Outside the profiles, so that every run on a dataset faces the same judges.
judges:
  fasttext: {dimensions: 16, word_ngrams: 2, buckets: 200000, epochs: 5, learning_rate: 0.5}
  neural:
    sentiment_model: distilbert/distilbert-base-uncased-finetuned-sst-2-english
    sentence_encoder: sentence-transformers/all-mpnet-base-v2
    language_model: openai-community/gpt2
    light_joint: null
    style_tuning:
      model: distilbert/distilbert-base-uncased
      max_tokens: 70
      dropout: 0.0
      freeze_embeddings: true
      mixed_precision: true
      steps: 300
      batch_size: 32
      learning_rate: 6e-5
      warmup: 0.1
      weight_decay: 0.01
      max_gradient_norm: 1.0
      validate_every: 100
      dev_sentences_per_style: 200
    fluency_tuning:
      model: openai-community/gpt2
      max_tokens: 70
      dropout: 0.0
      freeze_embeddings: true
      mixed_precision: true
      steps: 80
      batch_size: 32
      learning_rate: 2e-4
      warmup: 0.1
      weight_decay: 0.01
      max_gradient_norm: 1.0
      validate_every: 100
      dev_sentences_per_style: 200

# A number that you put under `steps` holds on that corpus in every profile.
# `cpu_steps` are our short budgets, which only the cpu profile reads.
# Under either, `teach` is the number of sentences that `distilled`'s teacher rewrites.
corpora:
  demo:
    own: null
    salience: {threshold: 15, markers_per_style: 7000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null,
            paired: null, distilled: null, teach: null}
    judges: {sentence_encoder: sentence-transformers/all-MiniLM-L12-v2, fluency_tuning: null}
    against: copy
    to: null
    examples: null
  yelp-small:
    own: null
    salience: {threshold: 15, markers_per_style: 7000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null,
            paired: null, distilled: null, teach: null}
    judges: {}
    against: published/bart-ibt
    to: null
    examples: null
  yelp:
    own: null
    salience: {threshold: 15, markers_per_style: 7000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null,
            paired: null, distilled: null, teach: null}
    judges: {}
    against: published/bart-ibt
    to: null
    examples: null
  amazon-small:
    own: null
    salience: {threshold: 5.5, markers_per_style: 10000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null,
            paired: null, distilled: null, teach: null}
    cpu_steps: {classifier: 800, b-gst: 900, g-gst: 900, editor: 300, distilled: 200, teach: 1200}
    judges: {fluency_tuning: null}
    against: published/b-gst
    to: null
    examples: null
  amazon:
    own: null
    salience: {threshold: 5.5, markers_per_style: 10000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null,
            paired: null, distilled: null, teach: null}
    judges: {}
    against: published/b-gst
    to: null
    examples: null
  captions:
    own: null
    salience: {threshold: 5, markers_per_style: 3000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null,
            paired: null, distilled: null, teach: null}
    cpu_steps: {classifier: 500, b-gst: 600, g-gst: 600, editor: 400, distilled: 200, teach: 1200}
    judges: {fluency_tuning: null}
    against: published/b-gst
    to: null
    examples: null
  political-small:
    own: null
    salience: {threshold: 5, markers_per_style: 10000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null,
            paired: null, distilled: null, teach: null}
    cpu_steps: {classifier: 800, b-gst: 900, g-gst: 900, editor: 300}
    judges: {fluency_tuning: null}
    against: published/b-gst
    to: null
    examples: null
  political:
    own: null
    salience: {threshold: 5, markers_per_style: 10000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null,
            paired: null, distilled: null, teach: null}
    judges: {}
    against: copy
    to: null
    examples: null
  gender-small:
    own: null
    salience: {threshold: 5, markers_per_style: 10000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null,
            paired: null, distilled: null, teach: null}
    cpu_steps: {classifier: 800, b-gst: 900, g-gst: 900, editor: 300}
    judges: {fluency_tuning: null}
    against: published/b-gst
    to: null
    examples: null
  gender:
    own: null
    salience: {threshold: 5, markers_per_style: 10000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null,
            paired: null, distilled: null, teach: null}
    judges: {}
    against: published/b-gst
    to: null
    examples: null
  detox:
    own: null
    salience: {threshold: 5, markers_per_style: 3000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null,
            paired: null, distilled: null, teach: null}
    cpu_steps: {classifier: 300, distilled: 200, teach: 2000}
    judges: {fluency_tuning: null}
    against: published/seq2seq
    to: civil
    examples: null
  shakespeare:
    own: null
    salience: {threshold: 5, markers_per_style: 3000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null,
            paired: null, distilled: null, teach: null}
    cpu_steps: {classifier: 300, paired: 1000}
    judges: {fluency_tuning: null}
    against: published/strap
    to: null
    examples: null

# `<<: *name` takes the keys of cpu's block `&name`, and the keys beside it replace those.
# Every nested block needs a `<<` of its own, or `dvc exp run -S` would change both copies.
profiles:
  # Real data on a laptop. The other profiles give only what differs from this one.
  cpu:
    classifier: &classifier
      model: sentence-transformers/all-MiniLM-L6-v2
      max_tokens: 70
      dropout: 0.0
      freeze_embeddings: true
      mixed_precision: true
      steps: 1600
      batch_size: 32
      learning_rate: 1e-4
      warmup: 0.1
      weight_decay: 0.01
      max_gradient_norm: 1.0
      validate_every: 200
      dev_sentences_per_style: 1000
    language_model: &language-model
      vocabulary: 4000
      mixed_precision: true
      steps: 1500
      batch_size: 96
      learning_rate: 3e-3
      warmup: 0.03
      weight_decay: 0.01
      max_gradient_norm: 1.0
      validate_every: 100
      dev_sentences_per_style: 300
    head: &head {sentences_per_style: 100, share: 0.25, smoothing: 0.1}
    delete: &delete
      deleter: transformer
      rule: 1/2/3
      gamma: 0.25
      sentences_per_style: 50000
      min_confidence: 0.95
    index: &index
      retriever: tfidf
      encoder: sentence-transformers/all-MiniLM-L6-v2
      glove_file: null
    probe: &probe {sentences_per_style: 100, min_words: 7}
    style-transformer:
      train: &st-train
        width: 128
        heads: 4
        layers: 2
        feed_forward: 512
        dropout: 0.0
        tie_embeddings: true
        min_count: 12
        max_words: 18
        word_drop: 0.02
        unknown_share: 0.01
        word_swap: 1.0
        discriminator: multi-class
        mixed_precision: true
        pretraining_steps: 5000
        pretraining_rate: 1.5e-3
        pretrain_discriminator: true
        steps: 6500
        batch_size: 64
        learning_rate: 3e-4
        discriminator_rate: 5e-4
        rate_decay: linear
        warmup: 0.05
        weight_decay: 0.0
        max_gradient_norm: 5.0
        discriminator_updates: 1
        generator_updates: 1
        self_weight: 0.5
        cycle_weight: 0.25
        style_weight: 8.0
        temperature: 1.0
        validate_every: 100
        dev_sentences_per_style: 250
      transfer: &st-transfer {ratio: 0.7}
      sweep: &st-sweep
        ratio: [-0.8, -0.6, -0.4, -0.2, 0, 0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8]
    ale:
      train: &ale-train
        width: 256
        heads: 4
        layers: 2
        feed_forward: 512
        dropout: 0.0
        tie_embeddings: true
        min_count: 12
        max_words: 18
        word_drop: 0.0
        unknown_share: 0.01
        word_swap: 0.35
        centre_latent: true
        latent_noise: 0.3
        label_smoothing: 0.1
        mixed_precision: true
        steps: 11000
        batch_size: 128
        learning_rate: 1.5e-3
        classifier_rate: 1e-3
        rate_decay: linear
        warmup: 0.05
        weight_decay: 0.0
        max_gradient_norm: 1.0
        validate_every: 500
        dev_sentences_per_style: 250
      transfer: &ale-transfer
        rule: search
        step_size: 1.0
        steps: 1
        decay: 0.9
        tries: 15
        threshold: 0.5
        reencode: true
      sweep: &ale-sweep {rule: fixed, steps: 1, step_size: [0, 4, 8, 12, 16, 20]}
    b-gst:
      train: &b-gst-train
        model: distilbert/distilgpt2
        max_tokens: 85
        dropout: 0.0
        freeze_embeddings: true
        mixed_precision: true
        steps: 2400
        batch_size: 32
        learning_rate: 4e-4
        warmup: 0.05
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 300
        dev_sentences_per_style: 150
      transfer: &b-gst-transfer
        beams: 10
        style_weight: 10
        hole_cost: 1.5
        fluency_weight: 1
        one_word_below: 0.9
        gamma: null
      sweep: &b-gst-sweep {gamma: [0.1, 0.2, 0.35, 0.5]}
    g-gst:
      train: &g-gst-train
        model: distilbert/distilgpt2
        max_tokens: 85
        dropout: 0.0
        freeze_embeddings: true
        mixed_precision: true
        steps: 2400
        batch_size: 32
        learning_rate: 4e-4
        warmup: 0.05
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 300
        dev_sentences_per_style: 150
        same_style_noise: 0.35
        other_style_noise: 0.05
        attributes_kept: 0.7
      transfer: &g-gst-transfer
        beams: 3
        neighbours: 4
        style_weight: 10
        hole_cost: 1.5
        fluency_weight: 0.5
        one_word_below: 0.9
        gamma: null
        attributes: {}
      sweep: &g-gst-sweep {gamma: [0.1, 0.2, 0.35, 0.5]}
    editor:
      train: &editor-train
        model: google-t5/t5-small
        max_tokens: 70
        dropout: 0.0
        freeze_embeddings: true
        mixed_precision: true
        steps: 1500
        batch_size: 64
        learning_rate: 1e-3
        warmup: 0.05
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 250
        dev_sentences_per_style: 300
        vocabulary: 4000
        longest_fill: 5
        decoder_layers: 3
        spoiled_per_step: 15
        searched_per_step: [4]
        ranking: &train-ranking
          {style_weight: 3, style_margin: 4, leftover_weight: 4, lean_weight: 2, tagger_weight: 0.5,
           span_cost: 1, word_cost: 1.5, repeat_cost: 4, content_weight: 8, style_discount: 0.7}
        # Rounds of search. The keys are explained under `transfer`.
        efforts:
          - {below: 0, fresh: 2, further: 0, beams: 4, checked: 3}
          - {below: -9, fresh: 3, further: 2, beams: 4, checked: 5}
          - {below: -14, fresh: 2, further: 3, beams: 4, checked: 5}
        tagger_epochs: 1.5
        tagger_rate: 2e-4
      transfer: &editor-transfer
        ranking: &ranking
          {style_weight: 4.5, style_margin: 2.2, leftover_weight: 2.5, lean_weight: 5,
           tagger_weight: 0.4, span_cost: 2.5, word_cost: 2, repeat_cost: 5, content_weight: 7.5,
           style_discount: 0.45}
        proofreading: &proofreading {fluency_weight: 2, word_allowance: 4.5, clash_weight: 1.2}
        # Rounds of search, each going on from the last.
        #   below: only sentences whose best rewrite so far scores below this take part.
        #   fresh: how many untried choices of words to replace are tried in the source.
        #   further: how many such choices are tried in the best rewrite so far.
        #   beams: how many fillings are kept for each choice.
        #   checked: the most candidates of a sentence that the tagger checks for their style.
        efforts:
          - {below: 0, fresh: 1, further: 0, beams: 5, checked: 2}
          - {below: -20, fresh: 2, further: 1, beams: 5, checked: 3}
        boldness: 1
        eight_bit: false  # has no effect
      sweep: &editor-sweep {boldness: [0.1, 0.3, 1, 3]}
    prompted:
      transfer: &prompted-transfer
        llm: null
        url: null
        concurrency: 4
        timeout: 120
        attempts: [0, 1.5, 3]
        sure: 0.8
        sentences_at_once: 1
    paired:
      train: &paired-train
        model: facebook/bart-base
        max_tokens: 128
        dropout: 0.0
        freeze_embeddings: true
        mixed_precision: true
        steps: 550
        batch_size: 32
        judged_per_step: 10
        learning_rate: 1e-4
        warmup: 0.06
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 100
        dev_sentences_per_style: 100
      transfer: &paired-transfer
        {sure: 0.5, beams: 6, style_weight: 2, faithfulness_weight: 2, repeat_cost: 3, precision: int8}
    distilled:
      teach: &teach
        llm: null
        url: null
        concurrency: 4
        timeout: 120
        attempts: [0, 1.5]
        sure: 0.8
        sentences: 3000
        effort: &effort {positive: 2}
        least_kept: 0.3
      train: &distilled-train
        model: facebook/bart-base
        max_tokens: 128
        dropout: 0.0
        freeze_embeddings: true
        mixed_precision: true
        steps: 450
        batch_size: 32
        judged_per_step: 16
        learning_rate: 1e-4
        warmup: 0.06
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 100
        dev_sentences_per_style: 100
      transfer: &distilled-transfer
        sure: 0.9
        beams: 8
        style_weight: 8
        faithfulness_weight: 4
        meaning_weight: 8
        stock_cost: 1.5
        repeat_cost: 3
        precision: float32

  # The demo.
  quick:
    classifier:
      <<: *classifier
      steps: 150
      learning_rate: 2e-4
      validate_every: 50
      dev_sentences_per_style: 100
    language_model:
      <<: *language-model
      steps: 100
      batch_size: 64
      validate_every: 50
      dev_sentences_per_style: 100
    head: {<<: *head, sentences_per_style: 30}
    delete: {<<: *delete, rule: gamma, gamma: 0.2, sentences_per_style: 1000, min_confidence: 0.0}
    index: {<<: *index}
    probe: {sentences_per_style: 10, min_words: 1}
    style-transformer:
      train:
        <<: *st-train
        width: 64
        feed_forward: 256
        min_count: 3
        max_words: 30
        word_drop: 0.0
        word_swap: 0.9
        mixed_precision: false
        pretraining_steps: 400
        pretraining_rate: 4e-3
        steps: 650
        batch_size: 32
        learning_rate: 1e-3
        discriminator_rate: 2e-3
        style_weight: 4.0
        validate_every: 50
        dev_sentences_per_style: 100
      transfer: {<<: *st-transfer, ratio: 1.0}
      sweep: {<<: *st-sweep}
    ale:
      train:
        <<: *ale-train
        width: 128
        feed_forward: 128
        min_count: 3
        max_words: 30
        word_drop: 0.15
        word_swap: 0.0
        latent_noise: 0.0
        mixed_precision: false
        steps: 1300
        batch_size: 48
        learning_rate: 3e-3
        classifier_rate: 2e-3
        validate_every: 260
        dev_sentences_per_style: 100
      transfer: {<<: *ale-transfer, tries: 12, threshold: 0.1}
      sweep: {<<: *ale-sweep, step_size: [0, 2, 4, 6, 9, 12]}
    b-gst:
      train:
        <<: *b-gst-train
        steps: 60
        batch_size: 16
        learning_rate: 6e-4
        warmup: 0.1
        validate_every: 30
        dev_sentences_per_style: 16
      transfer: {<<: *b-gst-transfer, beams: 3, fluency_weight: 0, one_word_below: 0}
      sweep: {gamma: [0.1, 0.5]}
    g-gst:
      train:
        <<: *g-gst-train
        steps: 60
        batch_size: 16
        learning_rate: 6e-4
        warmup: 0.1
        validate_every: 30
        dev_sentences_per_style: 16
      transfer:
        {<<: *g-gst-transfer, neighbours: 1, fluency_weight: 0, one_word_below: 0, attributes: {}}
      sweep: {gamma: [0.1, 0.5]}
    editor:
      train:
        <<: *editor-train
        steps: 40
        batch_size: 32
        validate_every: 20
        dev_sentences_per_style: 50
        ranking: {<<: *train-ranking}
        tagger_epochs: 2
      transfer:
        <<: *editor-transfer
        ranking: {<<: *ranking}
        proofreading: {<<: *proofreading}
      sweep: {<<: *editor-sweep}
    prompted:
      transfer: {<<: *prompted-transfer, attempts: [0]}
    paired:
      train: {<<: *paired-train, steps: 40, batch_size: 16, validate_every: 20, dev_sentences_per_style: 16}
      transfer: {<<: *paired-transfer, beams: 3}
    distilled:
      teach: {<<: *teach, attempts: [0], sentences: 160, effort: {<<: *effort}}
      train: {<<: *distilled-train, steps: 40, batch_size: 16, validate_every: 20}
      transfer: {<<: *distilled-transfer, beams: 3}

  # The papers' sizes, for a GPU. 14,000 steps of 32 are about one epoch of Yelp.
  paper:
    classifier:
      <<: *classifier
      model: google-bert/bert-base-uncased
      dropout: 0.1
      freeze_embeddings: false
      steps: 14000
      learning_rate: 5e-5
      validate_every: 1000
      dev_sentences_per_style: 2000
    language_model:
      <<: *language-model
      steps: 14000
      batch_size: 128
      validate_every: 1000
      dev_sentences_per_style: 2000
    head: {<<: *head}
    delete: {<<: *delete, sentences_per_style: null, min_confidence: 0.0}
    index: {<<: *index}
    probe: {<<: *probe, sentences_per_style: 1000}
    style-transformer:
      train:
        <<: *st-train
        width: 256
        layers: 4
        feed_forward: 1024
        tie_embeddings: false
        min_count: 3
        max_words: 15
        word_drop: 0.0
        unknown_share: 0.0
        word_swap: 0.0
        mixed_precision: false
        pretraining_steps: 500
        pretraining_rate: 1e-4
        pretrain_discriminator: false
        steps: 1700
        batch_size: 128
        learning_rate: 1e-4
        discriminator_rate: 1e-4
        rate_decay: none
        warmup: 0.0
        discriminator_updates: 10
        generator_updates: 5
        self_weight: 0.25
        cycle_weight: 0.5
        style_weight: 1.0
        validate_every: 25
        dev_sentences_per_style: 500
      transfer: {<<: *st-transfer, ratio: 1.0}
      sweep: {<<: *st-sweep}
    ale:
      train:
        <<: *ale-train
        feed_forward: 1024
        dropout: 0.1
        tie_embeddings: false
        min_count: 5
        max_words: 60
        unknown_share: 0.0
        word_swap: 0.0
        centre_latent: false
        latent_noise: 0.0
        mixed_precision: false
        steps: 700000
        learning_rate: 1.4e-3
        classifier_rate: 1e-4
        rate_decay: inverse-sqrt
        warmup: 0.002857
        max_gradient_norm: 1e9
        validate_every: 3500
        dev_sentences_per_style: 500
      transfer:
        {<<: *ale-transfer, rule: fixed, step_size: 5.0, tries: 6, threshold: 0.001, reencode: false}
      sweep: {<<: *ale-sweep, step_size: [0, 0.5, 2, 3, 4, 5]}
    b-gst:
      train:
        <<: *b-gst-train
        model: openai-community/openai-gpt
        dropout: 0.1
        freeze_embeddings: false
        steps: 14000
        learning_rate: 6.25e-5
        warmup: 0.002
        validate_every: 1000
        dev_sentences_per_style: 2000
      transfer:
        {<<: *b-gst-transfer, beams: 5, style_weight: null, hole_cost: 0, fluency_weight: 0,
         one_word_below: 0}
      sweep: {<<: *b-gst-sweep}
    g-gst:
      train:
        <<: *g-gst-train
        model: openai-community/openai-gpt
        dropout: 0.1
        freeze_embeddings: false
        steps: 14000
        learning_rate: 6.25e-5
        warmup: 0.002
        validate_every: 1000
        dev_sentences_per_style: 2000
        same_style_noise: 0.05
      transfer:
        {<<: *g-gst-transfer, beams: 5, neighbours: 1, style_weight: null, hole_cost: 0,
         fluency_weight: 0, one_word_below: 0, attributes: {}}
      sweep: {<<: *g-gst-sweep}
    editor:
      train:
        <<: *editor-train
        model: google-t5/t5-base
        dropout: 0.1
        steps: 14000
        learning_rate: 5e-4
        validate_every: 1000
        dev_sentences_per_style: 2000
        ranking: {<<: *train-ranking}
        tagger_epochs: 2
      transfer:
        <<: *editor-transfer
        ranking: {<<: *ranking}
        proofreading: {<<: *proofreading}
      sweep: {<<: *editor-sweep}
    prompted:
      transfer: {<<: *prompted-transfer}
    paired:
      train: {<<: *paired-train, dropout: 0.1, steps: 3000, learning_rate: 5e-5, validate_every: 300}
      transfer: {<<: *paired-transfer}
    distilled:
      teach: {<<: *teach, sentences: 60000, effort: {<<: *effort}}
      train: {<<: *distilled-train, dropout: 0.1, steps: 6000, learning_rate: 5e-5, validate_every: 500}
      transfer: {<<: *distilled-transfer}
