"""Opens Hugging Face models, by name or from a folder, and readies trained networks for use."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch
import transformers
from torch import nn
from transformers import AutoConfig, AutoTokenizer
from transformers.pytorch_utils import Conv1D

from tst.errors import TstError
from tst.training.devices import choose_device

Network = TypeVar("Network", bound=nn.Module)
# The commit that each default judge is loaded at, so that an update on the hub moves no score.
REVISIONS = {
    "cross-encoder/nli-deberta-v3-base": "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    "distilbert/distilbert-base-uncased": "12040accade4e8a0f71eabdb258fecc2e7e948be",
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": (
        "714eb0fa89d2f80546fda750413ed43d93601a13"
    ),
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    "sentence-transformers/all-MiniLM-L12-v2": "a50ef00143b4d5391434df20ae11632588ac25be",
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
}


def load_tokenizer(model: str | Path, **options: Any) -> Any:
    return _load(AutoTokenizer, model, **options)


def save_pretrained(folder: Path, *parts: Any) -> None:
    """Write a network, and any tokeniser, into `folder` as transformers loads them."""
    with quietly():
        for part in parts:
            part.save_pretrained(folder)


def load_network(
    auto_class: Any, model: str | Path, dropout: float | None = None, **overrides: Any
) -> Any:
    """Load `model` in float32 from safetensors, with `overrides` set in its configuration."""
    attention = overrides.pop("attn_implementation", None)
    config = _load(AutoConfig, model, **overrides)
    if getattr(config, "activation_function", None) == "gelu_new":
        # The same function, as one kernel instead of eight.
        config.activation_function = "gelu_pytorch_tanh"
    if dropout is not None:
        # To be trained. On a CPU the fused kernel's backward pass is slow in bfloat16.
        attention = attention if choose_device().type == "cuda" else "eager"
        for name, value in config.to_dict().items():
            if isinstance(value, float) and ("dropout" in name or name.endswith("pdrop")):
                setattr(config, name, dropout)
    return _load(
        auto_class,
        model,
        config=config,
        dtype=torch.float32,
        use_safetensors=True,
        # Or, on a GPU, transformers would fetch compiled code from the hub, and fail offline.
        use_kernels=False,
        attn_implementation=attention,
        # A classifier's head is replaced when it was made for another number of labels.
        ignore_mismatched_sizes="num_labels" in overrides,
    )


@contextmanager
def quietly() -> Iterator[None]:
    """Otherwise every load reports the heads that fine-tuning is meant to add or drop."""
    logging = transformers.logging
    verbosity, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if has_bars:
            logging.enable_progress_bar()


def _load(auto_class: Any, model: str | Path, **options: Any) -> Any:
    try:
        with quietly():
            return auto_class.from_pretrained(
                str(model), revision=REVISIONS.get(str(model)), trust_remote_code=False, **options
            )
    # The hub's client, a proxy and safetensors each have errors of their own.
    except Exception as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise TstError(
            f"Cannot load the model {model}: {reason}. Check the name and the connection, "
            "or name a folder that holds the model."
        ) from error


def for_inference(network: Network) -> Network:
    """Return `network` frozen on its device, laid out for oneDNN where that is faster.

    torch multiplies float32 through MKL, which lays them out anew for every batch, and leaves
    AVX-512 unused on AMD's processors.
    """
    network.to(choose_device()).eval().requires_grad_(False)
    is_x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    if choose_device().type == "cpu" and is_x86 and torch.backends.mkldnn.is_available():
        for layer in network.modules():
            if isinstance(layer, nn.Linear | Conv1D):
                weight = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
                packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous())
                layer.forward = partial(_multiply, packed, layer.bias)  # type: ignore[method-assign]
    return network


def _multiply(weight: torch.Tensor, bias: torch.Tensor | None, rows: torch.Tensor) -> torch.Tensor:
    product: torch.Tensor = torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
    return product
