"""The local chat model, beside batched `generate`, CTranslate2, and the machine's limit."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import torch
from ctranslate2 import Generator
from ctranslate2.converters import TransformersConverter
from torch import nn
from transformers import AutoModelForCausalLM

from benchmarks.speed.profiling import PRODUCT_OPERATIONS, square_products
from benchmarks.speed.race import Scores, Track, Work, race, tabulate
from tst.chat.eight_bit import EightBitLinear, is_available
from tst.chat.interface import Message
from tst.chat.local import LocalChat
from tst.chat.settings import DEFAULT_LLM
from tst.chat.shared_start import common_length
from tst.chat.sources import REVISIONS, open_pretrained
from tst.corpus.splits import read_split, sample_each_style
from tst.methods.prompted.briefs import brief_for, written_name
from tst.methods.prompted.prompting import Prompter
from tst.text.prose import detokenize
from tst.training.devices import multiplies_bfloat16

# `generate` needs 0.4 GB and half a minute for each.
_SENTENCES, _COUNTED_SENTENCES, _MORE_SENTENCES = 12, 48, 120
_MORE = "ours with ten times the sentences"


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


class _ConvertedChat(LocalChat):
    """CTranslate2 in eight bits, which can read a shared start once too."""

    def __init__(self, folder: Path) -> None:
        super().__init__(DEFAULT_LLM)
        self._generator = Generator(str(folder))

    def reply(
        self,
        start: Sequence[Message],
        questions: Sequence[str],
        opening: str = "",
        boldness: float = 0.0,
        lead: str = "",
    ) -> list[str]:
        prompts = [self.prompt(start, question, opening) for question in questions]
        shared = common_length([prompt[:-1] for prompt in prompts])
        tokens = list(map(self.tokenizer.convert_ids_to_tokens, prompts))
        results = self._generator.generate_batch(
            [row[shared:] for row in tokens],
            static_prompt=tokens[0][:shared],
            max_length=max(map(self.limit, questions)),
            include_prompt_in_result=False,
            end_token=self.tokenizer.eos_token,
        )
        return [self.tokenizer.decode(one.sequences_ids[0], True).strip() for one in results]


def measure(track: Track) -> Scores:
    converted = track.scratch / "converted"
    TransformersConverter(DEFAULT_LLM, revision=REVISIONS[DEFAULT_LLM]).convert(
        str(converted), quantization="int8"
    )
    rivals = {
        "ours": partial(_ready, track, _SENTENCES, _our_chat),
        "generate": partial(_ready, track, _SENTENCES, _StockChat),
        "CTranslate2": partial(_ready, track, _SENTENCES, partial(_ConvertedChat, converted)),
        _MORE: partial(_ready, track, _MORE_SENTENCES, _our_chat),
    }
    # One cold turn each, since a second would find the shared start already read. And one at a
    # time, since together they would not fit in a laptop's memory.
    finishes = {name: race({name: one}, 1, warm_up=False)[name] for name, one in rivals.items()}
    scores = tabulate(finishes)
    for name in ("generate", "CTranslate2"):
        both = zip(finishes["ours"].result, finishes[name].result, strict=True)
        scores[name]["percent_same"] = 100 * fmean(a == b for a, b in both)
    return scores


def measure_rate(track: Track) -> Scores:
    """How near the layers come to square products, in each precision that the model can have."""
    types = {"eight bits": torch.qint8} if is_available() else {}
    types |= {"bfloat16": torch.bfloat16} if multiplies_bfloat16(torch.device("cpu")) else {}
    scores: Scores = {}
    for name, dtype in (types or {"float32": torch.float32}).items():
        rivals = {name: partial(_counted, track, dtype), "peak": partial(square_products, dtype)}
        ours, products = race(rivals, turns=1).values()
        rate, peak = ours.result / ours.seconds[0], PRODUCT_OPERATIONS / products.seconds[0]
        scores[name] = {"sentences_per_second": _COUNTED_SENTENCES / ours.seconds[0]}
        scores[name] |= {"gigaflops": rate / 1e9, "percent_of_peak": 100 * rate / peak}
    return scores


def _our_chat(dtype: torch.dtype | None = None) -> LocalChat:
    chat = LocalChat(DEFAULT_LLM)
    chat.in_eight_bits = chat.in_eight_bits if dtype is None else dtype == torch.qint8
    chat.network.to(None if chat.in_eight_bits else dtype)
    return chat


def _counted(track: Track, dtype: torch.dtype) -> Work:
    """Its result is the number of operations in the linear layers."""
    chat, counts = _our_chat(dtype), list[int]()
    for layer in chat.network.modules():
        if isinstance(layer, nn.Linear | EightBitLinear):
            layer.register_forward_hook(
                lambda _, given, out: counts.append(2 * given[0].numel() * out.shape[-1])
            )
    work = _ready(track, _COUNTED_SENTENCES, lambda: chat)

    def count() -> int:
        counts.clear()
        work()
        return sum(counts)

    return count


def _ready(track: Track, count: int, open_chat: Callable[[], LocalChat]) -> Work:
    """One attempt, with no boldness and no check of the style."""
    dev = sample_each_style(read_split(track.artefact("text"), "dev"), count, seed=0)
    source, target = list(dev)[:2]
    plain = {"boldness": 0.0, "checked_as": None}
    brief = brief_for(target, written_name(target, dev)).model_copy(update=plain)
    chat, pieces = open_chat(), list(map(detokenize, dev[source]))
    return lambda: [one.text for one in Prompter(chat, brief).rewrite(pieces, [0.0], sure=0)]
