"""`tst train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tst.cli.options import Device, StyleColumn, TextColumn
from tst.methods.registry import METHODS


def train(
    data: Annotated[
        Path, Argument(help="CSV, TSV, JSON Lines, xlsx, or a folder with one .txt per style.")
    ],
    out: Annotated[Path, Option(metavar="MODEL", help="The folder to save the model in.")],
    method: Annotated[
        str | None, Option(metavar="NAME", help=f"{', '.join(METHODS)}. Default: editor.")
    ] = None,
    profile: Annotated[
        str, Option(metavar="NAME", help="quick for a trial, cpu for a laptop, paper for a GPU.")
    ] = "cpu",
    text_column: TextColumn = None,
    style_column: StyleColumn = None,
    seed: Annotated[int, Option(help="The same seed gives the same model.")] = 0,
    params: Annotated[
        Path | None, Option(metavar="FILE", help="A params.yaml with your own profiles.")
    ] = None,
    device: Device = None,
) -> None:
    """Learn styles from labelled texts."""
    from tst.api.training import train_and_try
    from tst.report.table import markdown_table
    from tst.storage.model_folder import read_model

    columns = text_column, style_column
    examples = train_and_try(data, out, method, profile, columns, seed, params, device)
    manifest = read_model(out)
    scores = dict(manifest.scores)
    print(f"On {scores.pop('sentences'):.0f} held-out sentences:\n")
    print(markdown_table({manifest.kind: scores}, "method"))
    print(*examples, f"Saved {out}, with the styles {', '.join(manifest.styles)}.", sep="\n\n")
