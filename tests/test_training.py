import logging
from collections import Counter

import pytest
import torch
from torch import nn

from tests.full_disk import room_for
from tst.errors import TstError
from tst.training import devices, loop
from tst.training.batches import BalancedBatches, batches_by_length
from tst.training.checkpoints import claim_checkpoints, read_progress
from tst.training.loop import fit, make_adamw
from tst.training.schedule import Schedule

SCHEDULE = Schedule(
    steps=12,
    batch_size=4,
    learning_rate=0.05,
    warmup=0.25,
    weight_decay=0.01,
    max_gradient_norm=1,
    validate_every=4,
    dev_sentences_per_style=1,
)


class Regression:
    """Random batches, dropout, buffers and two optimisers: all that a checkpoint must cover."""

    def __init__(self, interrupt_at=None, nan_at=None, best_step=12):
        torch.manual_seed(0)
        self.network = nn.Sequential(
            nn.Linear(3, 8), nn.BatchNorm1d(8), nn.Dropout(), nn.Linear(8, 1)
        )
        self.interrupt_at, self.nan_at, self.best_step = interrupt_at, nan_at, best_step
        self.steps_taken, self.validated = [], []

    def optimizers(self):
        return {
            "first": make_adamw(self.network[:2], SCHEDULE),
            "last": make_adamw(self.network[2:], SCHEDULE),
        }

    def losses(self, step):
        if step == self.interrupt_at:
            raise KeyboardInterrupt
        self.steps_taken.append(step)
        for name in ("first", "last"):
            inputs = torch.randn(4, 3) * (torch.nan if step == self.nan_at else 1)
            yield name, (self.network(inputs) - inputs.sum(1, keepdim=True)).square().mean()

    def validate(self):
        self.validated.append(self.weights())
        return {"dev_loss": (self.network(torch.eye(3)) - 1).square().mean().item()}

    def merit(self, scores):
        return -abs(scores["step"] - self.best_step)

    def weights(self):
        return {name: value.tolist() for name, value in self.network.state_dict().items()}


@pytest.mark.parametrize(("seconds", "resumes_at"), [(1e9, 8), (-1, 10)])
@pytest.mark.parametrize("best_step", [4, 12])
def test_a_resumed_run_equals_an_unbroken_one(
    tmp_path, monkeypatch, seconds, resumes_at, best_step
):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", seconds)
    unbroken = Regression(best_step=best_step)
    curve = fit(unbroken, SCHEDULE, 7, tmp_path / "a", "test").curve
    with pytest.raises(KeyboardInterrupt):
        fit(Regression(interrupt_at=10, best_step=best_step), SCHEDULE, 7, tmp_path / "b", "test")
    resumed = Regression(best_step=best_step)
    assert fit(resumed, SCHEDULE, 7, tmp_path / "b", "test").curve == curve
    assert resumed.steps_taken == list(range(resumes_at, 12))
    assert resumed.weights() == unbroken.weights()


def test_mixed_precision_follows_full_precision_closely(tmp_path, monkeypatch):
    monkeypatch.setattr(devices, "multiplies_bfloat16", lambda device: True)
    curves = [
        fit(Regression(), SCHEDULE.model_copy(update={"mixed_precision": mixed}), 0, folder, "test")
        for mixed, folder in ((False, tmp_path / "full"), (True, tmp_path / "mixed"))
    ]
    full, mixed = ([point["train_last"] for point in one.curve] for one in curves)
    assert mixed != full
    assert mixed == pytest.approx(full, rel=0.05)


def test_the_seed_matters(tmp_path):
    first, second = (fit(Regression(), SCHEDULE, s, tmp_path / str(s), "test") for s in (1, 2))
    assert first.curve != second.curve


def test_the_best_weights_on_dev_are_kept(tmp_path):
    task = Regression(best_step=8)
    assert fit(task, SCHEDULE, 0, tmp_path, "test").best_point["step"] == 8
    assert task.weights() == task.validated[1] != task.validated[2]


def test_nan_stops_the_run_and_keeps_the_checkpoint(tmp_path):
    with pytest.raises(TstError, match="diverged at step 7"):
        fit(Regression(nan_at=6), SCHEDULE, 0, tmp_path, "test")
    assert read_progress(tmp_path).step == 4


@pytest.mark.parametrize("kept", [0, 30, -20])
def test_a_truncated_checkpoint_gives_way_to_the_one_before(tmp_path, caplog, monkeypatch, kept):
    monkeypatch.setattr(logging.getLogger("tst"), "propagate", True)
    unbroken, resumed = Regression(), Regression()
    fit(unbroken, SCHEDULE, 0, tmp_path, "test")
    newest = tmp_path / "state.safetensors"
    newest.write_bytes(newest.read_bytes()[:kept])
    fit(resumed, SCHEDULE, 0, tmp_path, "test")
    assert "state.safetensors is damaged" in caplog.text
    assert resumed.steps_taken == [8, 9, 10, 11]
    assert resumed.weights() == unbroken.weights()

    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(TstError, match=r"damaged.*Delete it"):
        fit(Regression(), SCHEDULE, 0, tmp_path, "test")


def test_a_full_disk_is_explained_and_the_last_checkpoint_survives(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        fit(Regression(interrupt_at=5), SCHEDULE, 0, tmp_path, "test")
    with pytest.raises(TstError, match=r"Cannot write .*state\.safetensors"), room_for(100):
        fit(Regression(), SCHEDULE, 0, tmp_path, "test")
    assert [path.name for path in tmp_path.iterdir()] == ["state.safetensors"]
    assert read_progress(tmp_path).step == 4


def test_checkpoints_belong_to_one_run_and_outlast_only_a_failure(tmp_path):
    folder = tmp_path / "run"
    with pytest.raises(KeyboardInterrupt), claim_checkpoints(folder):
        fit(Regression(interrupt_at=5), SCHEDULE, 0, folder, "test")
    with claim_checkpoints(folder) as earlier_seconds:
        assert earlier_seconds == read_progress(folder).seconds != 0
        with pytest.raises(TstError, match="Another process"), claim_checkpoints(folder):
            pass
    assert not folder.exists()


def test_rate_warms_up_and_decays():
    factors = [SCHEDULE.rate_factor(step) for step in (0, 2, 3, 6, 11)]
    assert factors == pytest.approx([1 / 3, 1, 1, 6 / 9, 1 / 9])


def test_batches_balance_styles_and_cover_each_epoch():
    lengths = [[i % 7 for i in range(200)], [3] * 20]
    batches = BalancedBatches(lengths, batch_size=4, seed=0)
    drawn = Counter(pair for number in range(100) for pair in batches[number])
    assert drawn == {(0, i): 1 for i in range(200)} | {(1, i): 10 for i in range(20)}
    assert BalancedBatches(lengths, 4, seed=0)[73] == batches[73]
    assert BalancedBatches(lengths, 4, seed=1)[73] != batches[73]


def test_inference_batches_need_no_padding():
    assert list(batches_by_length([3, 9, 3, 2, 3], max_tokens=6)) == [[3], [0, 2], [4], [1]]
