"""Refuse a bad params.yaml before any work, and say how long the run should take."""

from pathlib import Path

from stages.stage import PARAMS, plain_errors
from tst.config import read_yaml
from tst.corpus.catalog import find_dataset
from tst.errors import TstError
from tst.storage.files import write_text
from tst.workflow.forecast import forecast
from tst.workflow.params import check_params


def main() -> None:
    content = read_yaml(PARAMS)
    params = check_params(content)
    if params.hardware.device not in ("auto", "cpu"):
        # Imported here, because torch takes seconds to load.
        from tst.training.devices import find_device

        find_device(params.hardware)
    for dataset in params.datasets:
        is_synthetic = not params.corpora[dataset].own and find_dataset(dataset).synthetic
        label = f"{dataset} (synthetic)" if is_synthetic else dataset
        runs = Path("metrics", dataset, "runs")
        print(f"{label}: {forecast(runs, params.profile, params.methods)}.")
    if read_yaml(PARAMS) != content:
        raise TstError(f"{PARAMS} changed while it was being checked. Run the command again.")
    # Always the same bytes: it orders the stages without making any of them stale.
    write_text(Path("data", "params.checked"), "params.yaml is valid\n")


if __name__ == "__main__":
    with plain_errors():
        main()
