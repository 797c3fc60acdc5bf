"""Defines `tst train`, which trains a model on a user's texts and shows how well it does."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tst.cli.options import Device, StyleColumn, TextColumn
from tst.methods.registry import OUR_METHODS


def train(
    data: Annotated[
        Path, Argument(help="CSV, TSV, JSON Lines, xlsx, or a folder with one .txt per style.")
    ],
    out: Annotated[Path, Option(metavar="MODEL", help="The folder to save the model in.")],
    method: Annotated[
        str | None,
        Option(metavar="NAME", help=f"{', '.join(OUR_METHODS)}, or a plugin's. Default: editor."),
    ] = None,
    profile: Annotated[
        str | None,
        Option(metavar="NAME", help="quick for a trial, cpu (the default), or paper for a GPU."),
    ] = None,
    text_column: TextColumn = None,
    style_column: StyleColumn = None,
    pairs: Annotated[
        str | None,
        Option(metavar="FROM,TO", help="Two columns with the same text in the styles they name."),
    ] = None,
    seed: Annotated[
        int | None, Option(help="The same seed gives the same model. Default: 0.")
    ] = None,
    params: Annotated[
        Path | None, Option(metavar="FILE", help="A YAML file with the parameters that differ.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Such as editor.train.steps=500. May repeat."),
    ] = None,
    device: Device = None,
) -> None:
    """Learn styles from labelled texts."""
    from tst.api.train_params import TrainParams
    from tst.api.training import own_source, train_and_try
    from tst.config import parse_setting
    from tst.report.tables import markdown_table
    from tst.storage.model_folder import read_model

    source = own_source(data, text_column, style_column, pairs)
    overrides = dict(map(parse_setting, settings or ()))
    chosen = TrainParams(source, params, overrides, profile, seed, device)
    examples = train_and_try(source, out, method, chosen)
    manifest = read_model(out)
    scores = dict(manifest.scores)
    print(f"On {scores.pop('sentences'):.0f} held-out sentences:\n")
    print(markdown_table({manifest.kind: scores}, "method"))
    print(*examples, f"Saved {out}, with the styles {', '.join(manifest.styles)}.", sep="\n\n")
