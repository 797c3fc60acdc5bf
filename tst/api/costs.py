"""Forecasts the seconds that an artefact takes, from its arithmetic and this machine's speed."""

import time
from functools import cache
from typing import Any

import torch
from torch import nn

from tst.chat import eight_bit
from tst.chat.settings import DEFAULT_LLM
from tst.chat.sources import open_pretrained
from tst.methods.prompted.declaration import Asking
from tst.training.devices import choose_device, mixed_precision, multiplies_bfloat16

# Operations for each weight and each word of a batch, fitted to runs at the cpu profile's sizes.
_TRAINING = {
    "classifier": 7.7,
    "editor": 5.2,
    "b-gst": 5.7,
    "g-gst": 6.3,
    "paired": 9,
    "distilled": 9,
}
# The same, where a network is built from scratch and its "weights" are layers * width ** 2.
_FROM_SCRATCH = {"ale": 210, "style-transformer": 940}
_LANGUAGE_MODEL_WEIGHTS, _USUAL, _READING = 2.6e6, 7.0, 2.2
# However small a network is, torch spends this on a step.
_LEAST_STEP_SECONDS = 0.02
# A sentence is read, rewritten and checked, each time within some tokens of the conversation.
_PASSES_PER_SENTENCE, _TURN_TOKENS, _EXAMPLE_TOKENS, _RETRIED = 3.9, 22, 1200, 1.25
_EIGHT_BIT_TIME, _PACKING_OPERATIONS, _BFLOAT16_GAIN = 0.62, 1400, 2.0


def operations_per_second() -> float:
    """Return the speed of the device that is in use now."""
    return _measure_speed(choose_device())


@cache
def _measure_speed(device: torch.device) -> float:
    """Time one layer of a student's size as it trains, in the precision that training uses."""
    tokens = 448
    with torch.random.fork_rng([]):
        layer = nn.TransformerEncoderLayer(768, 12, 3072, dropout=0.0, batch_first=True).to(device)
    optimizer, seconds = torch.optim.AdamW(layer.parameters(), fused=True), []
    for _ in range(3):
        began = time.perf_counter()
        with torch.enable_grad(), mixed_precision(device, True):
            loss = layer(torch.ones(32, tokens // 32, 768, device=device)).float().square().mean()
        loss.backward()
        optimizer.step()
        loss.item()
        seconds.append(time.perf_counter() - began)
    return (
        6 * tokens * sum(weight.numel() for weight in layer.parameters()) / (sum(seconds[1:]) / 2)
    )


@cache
def count_weights(model: str) -> int:
    """Return how many of a pretrained model's weights multiply each token. None is downloaded."""
    # Imported here, because transformers takes seconds to load and not every method needs it.
    from transformers import AutoConfig, AutoModel

    with torch.device("meta"):
        network = AutoModel.from_config(open_pretrained(AutoConfig, model))
    return int(network.num_parameters(exclude_embeddings=True))


def step_seconds(trainer: str, settings: Any, words: float) -> float:
    """Return the time of one training step, on sentences of so many words."""
    if trainer in _FROM_SCRATCH:
        per_word = _FROM_SCRATCH[trainer] * settings.layers * settings.width**2
    elif trainer == "language_model":
        per_word = _USUAL * _LANGUAGE_MODEL_WEIGHTS
    else:
        per_word = _TRAINING[trainer] * count_weights(settings.model)
    return float(
        _LEAST_STEP_SECONDS + settings.batch_size * words * per_word / operations_per_second()
    )


def is_forecast(trainer: str) -> bool:
    """Tell whether we know what a trainer's steps cost. Of a plugin's, we do not."""
    return trainer in (*_TRAINING, *_FROM_SCRATCH, "language_model")


def reading_seconds(model: str, words: float) -> float:
    """Return the time in which a pretrained network reads so many words."""
    return _READING * count_weights(model) * words / operations_per_second()


def asking_seconds(settings: Asking, sentences: int, words: float, targets: int) -> float:
    """Return the time in which a local chat model loads, and rewrites so many sentences."""
    device, weights = choose_device(), count_weights(settings.llm or DEFAULT_LLM)
    tries = _RETRIED if settings.attempts[1:] else 1
    tokens = sentences * tries * (_PASSES_PER_SENTENCE * words + _TURN_TOKENS)
    operations = 2 * (tokens + targets * _EXAMPLE_TOKENS)
    if device.type == "cpu" and eight_bit.is_worthwhile():
        # The measured speed is training's, which bfloat16 raises and eight bits do not use.
        gain = _BFLOAT16_GAIN if multiplies_bfloat16(device) else 1
        operations = gain * (_EIGHT_BIT_TIME * operations + _PACKING_OPERATIONS)
    return operations * weights / operations_per_second()
