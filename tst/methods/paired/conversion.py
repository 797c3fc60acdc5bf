"""Converts a saved student for CTranslate2, which runs it without torch, in eight bits."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from ctranslate2.converters import TransformersConverter

from tst.methods.paired.network import Student
from tst.storage.files import write_json, write_text
from tst.training.pretrained import quietly

# Tokenizers number their tokens from the commonest, roughly.
_COMMONEST = 8000


def convert(student: Student, folder: Path, tokens: Iterable[int]) -> bool:
    """Write `converted/` beside the `network/` in `folder`, or return False if that cannot be.

    `tokens` are the corpus's. With the commonest others, they are all that most rewrites need.
    """
    out, names = folder / "converted", student.tokenizer.convert_ids_to_tokens
    try:
        with quietly():
            converter = TransformersConverter(str(folder / "network"), None, ["tokenizer.json"])
            # Half the size. It is loaded in the precision that the settings ask for.
            converter.convert(str(out), quantization="float16")
    # What it raises for an architecture, or a variant of one, that it does not know.
    except (ValueError, AttributeError, KeyError) as error:
        shutil.rmtree(out, ignore_errors=True)
        print(f"This student will run on torch. CTranslate2 says: {str(error).split(' (')[0]}")
        return False
    usual = sorted({*range(min(_COMMONEST, len(student.tokenizer))), *tokens})
    # CTranslate2's format: those after an empty key are always allowed.
    write_text(out / "vmap.txt", f"\t{' '.join(filter(_is_one_field, names(usual)))}\n")
    facts = {"opening": names(student.opening[1:]), "end": student.tokenizer.eos_token}
    write_json(out / "student.json", facts | {"answers": student.answers, "room": student.room})
    return True


def _is_one_field(token: str) -> bool:
    return token.split() == [token]
