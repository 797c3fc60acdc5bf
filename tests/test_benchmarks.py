from functools import partial

import numpy as np
import pytest
import torch

from benchmarks import gpu
from benchmarks.speed.cached_prefix import recompute_prefixes
from benchmarks.speed.profiling import billions_of_operations
from benchmarks.speed.race import Finish, race, tabulate
from tests import toy
from tst.methods.seq2seq.network import END, Batch
from tst.methods.seq2seq.settings import FromScratch
from tst.methods.style_transformer import training
from tst.methods.style_transformer.network import StyleGenerator, sample_softly
from tst.storage.files import read_json
from tst.workflow.params import Params


def fill(megabytes):
    return lambda: int(np.ones(megabytes * 10**6, np.uint8).sum())


def test_each_rival_has_its_own_result_and_peak_memory():
    finishes = race({"large": partial(fill, 300), "small": partial(fill, 1)}, turns=2)
    large, small = finishes.values()
    assert (large.result, small.result) == (300_000_000, 1_000_000)
    assert len(large.seconds) == len(small.seconds) == 2
    assert 270 < large.peak_megabytes - small.peak_megabytes < 330


def test_a_ratio_is_of_medians_and_to_the_first_rival():
    scores = tabulate({"ours": Finish([1, 9, 2], 10, None), "other": Finish([7, 5, 6], 30, None)})
    assert scores == {
        "ours": {"seconds": 2, "spread": 8, "ratio": 1, "peak_megabytes": 10},
        "other": {"seconds": 6, "spread": 2, "ratio": 3, "peak_megabytes": 30},
    }


def test_recomputing_the_prefix_samples_the_same_with_more_operations():
    torch.manual_seed(0)
    generator = StyleGenerator(FromScratch(**toy.from_scratch(tie_embeddings=False)), 12, styles=2)
    generator.eval().output_bias.data[END] = 1
    batch = Batch.of([[2 + (i * j) % 10 for j in range(1 + i % 5)] for i in range(20)], "cpu")
    memory = generator.read_words(batch, generator.styles[[0] * 20])
    sample = partial(sample_softly, generator, memory, 1.0)
    cached, operations = sample(), billions_of_operations(sample)
    assert len(cached.mask.sum(1).unique()) > 1

    recompute_prefixes(generator)
    torch.testing.assert_close(sample(), cached)
    assert billions_of_operations(sample) > 2 * operations


def shrink_the_gpu_check(monkeypatch, **adversarial):
    sizes = {"width": 16, "feed_forward": 16, "layers": 1, "batch_size": 2}
    tiny = {"style-transformer": {"train": sizes | adversarial}, "ale": {"train": sizes}}
    monkeypatch.setattr(gpu, "Params", lambda given: Params(given | {"profiles": {"paper": tiny}}))


def test_the_gpu_check_times_every_phase_of_both_trainings(tmp_path, monkeypatch):
    shrink_the_gpu_check(monkeypatch)
    gpu.main("cpu", 0, tmp_path / "gpu.json")
    scores = read_json(tmp_path / "gpu.json")["scores"].values()
    steps = [3600 * row["hours_for_all_steps"] / row["seconds_per_step"] for row in scores]
    assert steps == pytest.approx([500, 1200, 700_000])


def test_the_gpu_check_samples_sentences_as_long_as_yelps(monkeypatch):
    # At these rates, random words soon teach a generator to write the end token first.
    shrink_the_gpu_check(monkeypatch, pretraining_rate=0.5, learning_rate=0.5)
    lengths = set()

    def sample(*arguments):
        sentences = sample_softly(*arguments)
        lengths.update(sentences.mask.sum(1).tolist())
        return sentences

    monkeypatch.setattr(training, "sample_softly", sample)
    gpu.measure(0)
    assert lengths == {10}
