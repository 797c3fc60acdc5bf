"""How long a run should take, going by the last one's records."""

import math
from pathlib import Path

from tst.storage.files import read_json


def forecast(runs: Path, profile: str, methods: list[str]) -> str:
    records = [read_json(path) for path in sorted(runs.glob("*.json"))]
    records = [one for one in records if one["method"] is None or one["method"] in methods]
    if not records or any(one["params"].get("profile", profile) != profile for one in records):
        return f"no run with profile {profile} is on record; each trainer shows its time left"
    minutes = math.ceil(sum(one["minutes"] for one in records))
    return (
        f"training and transfer took about {minutes} min when last run in full "
        f"({records[0]['hardware']}); allow 2 or 3 min more for the other stages"
    )
