"""Refuse a bad params.yaml before any work, and say how long the run should take."""

from pathlib import Path

from stages.stage import PARAMS, plain_errors
from tst.config import read_yaml
from tst.corpus.catalog import find_dataset
from tst.storage.files import write_text
from tst.workflow.forecast import forecast
from tst.workflow.params import check_params


def main() -> None:
    params = check_params(read_yaml(PARAMS))
    for dataset in params.datasets:
        is_synthetic = not params.corpora[dataset].own and find_dataset(dataset).synthetic
        label = f"{dataset} (synthetic)" if is_synthetic else dataset
        runs = Path("metrics", dataset, "runs")
        print(f"{label}: {forecast(runs, params.profile, params.methods)}.")
    # Always the same bytes: it orders the stages without making any of them stale.
    write_text(Path("data", "params.checked"), "params.yaml is valid\n")


if __name__ == "__main__":
    with plain_errors():
        main()
