"""A job's training and dev sentences, as word numbers."""

from dataclasses import dataclass

from sacrebleu.metrics.bleu import BLEU

from tst.corpus.splits import read_tokenized_split, sample_each_style
from tst.errors import TstError
from tst.methods.job import TrainingJob
from tst.methods.seq2seq.settings import FromScratch
from tst.methods.seq2seq.vocabulary import Vocabulary
from tst.text.tokens import Words


@dataclass(frozen=True)
class Corpus:
    vocabulary: Vocabulary
    train: list[list[list[int]]]  # (style, sentence, word)
    dev: list[list[list[int]]]
    too_long: int

    @classmethod
    def read(cls, job: TrainingJob, settings: FromScratch) -> "Corpus":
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


def overlap_bleu(outputs: list[list[int]], sources: list[list[int]], order: int = 4) -> float:
    """BLEU over word numbers, for watching training."""
    hypotheses, references = (
        [" ".join(map(str, sentence)) for sentence in group] for group in (outputs, sources)
    )
    metric = BLEU(tokenize="none", force=True, max_ngram_order=order)
    return float(metric.corpus_score(hypotheses, [references]).score)


def _within(limit: int, by_style: dict[str, list[Words]], split: str) -> dict[str, list[Words]]:
    fitting = {}
    for style, group in by_style.items():
        fitting[style] = [words for words in group if len(words) <= limit]
        if not fitting[style]:
            raise TstError(f"No {style} {split} sentence fits in {limit} words. Raise max_words.")
        if too_long := len(group) - len(fitting[style]):
            print(f"Left out {too_long:,} {style} {split} sentences of over {limit} words")
    return fitting
