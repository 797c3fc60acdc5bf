"""Make the splits and remove leaks."""

from stages.stage import Stage, run
from stages.traits import Traits
from tst.corpus.catalog import find_dataset
from tst.storage.files import write_json
from tst.workflow.prepare import prepare


def main(stage: Stage) -> None:
    dataset = find_dataset(stage.dataset)
    write_json(stage.data / "traits.json", dataset.model_dump(include=set(Traits.model_fields)))
    prepare(
        dataset,
        stage.data / "raw",
        text_out=stage.data / "text",
        test_out=stage.data / "test",
        counts_out=stage.metrics / "splits.json",
    )


if __name__ == "__main__":
    run(main)
