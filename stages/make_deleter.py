"""Settle how words are deleted."""

from stages.stage import Stage, run
from tst.attributes.settings import DeleteSettings
from tst.workflow.make_deleter import make_deleter


def main(stage: Stage) -> None:
    settings, head = stage.profile(DeleteSettings, "delete"), stage.data / "head.json"
    make_deleter(head, stage.artefacts["markers"], settings, stage.artefacts["deleter"])


if __name__ == "__main__":
    run(main)
