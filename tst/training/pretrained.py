"""Opens Hugging Face models, by name or from a folder."""

from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoTokenizer

from tst.errors import TstError
from tst.training.devices import choose_device


def load_tokenizer(model: str | Path) -> Any:
    return _load(AutoTokenizer, model)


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
        attn_implementation=attention,
        # A classifier's head is replaced when it was made for another number of labels.
        ignore_mismatched_sizes="num_labels" in overrides,
    )


def _load(auto_class: Any, model: str | Path, **options: Any) -> Any:
    # Otherwise every load reports the heads that fine-tuning is meant to add or drop.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return auto_class.from_pretrained(str(model), trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise TstError(
            f"Cannot load the model {model}: {reason}. Check the name and the connection, "
            "or name a folder that holds the model."
        ) from error
