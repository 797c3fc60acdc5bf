"""Runs any method's own `train` function, with checkpoints, and saves what it made."""

from pathlib import Path
from pkgutil import resolve_name

from tst.config import Settings, describe_unknown
from tst.corpus.splits import read_split
from tst.errors import TstError
from tst.methods.interface import TrainingJob
from tst.storage.digests import digest_code, digest_folder
from tst.storage.model_folder import Manifest, write_model
from tst.training.budget import Budget
from tst.training.checkpoints import checkpoint_folder, claim_checkpoints
from tst.training.parallel import data_parallel


def train_method(
    inputs: dict[str, Path],
    name: str,
    function: str | None,
    budget: Budget[Settings],
    seed: int,
    to: str | None,
    checkpoint_root: Path,
    out: Path,
) -> float:
    """Train the method `name` on `inputs`, of which the first is the corpus, into `out`.

    With `to`, the model writes only that style. Returns the seconds that interrupted runs had
    already spent.
    """
    corpus = next(iter(inputs.values()))
    train = read_split(corpus, "train")
    settings = budget.resolve(name, sum(map(len, train.values())))
    manifest = Manifest(name, list(train), settings.model_dump(), digest_folder(corpus))
    if to is not None:
        if to not in train:
            raise TstError(describe_unknown("style", to, train))
        manifest.details["targets"] = [to]
    return _run(function, settings, seed, inputs, manifest, checkpoint_root, out)


@data_parallel
def _run(
    function: str | None,
    settings: Settings,
    seed: int,
    inputs: dict[str, Path],
    manifest: Manifest,
    checkpoint_root: Path,
    out: Path,
) -> float:
    code = digest_code(__name__, *filter(None, [function]))
    given = dict(manifest.details)
    made_from = manifest.settings, given, seed, code, list(map(digest_folder, inputs.values()))
    checkpoints = checkpoint_folder(checkpoint_root, manifest.kind, *made_from)
    with claim_checkpoints(checkpoints) as earlier_seconds, write_model(out, manifest) as folder:
        if function:
            resolve_name(function)(
                TrainingJob(settings, seed, inputs, folder, checkpoints, manifest)
            )
        manifest.settings = manifest.settings | {"seed": seed}
        manifest.details = manifest.details | given
    return earlier_seconds
