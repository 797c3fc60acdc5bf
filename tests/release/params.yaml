# docs/parameters.md describes every key.
datasets: [demo]
profile: quick
methods: [copy, retrieve-only, template, style-transformer, ale, b-gst, g-gst, editor]
seed: 0
hardware: {device: auto, processes: 1}

# Outside the profiles, so that every run on a dataset faces the same judges.
judges:
  fasttext:
    dimensions: 16
    word_ngrams: 2
    buckets: 200000
    epochs: 5
    learning_rate: 0.5
  neural:
    sentiment_model: distilbert/distilbert-base-uncased-finetuned-sst-2-english
    sentence_encoder: sentence-transformers/all-mpnet-base-v2
    language_model: openai-community/gpt2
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

# A number under `steps` replaces the profile's budget on that corpus.
corpora:
  demo:
    own: null
    salience: {threshold: 15, markers_per_style: 7000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null}
    judges:
      sentence_encoder: sentence-transformers/all-MiniLM-L12-v2
      fluency_tuning: null
    against: copy
  yelp-small:
    own: null
    salience: {threshold: 15, markers_per_style: 7000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null}
    judges: {}
    against: published/bart-ibt
  yelp:
    own: null
    salience: {threshold: 15, markers_per_style: 7000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null}
    judges: {}
    against: published/bart-ibt
  amazon-small:
    own: null
    salience: {threshold: 5.5, markers_per_style: 10000}
    steps: {classifier: 800, style-transformer: null, ale: null, b-gst: 160, g-gst: 160, editor: 300}
    judges: {fluency_tuning: null}
    against: published/b-gst
  amazon:
    own: null
    salience: {threshold: 5.5, markers_per_style: 10000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null}
    judges: {}
    against: published/b-gst
  captions:
    own: null
    salience: {threshold: 5, markers_per_style: 3000}
    steps: {classifier: 500, style-transformer: null, ale: null, b-gst: 200, g-gst: 200, editor: 400}
    judges: {fluency_tuning: null}
    against: published/b-gst
  political-small:
    own: null
    salience: {threshold: 5, markers_per_style: 10000}
    steps: {classifier: 800, style-transformer: null, ale: null, b-gst: 120, g-gst: 120, editor: 300}
    judges: {fluency_tuning: null}
    against: published/b-gst
  political:
    own: null
    salience: {threshold: 5, markers_per_style: 10000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null}
    judges: {}
    against: copy
  gender:
    own: null
    salience: {threshold: 5, markers_per_style: 10000}
    steps: {classifier: null, style-transformer: null, ale: null, b-gst: null, g-gst: null, editor: null}
    judges: {}
    against: published/b-gst

profiles:
  # The demo.
  quick:
    classifier:
      model: sentence-transformers/all-MiniLM-L6-v2
      max_tokens: 70
      dropout: 0.0
      freeze_embeddings: true
      mixed_precision: true
      steps: 150
      batch_size: 32
      learning_rate: 2e-4
      warmup: 0.1
      weight_decay: 0.01
      max_gradient_norm: 1.0
      validate_every: 50
      dev_sentences_per_style: 100
    language_model:
      vocabulary: 4000
      mixed_precision: true
      steps: 100
      batch_size: 64
      learning_rate: 3e-3
      warmup: 0.03
      weight_decay: 0.01
      max_gradient_norm: 1.0
      validate_every: 50
      dev_sentences_per_style: 100
    head:
      sentences_per_style: 30
      share: 0.25
      smoothing: 0.1
    delete:
      deleter: transformer
      rule: gamma
      gamma: 0.2
      sentences_per_style: 2000
      min_confidence: 0.0
    index:
      retriever: tfidf
      encoder: sentence-transformers/all-MiniLM-L6-v2
      glove_file: null
    probe:
      sentences_per_style: 15
      min_words: 1
    copy: {train: {}, transfer: {}, sweep: {}}
    retrieve-only: {train: {}, transfer: {}, sweep: {}}
    template: {train: {}, transfer: {}, sweep: {}}
    style-transformer:
      train:
        width: 64
        heads: 4
        layers: 2
        feed_forward: 256
        dropout: 0.0
        tie_embeddings: true
        min_count: 3
        max_words: 30
        word_drop: 0.0
        unknown_share: 0.01
        word_swap: 0.9
        discriminator: multi-class
        pretraining_steps: 400
        pretraining_rate: 4e-3
        pretrain_discriminator: true
        steps: 650
        batch_size: 32
        learning_rate: 1e-3
        discriminator_rate: 2e-3
        rate_decay: linear
        warmup: 0.05
        weight_decay: 0.0
        max_gradient_norm: 5.0
        discriminator_updates: 1
        generator_updates: 1
        self_weight: 0.5
        cycle_weight: 0.25
        style_weight: 4.0
        temperature: 1.0
        validate_every: 50
        dev_sentences_per_style: 100
      transfer:
        ratio: 1.0
      sweep:
        ratio: [-0.8, -0.6, -0.4, -0.2, 0, 0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8]
    ale:
      train:
        width: 128
        heads: 4
        layers: 2
        feed_forward: 128
        dropout: 0.0
        tie_embeddings: true
        min_count: 3
        max_words: 30
        word_drop: 0.15
        unknown_share: 0.01
        centre_latent: true
        label_smoothing: 0.1
        steps: 1300
        batch_size: 48
        learning_rate: 3e-3
        classifier_rate: 2e-3
        rate_decay: linear
        warmup: 0.05
        weight_decay: 0.0
        max_gradient_norm: 1.0
        validate_every: 260
        dev_sentences_per_style: 100
      transfer:
        rule: search
        step_size: 1.0
        steps: 1
        decay: 0.9
        tries: 12
        threshold: 0.1
        reencode: true
      sweep:
        rule: fixed
        steps: 1
        step_size: [0, 2, 4, 6, 9, 12]
    b-gst:
      train:
        model: distilbert/distilgpt2
        max_tokens: 85
        dropout: 0.0
        freeze_embeddings: true
        mixed_precision: true
        steps: 110
        batch_size: 16
        learning_rate: 6e-4
        warmup: 0.1
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 30
        dev_sentences_per_style: 24
      transfer:
        beams: 5
        style_weight: 10
        gamma: null
      sweep:
        gamma: [0.1, 0.5]
    g-gst:
      train:
        model: distilbert/distilgpt2
        max_tokens: 85
        dropout: 0.0
        freeze_embeddings: true
        mixed_precision: true
        steps: 110
        batch_size: 16
        learning_rate: 6e-4
        warmup: 0.1
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 30
        dev_sentences_per_style: 24
        same_style_noise: 0.05
        other_style_noise: 0.05
      transfer:
        beams: 5
        style_weight: 10
        gamma: null
        attributes: {}
      sweep:
        gamma: [0.1, 0.5]
    editor:
      train:
        model: google-t5/t5-small
        max_tokens: 70
        dropout: 0.0
        freeze_embeddings: true
        mixed_precision: true
        steps: 80
        batch_size: 32
        learning_rate: 1e-3
        warmup: 0.05
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 40
        dev_sentences_per_style: 50
        vocabulary: 4000
        longest_fill: 5
        decoder_layers: 3
        spoiled_per_step: 15
        searched_per_step: [4]
        ranking: {style_weight: 3, style_margin: 4, leftover_weight: 4, lean_weight: 2, tagger_weight: 0.5,
          span_cost: 1, word_cost: 1.5, repeat_cost: 4, content_weight: 8, style_discount: 0.7}
        efforts:
          - {below: 0, fresh: 2, further: 0, beams: 4, checked: 3}
          - {below: -9, fresh: 3, further: 2, beams: 4, checked: 5}
          - {below: -14, fresh: 2, further: 3, beams: 4, checked: 5}
        tagger_epochs: 2
        tagger_rate: 2e-4
      transfer:
        ranking: {style_weight: 4.5, style_margin: 2.2, leftover_weight: 2.5, lean_weight: 5, tagger_weight: 0.4,
          span_cost: 2.5, word_cost: 2, repeat_cost: 5, content_weight: 7.5, style_discount: 0.45}
        proofreading: {fluency_weight: 2, word_allowance: 4.5, clash_weight: 1.2}
        efforts:
          - {below: 0, fresh: 1, further: 0, beams: 5, checked: 2}
          - {below: -20, fresh: 2, further: 1, beams: 5, checked: 3}
        boldness: 1
        eight_bit: false
      sweep:
        boldness: [0.1, 0.3, 1, 3]

  # Real data on a laptop.
  cpu:
    classifier:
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
    language_model:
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
    head:
      sentences_per_style: 100
      share: 0.25
      smoothing: 0.1
    delete:
      deleter: transformer
      rule: 1/2/3
      gamma: 0.25
      sentences_per_style: 50000
      min_confidence: 0.95
    index:
      retriever: tfidf
      encoder: sentence-transformers/all-MiniLM-L6-v2
      glove_file: null
    probe:
      sentences_per_style: 100
      min_words: 7
    copy: {train: {}, transfer: {}, sweep: {}}
    retrieve-only: {train: {}, transfer: {}, sweep: {}}
    template: {train: {}, transfer: {}, sweep: {}}
    style-transformer:
      train:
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
        word_swap: 0.8
        discriminator: multi-class
        pretraining_steps: 5000
        pretraining_rate: 1.5e-3
        pretrain_discriminator: true
        steps: 5900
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
        style_weight: 2.0
        temperature: 1.0
        validate_every: 100
        dev_sentences_per_style: 250
      transfer:
        ratio: 1.0
      sweep:
        ratio: [-0.8, -0.6, -0.4, -0.2, 0, 0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8]
    ale:
      train:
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
        centre_latent: true
        label_smoothing: 0.1
        steps: 4000
        batch_size: 128
        learning_rate: 1.5e-3
        classifier_rate: 1e-3
        rate_decay: linear
        warmup: 0.05
        weight_decay: 0.0
        max_gradient_norm: 1.0
        validate_every: 500
        dev_sentences_per_style: 250
      transfer:
        rule: search
        step_size: 0.25
        steps: 1
        decay: 0.9
        tries: 16
        threshold: 0.2
        reencode: true
      sweep:
        rule: fixed
        steps: 1
        step_size: [0, 0.5, 2, 3, 4, 5]
    b-gst:
      train:
        model: distilbert/distilgpt2
        max_tokens: 85
        dropout: 0.0
        freeze_embeddings: true
        mixed_precision: true
        steps: 900
        batch_size: 32
        learning_rate: 4e-4
        warmup: 0.05
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 150
        dev_sentences_per_style: 150
      transfer:
        beams: 5
        style_weight: 10
        gamma: null
      sweep:
        gamma: [0.1, 0.2, 0.35, 0.5]
    g-gst:
      train:
        model: distilbert/distilgpt2
        max_tokens: 85
        dropout: 0.0
        freeze_embeddings: true
        mixed_precision: true
        steps: 900
        batch_size: 32
        learning_rate: 4e-4
        warmup: 0.05
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 150
        dev_sentences_per_style: 150
        same_style_noise: 0.05
        other_style_noise: 0.05
      transfer:
        beams: 5
        style_weight: 10
        gamma: null
        attributes: {}
      sweep:
        gamma: [0.1, 0.2, 0.35, 0.5]
    editor:
      train:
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
        ranking: {style_weight: 3, style_margin: 4, leftover_weight: 4, lean_weight: 2, tagger_weight: 0.5,
          span_cost: 1, word_cost: 1.5, repeat_cost: 4, content_weight: 8, style_discount: 0.7}
        efforts:
          - {below: 0, fresh: 2, further: 0, beams: 4, checked: 3}
          - {below: -9, fresh: 3, further: 2, beams: 4, checked: 5}
          - {below: -14, fresh: 2, further: 3, beams: 4, checked: 5}
        tagger_epochs: 1.5
        tagger_rate: 2e-4
      transfer:
        ranking: {style_weight: 4.5, style_margin: 2.2, leftover_weight: 2.5, lean_weight: 5, tagger_weight: 0.4,
          span_cost: 2.5, word_cost: 2, repeat_cost: 5, content_weight: 7.5, style_discount: 0.45}
        proofreading: {fluency_weight: 2, word_allowance: 4.5, clash_weight: 1.2}
        efforts:
          - {below: 0, fresh: 1, further: 0, beams: 5, checked: 2}
          - {below: -20, fresh: 2, further: 1, beams: 5, checked: 3}
        boldness: 1
        eight_bit: false
      sweep:
        boldness: [0.1, 0.3, 1, 3]

  # The papers' sizes, for a GPU. 14,000 steps of 32 are about one epoch of Yelp.
  paper:
    classifier:
      model: google-bert/bert-base-uncased
      max_tokens: 70
      dropout: 0.1
      freeze_embeddings: false
      mixed_precision: true
      steps: 14000
      batch_size: 32
      learning_rate: 5e-5
      warmup: 0.1
      weight_decay: 0.01
      max_gradient_norm: 1.0
      validate_every: 1000
      dev_sentences_per_style: 2000
    language_model:
      vocabulary: 4000
      mixed_precision: true
      steps: 14000
      batch_size: 128
      learning_rate: 3e-3
      warmup: 0.03
      weight_decay: 0.01
      max_gradient_norm: 1.0
      validate_every: 1000
      dev_sentences_per_style: 2000
    head:
      sentences_per_style: 100
      share: 0.25
      smoothing: 0.1
    delete:
      deleter: transformer
      rule: 1/2/3
      gamma: 0.25
      sentences_per_style: null
      min_confidence: 0.0
    index:
      retriever: tfidf
      encoder: sentence-transformers/all-MiniLM-L6-v2
      glove_file: null
    probe:
      sentences_per_style: 1000
      min_words: 7
    copy: {train: {}, transfer: {}, sweep: {}}
    retrieve-only: {train: {}, transfer: {}, sweep: {}}
    template: {train: {}, transfer: {}, sweep: {}}
    style-transformer:
      train:
        width: 256
        heads: 4
        layers: 4
        feed_forward: 1024
        dropout: 0.0
        tie_embeddings: false
        min_count: 3
        max_words: 15
        word_drop: 0.0
        unknown_share: 0.0
        word_swap: 0.0
        discriminator: multi-class
        pretraining_steps: 500
        pretraining_rate: 1e-4
        pretrain_discriminator: false
        steps: 1700
        batch_size: 128
        learning_rate: 1e-4
        discriminator_rate: 1e-4
        rate_decay: none
        warmup: 0.0
        weight_decay: 0.0
        max_gradient_norm: 5.0
        discriminator_updates: 10
        generator_updates: 5
        self_weight: 0.25
        cycle_weight: 0.5
        style_weight: 1.0
        temperature: 1.0
        validate_every: 25
        dev_sentences_per_style: 500
      transfer:
        ratio: 1.0
      sweep:
        ratio: [-0.8, -0.6, -0.4, -0.2, 0, 0.2, 0.4, 0.6, 0.8, 1, 1.2, 1.4, 1.6, 1.8]
    ale:
      train:
        width: 256
        heads: 4
        layers: 2
        feed_forward: 1024
        dropout: 0.1
        tie_embeddings: false
        min_count: 5
        max_words: 60
        word_drop: 0.0
        unknown_share: 0.0
        centre_latent: false
        label_smoothing: 0.1
        steps: 700000
        batch_size: 128
        learning_rate: 1.4e-3
        classifier_rate: 1e-4
        rate_decay: inverse-sqrt
        warmup: 0.002857
        weight_decay: 0.0
        max_gradient_norm: 1e9
        validate_every: 3500
        dev_sentences_per_style: 500
      transfer:
        rule: fixed
        step_size: 5.0
        steps: 1
        decay: 0.9
        tries: 6
        threshold: 0.001
        reencode: false
      sweep:
        rule: fixed
        steps: 1
        step_size: [0, 0.5, 2, 3, 4, 5]
    b-gst:
      train:
        model: openai-community/openai-gpt
        max_tokens: 85
        dropout: 0.1
        freeze_embeddings: false
        mixed_precision: true
        steps: 14000
        batch_size: 32
        learning_rate: 6.25e-5
        warmup: 0.002
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 1000
        dev_sentences_per_style: 2000
      transfer:
        beams: 5
        style_weight: null
        gamma: null
      sweep:
        gamma: [0.1, 0.2, 0.35, 0.5]
    g-gst:
      train:
        model: openai-community/openai-gpt
        max_tokens: 85
        dropout: 0.1
        freeze_embeddings: false
        mixed_precision: true
        steps: 14000
        batch_size: 32
        learning_rate: 6.25e-5
        warmup: 0.002
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 1000
        dev_sentences_per_style: 2000
        same_style_noise: 0.05
        other_style_noise: 0.05
      transfer:
        beams: 5
        style_weight: null
        gamma: null
        attributes: {}
      sweep:
        gamma: [0.1, 0.2, 0.35, 0.5]
    editor:
      train:
        model: google-t5/t5-base
        max_tokens: 70
        dropout: 0.1
        freeze_embeddings: true
        mixed_precision: true
        steps: 14000
        batch_size: 64
        learning_rate: 5e-4
        warmup: 0.05
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 1000
        dev_sentences_per_style: 2000
        vocabulary: 4000
        longest_fill: 5
        decoder_layers: 3
        spoiled_per_step: 15
        searched_per_step: [4]
        ranking: {style_weight: 3, style_margin: 4, leftover_weight: 4, lean_weight: 2, tagger_weight: 0.5,
          span_cost: 1, word_cost: 1.5, repeat_cost: 4, content_weight: 8, style_discount: 0.7}
        efforts:
          - {below: 0, fresh: 2, further: 0, beams: 4, checked: 3}
          - {below: -9, fresh: 3, further: 2, beams: 4, checked: 5}
          - {below: -14, fresh: 2, further: 3, beams: 4, checked: 5}
        tagger_epochs: 2
        tagger_rate: 2e-4
      transfer:
        ranking: {style_weight: 4.5, style_margin: 2.2, leftover_weight: 2.5, lean_weight: 5, tagger_weight: 0.4,
          span_cost: 2.5, word_cost: 2, repeat_cost: 5, content_weight: 7.5, style_discount: 0.45}
        proofreading: {fluency_weight: 2, word_allowance: 4.5, clash_weight: 1.2}
        efforts:
          - {below: 0, fresh: 1, further: 0, beams: 5, checked: 2}
          - {below: -20, fresh: 2, further: 1, beams: 5, checked: 3}
        boldness: 1
        eight_bit: false
      sweep:
        boldness: [0.1, 0.3, 1, 3]
