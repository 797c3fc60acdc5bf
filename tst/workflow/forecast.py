"""How long a run should take, going by the last one's records."""

import math
from pathlib import Path

from tst.storage.files import read_json

# An allowance for scoring, the quick stages and DVC itself.
_UNRECORDED_MINUTES = 4


def forecast(runs: Path, profile: str, methods: list[str]) -> str:
    records = [read_json(path) for path in sorted(runs.glob("*.json"))]
    records = [one for one in records if one["method"] is None or one["method"] in methods]
    if not records:
        return "no earlier run is on record; each trainer will show its time left"
    if others := {one["params"].get("profile", profile) for one in records} - {profile}:
        return f"profile {profile} will replace the results of profile {', '.join(sorted(others))}"
    minutes = math.ceil(sum(one["minutes"] for one in records))
    return (
        f"expect about {minutes + _UNRECORDED_MINUTES} min for a full run, plus any downloads, "
        f"going by the last one ({records[0]['hardware']})"
    )
