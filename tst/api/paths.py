"""How callers name files."""

import os

StrPath = str | os.PathLike[str]
