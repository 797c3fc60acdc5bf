"""Trains the editor: first the infiller, here, and then the tagger.

The infiller learns to restore spans cut from real sentences.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from accelerate.utils import set_seed

from tst.attributes.deletion import Deletion, read_deletions
from tst.attributes.language_model import commonest_words
from tst.corpus.splits import sample_each_style
from tst.methods.editor.network import Infiller
from tst.methods.editor.settings import EditorTraining
from tst.methods.editor.spans import (
    Context,
    WordCounts,
    draw_context,
    spans_at,
    suspect,
)
from tst.methods.editor.tagger_training import Sentences, train_tagger
from tst.methods.interface import TrainingJob
from tst.storage.files import write_csv, write_json
from tst.training.batches import BalancedBatches, pad
from tst.training.loop import fit, make_adamw
from tst.training.pretrained import for_inference


def train_editor(job: TrainingJob) -> None:
    """Train both networks on the job's corpus, and save them and its word counts in `job.out`."""
    settings: EditorTraining = job.settings
    train = sample_each_style(read_deletions(job.inputs["contents"] / "train.json"), None, job.seed)
    counts = WordCounts.of({style: [one.words for one in group] for style, group in train.items()})
    write_json(job.out / "counts.json", counts.single_words())
    infiller = train_infiller(job, train, counts, settings)
    infiller.save(job.out / "infiller")
    train_tagger(job, train, counts, for_inference(infiller), settings).save(job.out / "tagger")


def train_infiller(
    job: TrainingJob, train: Sentences, counts: WordCounts, settings: EditorTraining
) -> Infiller:
    """Return an infiller trained on `train`, and record its curve and scores with the job."""
    dev = read_deletions(job.inputs["contents"] / "dev.json")
    dev = sample_each_style(dev, settings.dev_sentences_per_style, job.seed)
    sentences = (one.words for group in train.values() for one in group)
    words = commonest_words(sentences, settings.vocabulary)
    set_seed(job.seed)
    infiller = Infiller.from_pretrained(
        settings.model, words, job.manifest.styles, settings.dropout
    )
    if (most := infiller.t5.config.num_decoder_layers) < settings.decoder_layers:
        print(f"decoder_layers is {most}, since {settings.model} has no more.")
    infiller.thin_decoder(settings.decoder_layers)
    infiller.t5.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
    task = InfillerTask(infiller, train, dev, counts, settings, job.seed)
    progress = fit(task, settings, job.seed, job.checkpoints, "infiller")
    write_csv(job.out / "curve.csv", progress.curve)
    job.manifest.scores = progress.best_point
    return infiller


class InfillerTask:
    """Gives the training loop the loss of restoring spans cut at random from real sentences."""

    def __init__(
        self,
        network: Infiller,
        train: Mapping[str, Sequence[Deletion]],
        dev: Mapping[str, Sequence[Deletion]],
        counts: WordCounts,
        settings: EditorTraining,
        seed: int,
    ) -> None:
        self.network = network
        self._counts, self._settings, self._seed = counts, settings, seed
        self._train = [train[style] for style in network.styles]
        lengths = [[self._length(one) for one in group] for group in self._train]
        self._batches = BalancedBatches(lengths, settings.batch_size, seed)
        random = np.random.default_rng(seed)
        self._dev = [
            (number, self._draw(one, number, random))
            for number, style in enumerate(network.styles)
            for one in sorted(dev[style], key=self._length)
        ]

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        return {"loss": make_adamw(self.network, self._settings)}

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        random = np.random.default_rng([self._seed, step])
        batch = [
            (style, self._draw(self._train[style][number], style, random))
            for style, number in self._batches[step]
        ]
        yield "loss", self._total_loss(batch) / len(batch)

    def validate(self) -> dict[str, float]:
        size = self._settings.batch_size
        parts = [self._total_loss(self._dev[i : i + size]) for i in range(0, len(self._dev), size)]
        return {"dev_loss": float(sum(parts)) / len(self._dev)}

    def merit(self, scores: dict[str, float]) -> float:
        return -scores["dev_loss"]

    def _length(self, sentence: Deletion) -> int:
        return len(self.network.encode(Context(sentence.words, ())))

    def _draw(self, sentence: Deletion, style: int, random: np.random.Generator) -> Context:
        chances = suspect(sentence, self.network.styles[style], self._counts)
        words, spans = draw_context(sentence, chances, self._settings.longest_fill, random)
        # A word that the decoder cannot write stays in the context.
        places = [2 * one.start for one in spans if one.start == one.end] + [
            2 * i + 1 for one in spans for i in range(*one) if words[i] in self.network.ids
        ]
        return Context(words, spans_at(places or [2 * spans[0].start]))

    def _total_loss(self, batch: Sequence[tuple[int, Context]]) -> torch.Tensor:
        network = self.network
        inputs: list[list[int]] = []
        targets: list[list[int]] = []
        for _, context in batch:
            inputs.append([])
            targets.append([])
            for number, hole in enumerate(context.holes):
                ids = [network.ids[word] for word in hole]
                inputs[-1] += [network.close + number, *ids]
                targets[-1] += [*ids, network.close]
        styles = torch.tensor([style for style, _ in batch], device=network.device)
        reading = network.read([network.encode(one) for _, one in batch])
        vectors = network.vectors()
        filling = torch.zeros((), device=network.device)
        # Most fills are short, and padding them to the longest would double the decoder's work.
        order = torch.tensor([len(row) for row in inputs]).argsort(stable=True)
        for part in order.tensor_split([len(batch) * 2 // 3] if len(batch) > 1 else []):
            written = pad([inputs[i] for i in part], 0, network.device)
            following = pad([targets[i] for i in part], -1, network.device)
            embedded = torch.nn.functional.embedding(written, vectors)
            states = network.write(embedded, styles[part], reading.take(part))[following >= 0]
            predicted = network.predict(states, vectors)
            filling = filling - predicted.gather(1, following[following >= 0][:, None]).sum()
        return filling
