"""Projects a model's word, style and sentence vectors into two dimensions, by t-SNE."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import pandas as pd
import torch
from sklearn.manifold import TSNE

from tst.corpus.benchmark import Direction
from tst.methods.interface import EditsLatents, EmbedsStyles
from tst.text.tokens import Words

_COMMONEST_WORDS = 1000
_TELLING_WORDS_PER_STYLE = 14
# Added to both counts, so that a word must be common as well as one-sided.
_SMOOTHING = 20


def project_words(model: EmbedsStyles, train: dict[str, list[Words]], seed: int) -> pd.DataFrame:
    """Return a point, `x` and `y`, for each style and each of the model's commonest words.

    `kind` is style or word. A word has a `style` if it is among that style's most telling.
    """
    words, styles = model.embeddings()
    words = dict(islice(words.items(), _COMMONEST_WORDS))
    telling = find_telling_words(list(words), train)
    rows = [("style", style, style) for style in styles]
    rows += [("word", word, telling.get(word, "")) for word in words]
    vectors = torch.stack([*styles.values(), *words.values()])
    return _place(pd.DataFrame(rows, columns=["kind", "text", "style"]), vectors, seed)


def find_telling_words(words: Words, train: dict[str, list[Words]]) -> dict[str, str]:
    """Return those of `words` that lean most towards one style in `train`, each with its style."""
    counts = {
        style: Counter(word for sentence in group for word in sentence)
        for style, group in train.items()
    }
    overall = sum(counts.values(), Counter())
    telling: dict[str, str] = {}
    for style, own in counts.items():
        odds = {w: (own[w] + _SMOOTHING) / (overall[w] - own[w] + _SMOOTHING) for w in words}
        ranked = sorted(words, key=odds.__getitem__, reverse=True)[:_TELLING_WORDS_PER_STYLE]
        telling |= {word: style for word in ranked if odds[word] > 1}
    return telling


def project_latents(
    model: EditsLatents, directions: Sequence[Direction], seed: int
) -> pd.DataFrame:
    """Return a point, `x` and `y`, for each sentence's vector before and after editing.

    Both are in one projection, so that positions compare.
    """
    rows, vectors = [], []
    for one in directions:
        pair = model.latents([line.split() for line in one.sentences], one.target)
        for moment, latents in zip(("before", "after"), pair, strict=True):
            rows += [(moment, one.source, one.target)] * len(latents)
            vectors.append(latents)
    labels = pd.DataFrame(rows, columns=["moment", "source", "target"])
    return _place(labels, torch.cat(vectors), seed)


def _place(labels: pd.DataFrame, vectors: torch.Tensor, seed: int) -> pd.DataFrame:
    tsne = TSNE(perplexity=min(30, (len(vectors) - 1) / 3), random_state=seed)
    x, y = tsne.fit_transform(vectors.cpu().numpy()).astype(float).round(2).T
    return labels.assign(x=x, y=y)
