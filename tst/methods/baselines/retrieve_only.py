"""The target-style training sentence with the nearest content, unchanged."""

from tst.attributes.deletion import Deletion
from tst.methods.baselines.lookup import Lookup, save_lookup
from tst.methods.job import TrainingJob
from tst.text.tokens import Words


def train(job: TrainingJob) -> None:
    save_lookup(job, is_candidate=lambda sentence: True)


class RetrieveOnly(Lookup):
    def rewrite(self, sentence: Deletion, neighbour: Deletion) -> Words:
        return neighbour.words
