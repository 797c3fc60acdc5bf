"""How Style Transformer rewrites."""

from tst.config import Settings


class Interpolation(Settings):
    # The style vector is (1 - ratio) * source + ratio * target.
    ratio: float
