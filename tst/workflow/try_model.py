"""A packaged model to its scores and a few rewrites, on held-out sentences."""

from dataclasses import replace
from pathlib import Path

from tst.corpus.benchmark import read_benchmark
from tst.evaluation.judge_kinds import FASTTEXT
from tst.evaluation.judges import Judges
from tst.evaluation.rewrites import Rewrites
from tst.evaluation.scoring import LIGHT_METRICS, Scorer
from tst.evaluation.settings import FastTextSettings, NeuralJudgeSettings
from tst.methods.passages import PassageRewriter
from tst.workflow.train_judges import train_judges

_SENTENCES, _EXAMPLES = 200, 6


def try_model(
    model: Path, text: Path, test: Path, work: Path
) -> tuple[dict[str, float], list[str]]:
    benchmark, rewriter = read_benchmark(test), PassageRewriter(model)
    size, rewrites = max(1, _SENTENCES // len(benchmark.directions)), []
    for whole in benchmark.directions:
        one = replace(whole, sentences=whole.sentences[:size])
        outputs = rewriter.rewrite(one.sentences, one.source, one.target, 0.5, {})
        rewrites.append(Rewrites(one, [output.text for output in outputs]))
    train_judges(text, FastTextSettings(), work / FASTTEXT)
    judges = Judges(NeuralJudgeSettings(), benchmark.sentiment, work.joinpath)
    scores = Scorer(judges, LIGHT_METRICS).score(rewrites)
    examples = [
        f"{one.direction.source}: {source}\n{one.direction.target}: {output}"
        for one in rewrites
        for source, output in list(zip(one.direction.sentences, one.outputs, strict=True))[
            : max(1, _EXAMPLES // len(rewrites))
        ]
    ]
    return scores | {"sentences": sum(len(one.outputs) for one in rewrites)}, examples[:_EXAMPLES]
