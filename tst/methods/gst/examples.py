"""Training examples: a prompt, and the sentence to rebuild from it."""

from typing import NamedTuple

import numpy as np

from tst.attributes.deletion import Deletion
from tst.methods.gst.vocabulary import Vocabulary
from tst.text.tokens import Words


class Example(NamedTuple):
    prompt: list[int]
    target: list[int]  # ends with the end marker

    @property
    def length(self) -> int:
        return len(self.prompt) + len(self.target)


def make_examples(
    vocabulary: Vocabulary,
    sentences: dict[str, list[Deletion]],
    attributes: dict[str, list[Words]] | None,
) -> dict[str, list[Example]]:
    """G-GST's examples if there are `attributes`, one list per sentence; otherwise B-GST's."""
    examples: dict[str, list[Example]] = {style: [] for style in sentences}
    for style, group in sentences.items():
        for number, sentence in enumerate(group):
            if attributes is None:
                prompt = vocabulary.blind_prompt(style, sentence.content)
            else:
                prompt = vocabulary.guided_prompt(attributes[style][number], sentence.content)
            target = [*vocabulary.encode(sentence.words), vocabulary.end]
            examples[style].append(Example(prompt, target))
    return examples


def noisy_attributes(
    sentences: dict[str, list[Deletion]], same_style: float, other_style: float, seed: int
) -> dict[str, list[Words]]:
    """Each sentence's own attributes or, for the two given shares, a random sentence's."""
    random = np.random.default_rng(seed)
    attributes: dict[str, list[Words]] = {style: [] for style in sentences}
    for style, group in sentences.items():
        others = [one for name, theirs in sentences.items() if name != style for one in theirs]
        for sentence, draw in zip(group, random.random(len(group)), strict=True):
            lender = sentence
            if draw < same_style:
                lender = group[random.integers(len(group))]
            elif draw < same_style + other_style:
                lender = others[random.integers(len(others))]
            attributes[style].append(lender.attributes)
    return attributes
