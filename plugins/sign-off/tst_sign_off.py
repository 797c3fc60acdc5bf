"""A toy method: it signs a text off with the words that most often end the target style's."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import tst


class Training(tst.Settings):
    words: int = 2


class Signing(tst.Settings):
    separator: str = "  P.S. "


def train(job: tst.TrainingJob) -> None:
    endings = {}
    for style, texts in job.texts().items():
        counts = Counter(" ".join(text.split()[-job.settings.words :]) for text in texts)
        endings[style] = counts.most_common(1)[0][0]
    (job.out / "endings.json").write_text(json.dumps(endings))


class SignOff:
    def __init__(self, folder: Path, settings: Signing) -> None:
        self.endings = json.loads((folder / "trained" / "endings.json").read_text())
        self.separator = settings.separator

    def transfer(self, texts: Sequence[str], source: str | None, target: str) -> list[str]:
        return [text + self.separator + self.endings[target] for text in texts]


SIGN_OFF = tst.Method(
    train="tst_sign_off:train",
    load="tst_sign_off:SignOff",
    train_settings=Training,
    transfer_settings=Signing,
    trains_on=("text",),
)
