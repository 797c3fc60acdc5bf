from tst.api.evaluation import evaluate
from tst.errors import TstError

__all__ = ["TstError", "evaluate"]
