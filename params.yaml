# docs/parameters.md describes every key.
datasets: [demo]
profile: quick
methods: [copy, retrieve-only, template, b-gst, g-gst]
seed: 0

# Outside the profiles, so that every run on a dataset faces the same judges.
judges:
  fasttext:
    dimensions: 16
    word_ngrams: 2
    buckets: 200000
    epochs: 5
    learning_rate: 0.5
  language_model: openai-community/gpt2

# A number under `steps` replaces the profile's budget on that corpus.
corpora:
  demo:
    salience: {threshold: 15, markers_per_style: 7000}
    steps: {classifier: null, b-gst: null, g-gst: null}
  yelp-small:
    salience: {threshold: 15, markers_per_style: 7000}
    steps: {classifier: null, b-gst: null, g-gst: null}
  yelp:
    salience: {threshold: 15, markers_per_style: 7000}
    steps: {classifier: null, b-gst: null, g-gst: null}

profiles:
  # The demo.
  quick:
    classifier:
      model: sentence-transformers/all-MiniLM-L6-v2
      max_tokens: 70
      dropout: 0.0
      freeze_embeddings: true
      steps: 150
      batch_size: 32
      learning_rate: 2e-4
      warmup: 0.1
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
    copy: {train: {}, transfer: {}}
    retrieve-only: {train: {}, transfer: {}}
    template: {train: {}, transfer: {}}
    b-gst:
      train:
        model: distilbert/distilgpt2
        max_tokens: 85
        dropout: 0.0
        freeze_embeddings: true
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
    g-gst:
      train:
        model: distilbert/distilgpt2
        max_tokens: 85
        dropout: 0.0
        freeze_embeddings: true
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
        attributes: {}

  # Real data on a laptop.
  cpu:
    classifier:
      model: sentence-transformers/all-MiniLM-L6-v2
      max_tokens: 70
      dropout: 0.0
      freeze_embeddings: true
      steps: 1600
      batch_size: 32
      learning_rate: 1e-4
      warmup: 0.1
      weight_decay: 0.01
      max_gradient_norm: 1.0
      validate_every: 200
      dev_sentences_per_style: 1000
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
    copy: {train: {}, transfer: {}}
    retrieve-only: {train: {}, transfer: {}}
    template: {train: {}, transfer: {}}
    b-gst:
      train:
        model: distilbert/distilgpt2
        max_tokens: 85
        dropout: 0.0
        freeze_embeddings: true
        steps: 1250
        batch_size: 32
        learning_rate: 4e-4
        warmup: 0.05
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 250
        dev_sentences_per_style: 150
      transfer:
        beams: 5
        style_weight: 10
    g-gst:
      train:
        model: distilbert/distilgpt2
        max_tokens: 85
        dropout: 0.0
        freeze_embeddings: true
        steps: 1250
        batch_size: 32
        learning_rate: 4e-4
        warmup: 0.05
        weight_decay: 0.01
        max_gradient_norm: 1.0
        validate_every: 250
        dev_sentences_per_style: 150
        same_style_noise: 0.05
        other_style_noise: 0.05
      transfer:
        beams: 5
        style_weight: 10
        attributes: {}

  # The sizes of Sudhakar et al., for a GPU. 14,000 steps are about one epoch of Yelp.
  paper:
    classifier:
      model: google-bert/bert-base-uncased
      max_tokens: 70
      dropout: 0.1
      freeze_embeddings: false
      steps: 14000
      batch_size: 32
      learning_rate: 5e-5
      warmup: 0.1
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
    copy: {train: {}, transfer: {}}
    retrieve-only: {train: {}, transfer: {}}
    template: {train: {}, transfer: {}}
    b-gst:
      train:
        model: openai-community/openai-gpt
        max_tokens: 85
        dropout: 0.1
        freeze_embeddings: false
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
    g-gst:
      train:
        model: openai-community/openai-gpt
        max_tokens: 85
        dropout: 0.1
        freeze_embeddings: false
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
        attributes: {}
