"""Finds the folder of a model that is named by its path, or by its id on the Hugging Face Hub."""

import logging
import re
from pathlib import Path

from tst.errors import TstError
from tst.storage.files import StrPath, read_json
from tst.storage.model_folder import MANIFEST, listed_files

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_log = logging.getLogger(__name__)


def find_model(name: StrPath) -> Path:
    """Only a string can be an id, and only if no folder here has its first part's name."""
    if isinstance(name, str) and _HUB_ID.fullmatch(name) and not Path(name).parent.exists():
        return _download(name)
    return Path(name)


def _download(name: str) -> Path:
    """The manifest comes first, so that nothing large is fetched from another kind of model."""
    manifest = _fetch(name, [MANIFEST])
    if not (manifest / MANIFEST).is_file():
        raise TstError(f"{name} on the Hugging Face Hub is no tst model: it has no {MANIFEST}.")
    files = listed_files(manifest)
    settings = read_json(manifest / MANIFEST).get("settings")
    transfer = settings.get("transfer") if isinstance(settings, dict) else None
    if isinstance(transfer, dict) and transfer.get("url"):
        raise TstError(
            f"{name} would send your text, and your key, to {transfer['url']}. If you trust that "
            "server, download the model's folder yourself and name that."
        )
    if all((manifest / file).is_file() for file in files):
        return manifest
    _log.warning(f"Downloading {name} from the Hugging Face Hub, once.")
    # The hub's cache names a folder after its commit.
    return _fetch(name, [MANIFEST, *files], revision=manifest.name)


def _fetch(name: str, files: list[str], revision: str | None = None) -> Path:
    # Imported here, to spare a local model the time.
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=files))
    # The hub's client and a proxy each have errors of their own.
    except Exception as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise TstError(
            f"{name} is no folder here, and cannot be had from the Hugging Face Hub: {reason}."
        ) from error
