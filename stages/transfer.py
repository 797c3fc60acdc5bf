"""Rewrite the test set with one method."""

from stages.hardware import use_device
from stages.stage import Stage, run
from tst.storage.model_folder import read_model
from tst.workflow.transfer import transfer_test_set


def main(stage: Stage) -> None:
    use_device(stage)
    model = stage.models / stage.method
    transfer_test_set(model, stage.data / "test", stage.data / "rewrites" / stage.method)
    record = stage.data / "runs" / f"transfer.{stage.method}.json"
    stage.record(record, transfer=read_model(model).settings["transfer"])


if __name__ == "__main__":
    run(main)
