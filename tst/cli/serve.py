"""Defines `tst serve`, which answers requests for rewrites over HTTP."""

from importlib.util import find_spec
from typing import Annotated

from typer import Option

from tst.cli.options import Device
from tst.cli.transfer import (
    Alternatives,
    Attributes,
    From,
    Keep,
    MinQuality,
    Model,
    NoProtect,
    Strength,
    request_options,
)
from tst.errors import TstError


def serve(
    model: Model,
    host: Annotated[
        str, Option(metavar="H", help="Any but this machine's own needs TST_SERVE_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="P", min=0, max=65535, help="0 takes a free one.")] = 8000,
    to: Annotated[
        str | None, Option(metavar="STYLE", help="The style for a request that names none.")
    ] = None,
    source: From = None,
    strength: Strength = 0.5,
    attributes: Attributes = None,
    keep: Keep = None,
    no_protect: NoProtect = False,
    alternatives: Alternatives = None,
    min_quality: MinQuality = None,
    device: Device = None,
) -> None:
    """Serve a trained model over HTTP, with a page to try it on."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise TstError('Serving needs an extra. In tst\'s folder, run: pip install ".[serve]"')

    from tst.serve.running import serve

    options = request_options(strength, keep, no_protect, alternatives, min_quality)
    defaults = {"to": to, "source": source, "attributes": attributes, **options}
    serve(model, device or "auto", host, port, defaults)
