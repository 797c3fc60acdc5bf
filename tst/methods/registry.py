"""Finds a method by its name, among our own and those that other packages register."""

import re
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pkgutil import resolve_name

from tst.config import describe_unknown
from tst.errors import TstError
from tst.methods.interface import Method

OUR_METHODS = {
    "copy": "tst.methods.baselines.declaration:COPY",
    "retrieve-only": "tst.methods.baselines.declaration:RETRIEVE_ONLY",
    "template": "tst.methods.baselines.declaration:TEMPLATE",
    "style-transformer": "tst.methods.style_transformer.declaration:STYLE_TRANSFORMER",
    "ale": "tst.methods.ale.declaration:ALE",
    "b-gst": "tst.methods.gst.declaration:B_GST",
    "g-gst": "tst.methods.gst.declaration:G_GST",
    "editor": "tst.methods.editor.declaration:EDITOR",
    "prompted": "tst.methods.prompted.declaration:PROMPTED",
    "paired": "tst.methods.paired.declaration:PAIRED",
    "distilled": "tst.methods.distilled.declaration:DISTILLED",
}
ENTRY_POINTS = "tst.methods"


@cache
def known_methods() -> dict[str, str]:
    """Return where each method is declared. Another package cannot take one of our names."""
    added = {point.name: point.value for point in entry_points(group=ENTRY_POINTS)}
    return OUR_METHODS | {name: added[name] for name in sorted(added) if name not in OUR_METHODS}


def find_method(name: str) -> Method:
    """Return the declaration of the method `name`. No other method is imported."""
    if name not in known_methods():
        raise TstError(describe_unknown("method", name, known_methods()))
    # The name becomes a part of paths, commands and dotted keys.
    if not re.fullmatch(r"[\w-]+", name):
        raise TstError(f"The method name {name!r} may hold only letters, digits, _ and -.")
    place = known_methods()[name]
    try:
        method = resolve_name(place)
    except (ImportError, AttributeError) as error:
        raise TstError(f"Cannot import the method {name} from {place}: {error}.") from error
    if not isinstance(method, Method):
        raise TstError(f"The method {name} is registered as {place}, which is no tst.Method.")
    for function in filter(None, (method.train, method.load)):
        module, colon, _ = function.partition(":")
        if not (colon and _exists(module)):
            raise TstError(f"The method {name} gives {function!r}, which is no `module:name`.")
    return method


def _exists(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except (ImportError, ValueError):
        return False
