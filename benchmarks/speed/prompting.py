"""The local chat model, beside batched `generate` on whole prompts in the stored precision."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean

import torch
from transformers import AutoModelForCausalLM

from benchmarks.speed.race import Scores, Track, Work, race, tabulate
from tst.chat.interface import Message
from tst.chat.local import LocalChat
from tst.chat.settings import DEFAULT_LLM
from tst.chat.sources import open_pretrained
from tst.corpus.splits import read_split, sample_each_style
from tst.methods.prompted.briefs import brief_for, written_name
from tst.methods.prompted.prompting import Prompter
from tst.text.prose import detokenize
from tst.training.devices import multiplies_bfloat16

# `generate` needs 0.4 GB and half a minute for each.
_SENTENCES, _MORE_SENTENCES = 12, 120


class _StockChat(LocalChat):
    """The same prompts and ends, and nothing else of ours."""

    def __init__(self) -> None:
        super().__init__(DEFAULT_LLM)
        # Emulated, bfloat16 would be several times slower than float32.
        dtype = torch.bfloat16 if multiplies_bfloat16(self.device) else torch.float32
        self.network = open_pretrained(AutoModelForCausalLM, DEFAULT_LLM, dtype=dtype)

    def reply(
        self,
        start: Sequence[Message],
        questions: Sequence[str],
        opening: str = "",
        boldness: float = 0.0,
        lead: str = "",
    ) -> list[str]:
        prompts = {"input_ids": [self.prompt(start, question, opening) for question in questions]}
        batch = self.tokenizer.pad(prompts, padding_side="left", return_tensors="pt")
        limit = max(map(self.limit, questions))
        ids = self.network.generate(**batch, max_new_tokens=limit, do_sample=False)
        written = self.tokenizer.batch_decode(ids[:, batch["input_ids"].shape[1] :], True)
        return [text.strip() for text in written]


def measure(track: Track) -> Scores:
    rivals = {
        "ours": partial(_ready, track, _SENTENCES, False),
        "generate": partial(_ready, track, _SENTENCES, True),
        "ours with ten times the sentences": partial(_ready, track, _MORE_SENTENCES, False),
    }
    # One cold turn each, since a second would find the shared start already read.
    finishes = race(rivals, turns=1, warm_up=False)
    scores = tabulate(finishes)
    both = zip(finishes["ours"].result, finishes["generate"].result, strict=True)
    scores["generate"]["percent_same"] = 100 * fmean(a == b for a, b in both)
    return scores


def _ready(track: Track, count: int, is_stock: bool) -> Work:
    """One attempt, with no boldness and no check of the style."""
    dev = sample_each_style(read_split(track.artefact("text"), "dev"), count, seed=0)
    source, target = list(dev)[:2]
    plain = {"boldness": 0.0, "checked_as": None}
    brief = brief_for(target, written_name(target, dev)).model_copy(update=plain)
    chat = _StockChat() if is_stock else LocalChat(DEFAULT_LLM)
    chat.network.eval()
    pieces = list(map(detokenize, dev[source]))
    return lambda: [one.text for one in Prompter(chat, brief).rewrite(pieces, [0.0], sure=0)]
