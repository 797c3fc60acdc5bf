"""A neural judge's model: what exactly it is, and its verdicts, each computed once."""

from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from tst.errors import TstError
from tst.evaluation.rewrites import Statistics
from tst.storage.cache import Numbers, remembered
from tst.storage.digests import digest_folder
from tst.storage.source_code import digest_code


class JudgeModel:
    def __init__(self, model: str | Path) -> None:
        """`model` is a name on the Hugging Face hub, or a folder."""
        self.model = str(model)

    @cached_property
    def signature(self) -> str:
        if Path(self.model).is_dir():
            return f"folder@{digest_folder(Path(self.model))[:12]}"
        try:
            config = Path(hf_hub_download(self.model, "config.json"))
        except (OSError, ValueError) as error:
            raise TstError(
                f"Cannot get the judge {self.model} ({type(error).__name__}). Check the name and "
                "the connection, or ask for other metrics."
            ) from error
        # The hub's cache keeps a file in a folder named after its commit.
        return f"{self.model}@{config.parent.name[:12]}"

    def verdicts(
        self, keys: Sequence[str], compute: Callable[[list[str]], Sequence[Numbers]]
    ) -> Statistics:
        owner = [self.signature, digest_code(type(self).__module__), version("transformers")]
        return np.array(remembered(owner, keys, compute), dtype=float)
