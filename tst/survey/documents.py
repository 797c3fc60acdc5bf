"""Reads the JSON files of a survey, and refuses one that is foreign, too new or damaged."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from tst.errors import TstError
from tst.storage.files import read_json


class Document(BaseModel):
    """A file that names its format. Its class gives the newest version as the default."""

    format: str
    format_version: int


D = TypeVar("D", bound=Document)


def read_document(path: Path, kinds: Mapping[str, type[D]], description: str) -> D:
    """Return the file as the class that `kinds` has for its format.

    `description` says what it should be, such as "a key from tst survey make".
    """
    content = read_json(path)
    name = content.get("format") if isinstance(content, dict) else None
    if not isinstance(name, str) or name not in kinds:
        raise TstError(f"{path} is not {description}.")
    version = content.get("format_version")
    if not isinstance(version, int):
        raise TstError(f"{path} is damaged: format_version must be a whole number.")
    if version > kinds[name].model_fields["format_version"].default:
        raise TstError(f"{path} was made by a newer version of tst. Upgrade tst.")
    try:
        return kinds[name].model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        if fault["type"] == "value_error":
            reason = str(fault["ctx"]["error"])
        elif fault["type"] == "missing":
            reason = f"it has no {place}"
        else:
            reason = f"{place}: {fault['msg']}"
        raise TstError(f"{path} is damaged: {reason}.") from error
