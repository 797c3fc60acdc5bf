"""python -m benchmarks.speed [--dataset NAME] [--only A,B] [--turns N]"""

import argparse
import tempfile
from pathlib import Path
from pkgutil import resolve_name

from benchmarks.speed.race import Track
from stages.stage import PARAMS, Stage, plain_errors
from tst.config import describe_unknown, read_yaml
from tst.errors import TstError
from tst.report.tables import markdown_table
from tst.training.hardware import Hardware, limit_kernel_caches, using

BENCHMARKS = {
    "gst-training": "gst_training:measure",
    "gst-decoding": "gst_decoding:measure",
    "soft-sampling": "cached_prefix:measure_soft_sampling",
    "ale-decoding": "cached_prefix:measure_ale_decoding",
    "retrieval": "retrieval:measure",
    "prompting": "prompting:measure",
    "prompting-rate": "prompting:measure_rate",
    "student": "student:measure",
    "cold-start": "student:measure_cold_start",
    "student-training": "student_training:measure",
    "more-rows": "more_rows:measure",
    "larger-corpus": "larger_corpus:measure",
    "largest-corpus": "larger_corpus:measure_largest",
}


def main(dataset: str, only: list[str], turns: int) -> None:
    # Imported here, because each rival's process imports this file, and a student needs no torch.
    import torch

    limit_kernel_caches()
    for name in only:
        if name not in BENCHMARKS:
            raise TstError(describe_unknown("benchmark", name, BENCHMARKS))
    if turns < 1:
        raise TstError(f"--turns must be at least 1, not {turns}.")
    dataset, faults = dataset or read_yaml(PARAMS)["datasets"][0], []
    for name in only or BENCHMARKS:
        stage = Stage(dataset)
        with tempfile.TemporaryDirectory() as scratch, using(Hardware(device="cpu")):
            try:
                measure = resolve_name(f"benchmarks.speed.{BENCHMARKS[name]}")
                scores = measure(Track(dataset, Path(scratch), turns))
            except TstError as error:
                faults.append(f"{name}: {error}")
                continue
        print(markdown_table(scores, name, digits=2), flush=True)
        record = stage.metrics / "benchmarks" / f"speed.{name}.json"
        stage.record(record, threads=torch.get_num_threads(), turns=turns, scores=scores)
    if faults:
        raise TstError("\n".join(["Some benchmarks could not run.", *faults]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--dataset", default="")
    parser.add_argument("--only", default=[], type=lambda text: text.replace(",", " ").split())
    parser.add_argument("--turns", default=3, type=int)
    with plain_errors():
        main(**vars(parser.parse_args()))
