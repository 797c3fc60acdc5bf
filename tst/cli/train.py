"""Defines `tst train`, which trains a model on a user's texts and shows how well it does."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tst.cli.options import Device, Encoding, Examples, Llm, Sheet, StyleColumn, TextColumn, Url
from tst.methods.registry import OUR_METHODS


def train(
    data: Annotated[
        Path, Argument(help="CSV, TSV, JSON, Parquet, xlsx, or a folder with one .txt per style.")
    ],
    out: Annotated[Path, Option(metavar="MODEL", help="The folder to save the model in.")],
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help=f"{', '.join(OUR_METHODS)}, or a plugin's. "
            "Default: distilled, or paired with --pairs.",
        ),
    ] = None,
    profile: Annotated[
        str | None,
        Option(metavar="NAME", help="quick for a trial, cpu (the default), or paper for a GPU."),
    ] = None,
    text_column: TextColumn = None,
    style_column: StyleColumn = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    pairs: Annotated[
        str | None,
        Option(metavar="FROM,TO", help="Columns with the same text in the styles they name."),
    ] = None,
    to: Annotated[
        str | None, Option(metavar="STYLE", help="Learn to write only this style.")
    ] = None,
    minutes: Annotated[
        float | None, Option(metavar="N", help="Shorten the training to fit this time.")
    ] = None,
    examples: Examples = None,
    llm: Llm = None,
    url: Url = None,
    save_pairs: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Save the teacher's pairs, to correct them.")
    ] = None,
    seed: Annotated[
        int | None, Option(help="The same seed gives the same model. Default: 0.")
    ] = None,
    params: Annotated[
        Path | None, Option(metavar="FILE", help="A YAML file with the parameters that differ.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Such as paired.train.steps=500. May repeat."),
    ] = None,
    device: Device = None,
) -> None:
    """Learn styles from labelled texts, or from pairs."""
    from tst.api.train_params import Flags, TrainParams
    from tst.api.training import own_source, train_and_try
    from tst.config import parse_setting
    from tst.storage.model_folder import read_model

    source = own_source(data, text_column, style_column, pairs, encoding, sheet)
    overrides = dict(map(parse_setting, settings or ()))
    flags = Flags(method, profile, seed, device, to, examples, llm, url)
    chosen = TrainParams(source, params, overrides, flags)
    trial = train_and_try(source, out, chosen, minutes, save_pairs)

    # Imported last, so that a faulty file is refused at once.
    from tst.report.tables import markdown_table

    manifest = read_model(out)
    scores = dict(trial.scores)
    print(f"On {scores.pop('sentences'):.0f} held-out sentences:\n")
    print(markdown_table({manifest.kind: scores, "(sources)": trial.unchanged}, "method"))
    print(*trial.samples, sep="\n\n", end="\n\n")
    if sizes := manifest.details.get("fitted_to_minutes"):
        options = " ".join(f"--set {key}={value}" for key, value in sizes.items())
        print(f"To make the same model again, replace --minutes with: {options}")
    print(f"Saved {out}, with the styles {', '.join(manifest.targets)}.")
