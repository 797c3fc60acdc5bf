"""Trains one method: python -m stages.train DATASET METHOD, alone or under torchrun."""

import sys

from stages.build import run_step

if __name__ == "__main__":
    run_step("train", sys.argv[1:])
