"""Fine-tunes a pretrained encoder-decoder, the student, on pairs of texts."""
