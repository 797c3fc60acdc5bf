"""A recipe and its inputs to one method's trained weights."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from tst.corpus.splits import read_split
from tst.methods.job import TrainingJob
from tst.storage.digests import digest_folder
from tst.storage.files import read_json
from tst.storage.model_folder import Manifest, write_model
from tst.storage.source_code import digest_code
from tst.training.checkpoints import checkpoint_folder, claim_checkpoints
from tst.training.parallel import data_parallel


@data_parallel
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
    made_from = recipe, manifest.settings, seed, manifest.data_fingerprint, digest_code(__name__)
    checkpoints = checkpoint_folder(checkpoint_root, name, *made_from)
    with claim_checkpoints(checkpoints) as earlier_seconds, write_model(out, manifest) as folder:
        resolve_name(recipe["function"])(TrainingJob(manifest, seed, inputs, checkpoints, folder))
        manifest.settings = manifest.settings | {"seed": seed}
    return earlier_seconds
