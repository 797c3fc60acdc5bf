from tst.api.evaluation import evaluate
from tst.api.model import load
from tst.api.training import train
from tst.errors import TstError

__all__ = ["TstError", "evaluate", "load", "train"]
