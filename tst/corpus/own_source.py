"""A user's file as a dataset of the pipeline."""

from pathlib import Path

from pydantic import field_validator

from tst.config import Settings

# DVC cannot depend on a path that a parameter gives per dataset, so it watches one folder.
FOLDER = Path("corpora")


class OwnSource(Settings):
    path: str
    text_column: str | None = None
    style_column: str | None = None
    # Keeps its rewrites and examples out of git.
    private: bool = True

    @field_validator("path")
    @classmethod
    def _is_watched(cls, path: str) -> str:
        if FOLDER not in Path(path).parents or ".." in Path(path).parts:
            raise ValueError(f"{path} must be inside {FOLDER}/, where DVC sees its changes")
        return path
