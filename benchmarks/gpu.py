"""Times Style Transformer's and ALE's training at the `paper` sizes: python -m benchmarks.gpu

The sentences are random, with about Yelp's lengths and vocabulary, so nothing is downloaded.
"""

import argparse
import tempfile
import time
from pathlib import Path
from random import Random
from typing import Any

import torch

from stages.provenance import describe_commit, describe_hardware
from stages.stage import plain_errors
from tst.methods.ale.training import AutoencodingTask
from tst.methods.seq2seq.network import END, FIRST_WORD, EncoderDecoder, Vocabulary
from tst.methods.seq2seq.training import Corpus
from tst.methods.style_transformer.training import AdversarialTask
from tst.report.tables import markdown_table
from tst.storage.files import write_json
from tst.training.devices import find_device
from tst.training.hardware import Hardware, using
from tst.training.loop import Run, Task
from tst.workflow.params import Params
from tst.workflow.workspace import Workspace

_WORDS, _SENTENCES_PER_STYLE, _LENGTHS = 9000, 20_000, (4, 15)
_RECORD = Path("metrics/benchmarks/gpu.json")


def random_corpus() -> Corpus:
    random, vocabulary = Random(0), Vocabulary(list(map(str, range(_WORDS))))
    words = range(FIRST_WORD, len(vocabulary))
    train = [
        [random.choices(words, k=random.randint(*_LENGTHS)) for _ in range(_SENTENCES_PER_STYLE)]
        for _ in range(2)
    ]
    return Corpus(vocabulary, train, [], too_long=0)


@torch.no_grad()
def sample_typical_lengths(generator: EncoderDecoder) -> None:
    """Random words teach a generator to stop at once, which would spare it most of its work."""
    generator.output_bias[END] = -1000
    generator.max_words = sum(_LENGTHS) // 2


def seconds_per_step(task: Task, settings: Any, first_step: int, seconds: float) -> float:
    """Train for about so many `seconds`, after one step that loads the kernels."""
    with tempfile.TemporaryDirectory() as scratch:
        run = Run(task, settings, Path(scratch))
        run.progress.step = first_step
        run.take_step()
        start, steps = time.perf_counter(), 0
        # A step ends by reading its loss, so the GPU has finished it.
        while not steps or time.perf_counter() - start < seconds:
            run.take_step()
            steps += 1
        return (time.perf_counter() - start) / steps


def measure(seconds: float) -> dict[str, dict[str, float]]:
    space, corpus = Workspace(Params({"profile": "paper"}), "yelp"), random_corpus()
    adversarial: Any = space.method_budget("style-transformer").settings
    autoencoding: Any = space.method_budget("ale").settings
    # Only validation needs a classifier.
    networks = AdversarialTask(corpus, None, adversarial, 0)  # type: ignore[arg-type]
    sample_typical_lengths(networks.network.generator)
    before = adversarial.pretraining_steps
    phases: dict[str, tuple[Task, Any, int, int]] = {
        "style-transformer, pretraining": (networks, adversarial, 0, before),
        "style-transformer, adversarial": (networks, adversarial, before, adversarial.steps),
        "ale": (AutoencodingTask(corpus, autoencoding, 0), autoencoding, 0, autoencoding.steps),
    }
    scores = {}
    for name, (task, settings, first, last) in phases.items():
        each = seconds_per_step(task, settings, first, seconds)
        scores[name] = {
            "seconds_per_step": each,
            "hours_for_all_steps": each * (last - first) / 3600,
        }
    return scores


def main(device: str, seconds: float, out: Path) -> None:
    hardware = Hardware().on(device)
    find_device(hardware)
    with using(hardware):
        scores = measure(seconds)
    write_json(out, describe_commit() | {"hardware": describe_hardware(), "scores": scores})
    print(describe_hardware(), markdown_table(scores, "training", digits=3), sep="\n\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--seconds", default=30.0, type=float, help="For each of three phases.")
    parser.add_argument("--out", default=_RECORD, type=Path)
    with plain_errors():
        main(**vars(parser.parse_args()))
