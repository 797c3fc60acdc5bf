"""How the language model is trained."""

from pydantic import PositiveInt

from tst.training.schedule import Schedule


class LanguageSettings(Schedule):
    vocabulary: PositiveInt
