"""Make the splits and remove leaks."""

from stages.own_source import own_source
from stages.stage import Stage, run
from stages.traits import Traits
from tst.corpus.benchmark import read_benchmark
from tst.corpus.catalog import find_dataset
from tst.corpus.splits import read_split
from tst.storage.files import write_json
from tst.workflow.prepare import prepare
from tst.workflow.prepare_own import prepare_own


def main(stage: Stage) -> None:
    raw, text, test = (stage.data / name for name in ("raw", "text", "test"))
    counts = stage.metrics / "splits.json"
    if source := own_source(stage):
        write_json(counts, prepare_own(read_split(raw, "all"), source.private, text, test))
    else:
        prepare(find_dataset(stage.dataset), raw, text, test, counts)
    benchmark = read_benchmark(test)
    traits = {name: getattr(benchmark, name) for name in Traits.model_fields}
    write_json(stage.data / "traits.json", traits)


if __name__ == "__main__":
    run(main)
