"""What a method's `train` function is given."""

from dataclasses import dataclass
from pathlib import Path

from tst.storage.model_folder import Manifest


@dataclass(frozen=True)
class TrainingJob:
    # Arrives with the method's name, styles and settings; the method adds scores and details.
    manifest: Manifest
    seed: int
    # `tokens`, and the shared artefacts that the method declared.
    inputs: dict[str, Path]
    checkpoints: Path
    # An empty folder, in which the method saves itself.
    out: Path
