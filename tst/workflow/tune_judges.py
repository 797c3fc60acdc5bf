"""The training split to the neural judges that no third party provides."""

import math
from pathlib import Path

from accelerate.utils import set_seed

from tst.attributes.classifier import StyleClassifier
from tst.attributes.classifier_task import ClassifierTask
from tst.corpus.splits import read_split, sample_each_style
from tst.evaluation.fluency_task import FluencyTask
from tst.evaluation.forms import natural_form
from tst.evaluation.judge_kinds import FLUENCY, SEED, STYLE, in_canonical_order, is_needed
from tst.evaluation.settings import NeuralJudgeSettings
from tst.storage.digests import digest_folder
from tst.storage.files import atomic_folder, write_csv, write_json
from tst.storage.model_folder import Manifest, write_model
from tst.storage.source_code import digest_code
from tst.training.checkpoints import checkpoint_folder, claim_checkpoints
from tst.training.loop import fit
from tst.training.parallel import data_parallel

# A small corpus gets a shorter budget than the settings give.
_MAX_EPOCHS, _MIN_STEPS = 3, 40


@data_parallel
def tune_judges(
    text: Path, settings: NeuralJudgeSettings, sentiment: bool, checkpoint_root: Path, out: Path
) -> None:
    kinds = [kind for kind in (STYLE, FLUENCY) if is_needed(kind, settings, sentiment)]
    with atomic_folder(out) as folder:
        write_json(folder / "kinds.json", kinds)
        for kind in kinds:
            tune_judge(kind, text, settings, checkpoint_root, folder / kind)


def tune_judge(
    kind: str, text: Path, settings: NeuralJudgeSettings, checkpoint_root: Path, out: Path
) -> None:
    tuning = settings.style_tuning if kind == STYLE else settings.fluency_tuning
    assert tuning is not None
    train = in_canonical_order(read_split(text, "train"), natural_form)
    dev = in_canonical_order(read_split(text, "dev"), natural_form)
    dev = sample_each_style({s: dev[s] for s in train}, tuning.dev_sentences_per_style, SEED)
    enough = math.ceil(_MAX_EPOCHS * sum(map(len, train.values())) / tuning.batch_size)
    tuning = tuning.model_copy(update={"steps": min(tuning.steps, max(_MIN_STEPS, enough))})

    manifest = Manifest(kind, list(train), tuning.model_dump(), digest_folder(text))
    made_from = manifest.settings, manifest.data_fingerprint, digest_code(__name__)
    checkpoints = checkpoint_folder(checkpoint_root, kind, *made_from)
    with claim_checkpoints(checkpoints):
        set_seed(SEED)
        task: ClassifierTask | FluencyTask
        if kind == STYLE:
            classifier = StyleClassifier.from_pretrained(tuning, manifest.styles)
            task = ClassifierTask(classifier, _as_words(train), _as_words(dev), tuning, SEED)
            tokenizer = classifier.tokenizer
        else:
            pooled_dev = [line for lines in dev.values() for line in lines]
            task = FluencyTask(list(train.values()), pooled_dev, tuning, SEED)
            tokenizer = task.tokenizer
        progress = fit(task, tuning, SEED, checkpoints, kind)
        manifest.scores = progress.best_point
        with write_model(out, manifest) as folder:
            task.network.save_pretrained(folder / "network")
            tokenizer.save_pretrained(folder / "network")
            write_csv(folder / "curve.csv", progress.curve)


def _as_words(by_style: dict[str, list[str]]) -> dict[str, list[list[str]]]:
    return {style: [line.split() for line in lines] for style, lines in by_style.items()}
