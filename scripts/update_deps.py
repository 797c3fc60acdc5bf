"""Rewrite the code under each stage's `deps` in dvc.yaml, from what its script imports."""

import re
import textwrap
from pathlib import Path

from tst.storage.files import read_text, write_text
from tst.storage.source_code import imported_files

_WIDTH = 100
# A stage's command, then its deps: data and folders first, and code from stages/__init__.py on.
_STAGE = re.compile(
    r"(?P<head>cmd: python -m (?P<module>\S+).*?deps: \[\n(?P<data>.*?))"
    r"^(?P<indent> +)stages/__init__\.py,[^\]]*\n",
    re.DOTALL | re.MULTILINE,
)


def update_deps(text: str) -> str:
    def rewrite(stage: re.Match[str]) -> str:
        folders = tuple(f"{dep}/" for dep in stage["data"].replace(",", " ").split())
        files = [path for path in imported_files(stage["module"]) if not path.startswith(folders)]
        lines = textwrap.wrap(", ".join(files) + ",", _WIDTH - len(stage["indent"]))
        return stage["head"] + "".join(f"{stage['indent']}{line}\n" for line in lines)

    return _STAGE.sub(rewrite, text)


if __name__ == "__main__":
    write_text(Path("dvc.yaml"), update_deps(read_text(Path("dvc.yaml"))))
