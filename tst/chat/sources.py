"""Opens a chat model's files, from the Hugging Face hub or a folder, and warns of a download."""

import logging
from pathlib import Path
from typing import Any

from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

from tst.errors import TstError
from tst.storage.digests import digest_value

# So that an update on the hub changes no rewrite.
REVISIONS = {"HuggingFaceTB/SmolLM2-1.7B-Instruct": "31b70e2e869a7173562077fd711b654946d38674"}
_WEIGHTS, _SHARD_INDEX = "model.safetensors", "model.safetensors.index.json"
_announced: set[str] = set()
_log = logging.getLogger(__name__)


def open_pretrained(auto_class: Any, model: str, **options: Any) -> Any:
    """Return `auto_class.from_pretrained(model)`, which runs no code of the model's."""
    try:
        return auto_class.from_pretrained(
            model, revision=REVISIONS.get(model), trust_remote_code=False, **options
        )
    # The hub's client, a proxy and safetensors each have errors of their own.
    except Exception as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise TstError(
            f"Cannot load the model {model}: {reason}. Check the name and the connection, "
            "or name a folder that holds the model."
        ) from error


def describe_version(model: str) -> str:
    """Return what changes when the model's files do: its commit, or its files' sizes and dates."""
    if Path(model).is_dir():
        files = sorted(Path(model).iterdir())
        return digest_value([[one.name, one.stat().st_size, one.stat().st_mtime] for one in files])
    # The hub's cache keeps a file in a folder that is named after its commit.
    return (
        REVISIONS.get(model) or Path(str(try_to_load_from_cache(model, "config.json"))).parent.name
    )


def announce_download(model: str, way_out: str = "") -> None:
    """Say how large the model's weights are, if they have yet to be downloaded."""
    revision = REVISIONS.get(model)
    if (
        model in _announced
        or Path(model).is_dir()
        or any(
            isinstance(try_to_load_from_cache(model, name, revision=revision), str)
            for name in (_WEIGHTS, _SHARD_INDEX)
        )
    ):
        return
    try:
        size = get_hf_file_metadata(hf_hub_url(model, _WEIGHTS, revision=revision)).size
    except Exception:
        # Weights in several files have no one size. Any other fault shows in the download.
        size = None
    amount = f"{size / 1e9:.1f} GB" if size else "perhaps many gigabytes"
    _announced.add(model)
    others = f"--llm or --url names another. {way_out}".strip()
    _log.warning(f"This will download {model} ({amount}), once. {others}")
