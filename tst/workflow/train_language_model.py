"""Tokenised splits to the language model, whose word vectors start as the Delete Transformer's."""

import math
from pathlib import Path

import torch
from accelerate.utils import set_seed
from torch.nn.functional import normalize

from tst.attributes.classifier import StyleClassifier
from tst.attributes.language_model import KIND, LanguageModel, commonest_words
from tst.attributes.language_settings import LanguageSettings
from tst.attributes.language_task import LanguageTask
from tst.corpus.splits import read_tokenized_split, sample_each_style
from tst.storage.digests import digest_folder
from tst.storage.files import write_csv
from tst.storage.model_folder import Manifest, write_model
from tst.storage.source_code import digest_code
from tst.text.tokens import Words
from tst.training.checkpoints import checkpoint_folder, claim_checkpoints
from tst.training.loop import fit
from tst.training.parallel import data_parallel

# Beyond this, it learns a small corpus by heart.
_MOST_EPOCHS, _MIN_STEPS = 4, 60


@data_parallel
def train_language_model(
    tokens: Path,
    classifier: Path,
    settings: LanguageSettings,
    seed: int,
    checkpoint_root: Path,
    out: Path,
) -> float:
    """Returns the seconds that interrupted runs had already spent."""
    train, dev = read_tokenized_split(tokens, "train"), read_tokenized_split(tokens, "dev")
    dev = sample_each_style(dev, settings.dev_sentences_per_style, seed)
    enough = math.ceil(_MOST_EPOCHS * sum(map(len, train.values())) / settings.batch_size)
    settings = settings.model_copy(update={"steps": min(settings.steps, max(_MIN_STEPS, enough))})
    manifest = Manifest(
        KIND, list(train), settings.model_dump() | {"seed": seed}, digest_folder(tokens)
    )
    made_from = manifest.data_fingerprint, digest_folder(classifier), digest_code(__name__)
    checkpoints = checkpoint_folder(checkpoint_root, KIND, manifest.settings, *made_from)
    sentences = (one for group in train.values() for one in group)
    words = commonest_words(sentences, settings.vocabulary)
    with claim_checkpoints(checkpoints) as earlier_seconds:
        vectors = _word_vectors(StyleClassifier.load(classifier), words)
        set_seed(seed)
        model = LanguageModel(words, vectors, len(train))
        task = LanguageTask(model, list(train.values()), [dev[s] for s in train], settings, seed)
        task.start_from_counts()
        progress = fit(task, settings, seed, checkpoints, KIND)
        manifest.scores = progress.best_point
        with write_model(out, manifest) as folder:
            model.save(folder)
            write_csv(folder / "curve.csv", progress.curve)
    return earlier_seconds


def _word_vectors(classifier: StyleClassifier, words: Words) -> torch.Tensor:
    table = classifier.network.get_input_embeddings().weight.cpu()
    encoded = classifier.encode([[word] for word in words])
    # Without [CLS] and [SEP], unless the tokenizer left nothing else.
    vectors = torch.stack([table[one.ids[1:-1] or one.ids].mean(0) for one in encoded])
    return normalize(vectors - vectors.mean(0))
