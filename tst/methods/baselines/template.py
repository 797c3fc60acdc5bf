"""The source, with its markers replaced by those of its nearest target-style sentence."""

from tst.attributes.deletion import Deletion
from tst.methods.baselines.lookup import Lookup, save_lookup
from tst.methods.job import TrainingJob
from tst.text.tokens import Words

_MIN_CONTENT_WORDS = 5


def train(job: TrainingJob) -> None:
    save_lookup(job, is_candidate)


def is_candidate(sentence: Deletion) -> bool:
    attributes = sentence.attributes
    return (
        bool(attributes) and "." not in attributes and len(sentence.content) >= _MIN_CONTENT_WORDS
    )


def fill_slots(sentence: Deletion, neighbour: Deletion) -> Words:
    """Fill left to right. Unfilled slots vanish; surplus spans precede the final punctuation."""
    spans = [neighbour.words[slot] for slot in neighbour.slots]
    filled: Words = []
    position = 0
    for slot in sentence.slots:
        filled += sentence.words[position : slot.start] + (spans.pop(0) if spans else [])
        position = slot.stop
    filled += sentence.words[position:]
    end = len(filled)
    while end and set(filled[end - 1]) <= set(".!?"):
        end -= 1
    return filled[:end] + [word for span in spans for word in span] + filled[end:]


class Template(Lookup):
    def rewrite(self, sentence: Deletion, neighbour: Deletion) -> Words:
        return fill_slots(sentence, neighbour)
