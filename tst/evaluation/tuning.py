"""Fine-tunes the neural judges that no third party provides, on the corpus's training split."""

from collections.abc import Iterator
from pathlib import Path

import torch
from accelerate.utils import set_seed
from torch.nn.functional import cross_entropy
from transformers import AutoModelForCausalLM

from tst.attributes.classifier import StyleClassifier
from tst.attributes.classifier_training import ClassifierTask
from tst.corpus.benchmark import read_traits
from tst.corpus.splits import read_split, sample_each_style
from tst.evaluation.forms import natural_form
from tst.evaluation.perplexity import load_judging_tokenizer, measure_losses
from tst.evaluation.settings import SEED, STYLE, in_canonical_order
from tst.storage.digests import digest_code, digest_folder
from tst.storage.files import atomic_folder, write_csv, write_json
from tst.storage.model_folder import Manifest, write_model
from tst.training.batches import BalancedBatches, pad
from tst.training.budget import Budget
from tst.training.checkpoints import checkpoint_folder, claim_checkpoints
from tst.training.devices import choose_device, exact_logits
from tst.training.loop import fit, make_adamw
from tst.training.parallel import data_parallel
from tst.training.pretrained import load_network, save_pretrained
from tst.training.schedule import FineTuning


@data_parallel
def tune_judges(
    text: Path,
    traits: Path,
    budgets: dict[str, Budget[FineTuning]],
    has_sentiment_model: bool,
    checkpoint_root: Path,
    out: Path,
) -> None:
    """Tune each kind of judge in `budgets`, but no style judge where a third party's serves."""
    is_served = has_sentiment_model and read_traits(traits).sentiment
    kinds = [kind for kind in budgets if not (kind == STYLE and is_served)]
    with atomic_folder(out) as folder:
        write_json(folder / "kinds.json", kinds)
        for kind in kinds:
            tune_judge(kind, text, budgets[kind], checkpoint_root, folder / kind)


def tune_judge(
    kind: str, text: Path, budget: Budget[FineTuning], checkpoint_root: Path, out: Path
) -> None:
    """Tune the judge of one `kind` on the splits in `text`, and save it in `out`."""
    train = in_canonical_order(read_split(text, "train"), natural_form)
    tuning = budget.resolve(kind, sum(map(len, train.values())))
    dev = in_canonical_order(read_split(text, "dev"), natural_form)
    dev = sample_each_style({s: dev[s] for s in train}, tuning.dev_sentences_per_style, SEED)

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
            save_pretrained(folder / "network", task.network, tokenizer)
            write_csv(folder / "curve.csv", progress.curve)


def _as_words(by_style: dict[str, list[str]]) -> dict[str, list[list[str]]]:
    return {style: [line.split() for line in lines] for style, lines in by_style.items()}


class FluencyTask:
    """Fine-tunes a causal language model on the text of all styles, for `corpus_perplexity`."""

    def __init__(
        self, train: list[list[str]], dev: list[str], settings: FineTuning, seed: int
    ) -> None:
        """`train` is (style, text)."""
        self.tokenizer = load_judging_tokenizer(settings.model)
        network = load_network(AutoModelForCausalLM, settings.model, dropout=settings.dropout)
        network.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
        self.network = network.to(choose_device())
        self._train, self._dev, self._settings = train, dev, settings
        lengths = [[len(text) for text in texts] for texts in train]
        self._batches = BalancedBatches(lengths, settings.batch_size, seed)

    def optimizers(self) -> dict[str, torch.optim.Optimizer]:
        return {"loss": make_adamw(self.network, self._settings)}

    def losses(self, step: int) -> Iterator[tuple[str, torch.Tensor]]:
        texts = [self._train[style][number] for style, number in self._batches[step]]
        start, limit = self.tokenizer.bos_token_id, self._settings.max_tokens
        rows = self.tokenizer(texts, add_special_tokens=False)["input_ids"]
        # Padding comes last, where a causal model's real positions cannot see it.
        ids = pad([[start, *row[:limit]] for row in rows], -1, self.network.device)
        read = self.network.base_model(input_ids=ids[:, :-1].clamp(min=0), use_cache=False)
        has_loss, output_layer = ids[:, 1:] >= 0, self.network.get_output_embeddings().weight
        logits = exact_logits(read.last_hidden_state[has_loss], output_layer)
        yield "loss", cross_entropy(logits, ids[:, 1:][has_loss])

    def validate(self) -> dict[str, float]:
        losses, tokens = zip(*measure_losses(self.network, self.tokenizer, self._dev), strict=True)
        return {"dev_loss": sum(losses) / sum(tokens)}

    def merit(self, scores: dict[str, float]) -> float:
        return -scores["dev_loss"]
