"""The methods, by name."""

from pkgutil import resolve_name

from tst.config import describe_unknown
from tst.errors import TstError
from tst.methods.interface import Method

METHODS = {
    "copy": "tst.methods.baselines.declaration:COPY",
    "retrieve-only": "tst.methods.baselines.declaration:RETRIEVE_ONLY",
    "template": "tst.methods.baselines.declaration:TEMPLATE",
    "style-transformer": "tst.methods.style_transformer.declaration:STYLE_TRANSFORMER",
    "ale": "tst.methods.ale.declaration:ALE",
    "b-gst": "tst.methods.gst.declaration:B_GST",
    "g-gst": "tst.methods.gst.declaration:G_GST",
    "editor": "tst.methods.editor.declaration:EDITOR",
}


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise TstError(describe_unknown("method", name, METHODS))
    method: Method = resolve_name(METHODS[name])
    return method
