from tst.api.evaluation import evaluate
from tst.api.model import load
from tst.api.prompting import prompt
from tst.api.training import train
from tst.config import Settings
from tst.errors import TstError
from tst.methods.interface import Method, TrainingJob

__all__ = ["Method", "Settings", "TrainingJob", "TstError", "evaluate", "load", "prompt", "train"]
