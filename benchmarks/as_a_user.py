"""Tries the product on a dataset as a user would: from a small file, and through every check.

python -m benchmarks.as_a_user DATASET rows FILE.csv [--count N]
    writes a random draw of training sentences, for `tst train`.
python -m benchmarks.as_a_user DATASET test MODEL PREFIX
    rewrites the test set as `tst transfer --from` does, for `tst evaluate PREFIX`.
"""

import argparse
from pathlib import Path

import tst
from stages.stage import Stage, plain_errors
from tst.corpus.benchmark import read_benchmark
from tst.corpus.splits import read_split, sample_each_style
from tst.storage.files import write_lines
from tst.tables.table import write_sheet
from tst.workflow.building import make


def write_rows(stage: Stage, file: Path, count: int) -> None:
    train = read_split(stage.path("text"), "train")
    drawn = sample_each_style(train, count // len(train), stage.seed)
    rows = [(text, style) for style, texts in drawn.items() for text in texts]
    write_sheet(file, [("text", "style"), *rows])


def rewrite_test(stage: Stage, model: Path, prefix: Path) -> None:
    loaded = tst.load(model)
    for one in read_benchmark(stage.path("test")).directions:
        source = one.source if one.source in loaded.styles else "other"
        rewrites = loaded.transfer(one.sentences, one.target, source=source)
        write_lines(one.output_file(prefix.parent, prefix.name), rewrites)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("dataset")
    commands = parser.add_subparsers(required=True)
    rows_command, test_command = commands.add_parser("rows"), commands.add_parser("test")
    rows_command.add_argument("file", type=Path)
    rows_command.add_argument("--count", default=1000, type=int)
    rows_command.set_defaults(command=write_rows)
    test_command.add_argument("model", type=Path)
    test_command.add_argument("prefix", type=Path)
    test_command.set_defaults(command=rewrite_test)
    arguments = vars(parser.parse_args())
    with plain_errors():
        make(own_stage := Stage(arguments.pop("dataset")), "text")
        arguments.pop("command")(own_stage, **arguments)
