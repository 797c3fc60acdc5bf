"""Reads the sentences that a network learns from scratch, and saves the trained network."""

from dataclasses import dataclass

import numpy as np
from sacrebleu.metrics.bleu import BLEU
from safetensors.torch import save_file
from torch import nn

from tst.corpus.splits import read_tokenized_split, sample_each_style
from tst.errors import TstError
from tst.methods.interface import TrainingJob
from tst.methods.seq2seq.network import WEIGHTS_FILE, WORDS_FILE, Vocabulary
from tst.methods.seq2seq.settings import FromScratch
from tst.storage.files import write_csv, write_json
from tst.text.tokens import Words
from tst.training.checkpoints import Progress


@dataclass(frozen=True)
class Corpus:
    """A job's training and dev sentences, as word numbers."""

    vocabulary: Vocabulary
    train: list[list[list[int]]]  # (style, sentence, word)
    dev: list[list[list[int]]]
    too_long: int

    @classmethod
    def read(cls, job: TrainingJob, settings: FromScratch) -> "Corpus":
        """Return the job's sentences of up to `max_words` words, with only a sample of dev."""
        whole = read_tokenized_split(job.inputs["tokens"], "train")
        train = _within(settings.max_words, whole, "training")
        dev = _within(settings.max_words, read_tokenized_split(job.inputs["tokens"], "dev"), "dev")
        dev = sample_each_style(dev, settings.dev_sentences_per_style, job.seed)
        sentences = [words for group in train.values() for words in group]
        vocabulary = Vocabulary.count(sentences, settings.min_count)
        if not vocabulary.words:
            raise TstError(f"No word occurs {settings.min_count} times. Lower min_count.")
        return cls(
            vocabulary,
            [list(map(vocabulary.encode, train[style])) for style in job.manifest.styles],
            [list(map(vocabulary.encode, dev[style])) for style in job.manifest.styles],
            too_long=sum(map(len, whole.values())) - len(sentences),
        )

    @property
    def lengths(self) -> list[list[int]]:
        return [[len(sentence) for sentence in group] for group in self.train]


def _within(limit: int, by_style: dict[str, list[Words]], split: str) -> dict[str, list[Words]]:
    fitting = {}
    for style, group in by_style.items():
        fitting[style] = [words for words in group if len(words) <= limit]
        if not fitting[style]:
            raise TstError(f"No {style} {split} sentence fits in {limit} words. Raise max_words.")
        if too_long := len(group) - len(fitting[style]):
            print(f"Left out {too_long:,} {style} {split} sentences of over {limit} words")
    return fitting


def overlap_bleu(outputs: list[list[int]], sources: list[list[int]], order: int = 4) -> float:
    """Return the BLEU of `outputs` against `sources`, over word numbers, for watching training."""
    hypotheses, references = (
        [" ".join(map(str, sentence)) for sentence in group] for group in (outputs, sources)
    )
    metric = BLEU(tokenize="none", force=True, max_ngram_order=order)
    return float(metric.corpus_score(hypotheses, [references]).score)


def save_trained(job: TrainingJob, network: nn.Module, corpus: Corpus, progress: Progress) -> None:
    """Save the weights, words and learning curve in `job.out`, and fill in the job's manifest."""
    save_file(network.state_dict(), job.out / WEIGHTS_FILE)
    write_json(job.out / WORDS_FILE, corpus.vocabulary.words)
    write_csv(job.out / "curve.csv", progress.curve)
    lengths = np.concatenate(corpus.lengths)
    job.manifest.scores = progress.best_point
    job.manifest.details = {
        # Later positions were too rare in training to be read reliably.
        "longest_sentence": int(np.quantile(lengths, 0.999, method="higher")),
        "examples": len(lengths),
        "examples_too_long": corpus.too_long,
    }
