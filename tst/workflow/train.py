"""A recipe and its inputs to one method's trained weights."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from tst.corpus.splits import read_split
from tst.methods.job import TrainingJob
from tst.storage.digests import digest_folder, digest_value
from tst.storage.files import read_json
from tst.storage.model_folder import Manifest, write_model
from tst.storage.source_code import digest_code
from tst.training.checkpoints import claim_checkpoints


def train(
    name: str,
    recipe_file: Path,
    artefacts: dict[str, Path],
    settings: dict[str, Any],
    seed: int,
    checkpoint_root: Path,
    out: Path,
) -> float:
    """Returns the seconds that interrupted runs had already spent."""
    recipe = read_json(recipe_file)
    inputs = {needed: artefacts[needed] for needed in ("tokens", *recipe["inputs"])}
    manifest = Manifest(
        name,
        styles=list(read_split(inputs["tokens"], "dev")),
        settings=settings | recipe["overrides"],
        data_fingerprint=digest_folder(inputs["tokens"]),
    )
    key = digest_value(
        [recipe, manifest.settings, seed, manifest.data_fingerprint, digest_code(__name__)]
    )
    checkpoints = checkpoint_root / f"{name}-{key[:16]}"
    with claim_checkpoints(checkpoints) as earlier_seconds, write_model(out, manifest) as folder:
        resolve_name(recipe["function"])(TrainingJob(manifest, seed, inputs, checkpoints, folder))
        manifest.settings = manifest.settings | {"seed": seed}
    return earlier_seconds
