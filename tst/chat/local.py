"""Runs a chat model from the Hugging Face hub, or from a folder, on this machine."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import torch
from jinja2 import TemplateError
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from tst.chat import eight_bit
from tst.chat.interface import Message
from tst.chat.shared_start import (
    ATTENTION,
    Rows,
    Start,
    Steer,
    WholePrompts,
    can_share_start,
    common_length,
    read_start,
)
from tst.chat.sources import announce_download, describe_version, open_pretrained
from tst.errors import TstError
from tst.training.devices import choose_device

# Rows times their own tokens, in float32. The default model then keeps 0.4 MB for each token.
_TOKENS_PER_BATCH = 1400
_STARTS_KEPT = 4
_STOCK_ROWS = 4
# Only whole words and endings such as `'t` are steered, so that no word is misspelt.
_NEW_WORD = re.compile(r"[ '][^\W\d]")


class LocalChat:
    """A `Chat` whose weights are loaded when they are first needed."""

    def __init__(self, model: str) -> None:
        self.model, self.device = model, choose_device()
        self.in_eight_bits = self.device.type == "cpu" and eight_bit.is_worthwhile()
        self._starts: dict[str, Start] = {}

    @cached_property
    def identity(self) -> list[str]:
        # Fetched first, since the version is read from the cache.
        open_pretrained(AutoConfig, self.model)
        return [self.model, describe_version(self.model)]

    @cached_property
    def tokenizer(self) -> Any:
        tokenizer = open_pretrained(AutoTokenizer, self.model)
        if not tokenizer.chat_template:
            raise TstError(f"{self.model} has no chat template. Name an instruction-tuned model.")
        return tokenizer

    @cached_property
    def network(self) -> Any:
        config = open_pretrained(AutoConfig, self.model)
        announce_download(self.model)
        network = open_pretrained(
            AutoModelForCausalLM,
            self.model,
            dtype="auto",
            use_safetensors=True,
            # Or, on a GPU, transformers would fetch compiled code from the hub, and fail offline.
            use_kernels=False,
            attn_implementation=ATTENTION if can_share_start(config) else None,
        )
        if self.in_eight_bits and can_share_start(config):
            eight_bit.to_eight_bits(network)
        # Given a slice of the positions, torch would copy the output layer once for every row.
        network.get_output_embeddings().register_forward_pre_hook(lambda _, x: x[0].contiguous())
        return network.to(self.device).eval().requires_grad_(False)

    def reply(
        self,
        start: Sequence[Message],
        questions: Sequence[str],
        opening: str = "",
        boldness: float = 0.0,
        lead: str = "",
    ) -> list[str]:
        given = f"{opening} {lead}".strip() if lead else opening
        prompts = [self.prompt(start, question, given) for question in questions]
        limits = [self.limit(question) for question in questions]
        replies = [""] * len(prompts)
        for batch, rows in self._batches(start, prompts, limits):
            steer = self._against_copying([questions[i] for i in batch], boldness)
            written = rows.write([limits[i] for i in batch], self._ends, steer)
            for place, ids in zip(batch, written, strict=True):
                text = self.tokenizer.decode(ids or [], skip_special_tokens=True)
                for typed in set(self._control_tokens.findall(questions[place])):
                    text = text.replace(self._as_plain_text(typed), typed)
                replies[place] = (text and lead + text).strip()
        return replies

    def choose(
        self, start: Sequence[Message], questions: Sequence[str], answers: Sequence[str]
    ) -> list[list[float]]:
        firsts = [self.tokenizer.encode(one, add_special_tokens=False)[0] for one in answers]
        prompts = [self.prompt(start, question) for question in questions]
        chances = torch.full((len(prompts), len(answers)), 1 / len(answers))
        for batch, rows in self._batches(start, prompts, [1] * len(prompts)):
            chances[batch] = rows.next_logits()[:, firsts].softmax(-1).cpu()
        return list(chances.tolist())

    def prompt(self, start: Sequence[Message], question: str, opening: str = "") -> list[int]:
        """Return the tokens of the whole conversation, with the reply's `opening`."""
        turns = [*start, {"role": "user", "content": question}]
        turns = [turn | {"content": self._as_plain_text(turn["content"])} for turn in turns]
        text = self._lay_out(turns) + self._as_plain_text(opening)
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def limit(self, question: str) -> int:
        """Return the most tokens that a reply may have."""
        return 12 + int(1.5 * len(self.tokenizer.tokenize(self._as_plain_text(question))))

    def _lay_out(self, turns: list[Message]) -> str:
        """Some templates refuse a system message, and some drop it. It then opens the next one."""
        options = {"add_generation_prompt": True, "enable_thinking": False, "tokenize": False}
        system = turns[0]["content"].strip() if turns[0]["role"] == "system" else None
        try:
            text: str = self.tokenizer.apply_chat_template(turns, **options)
            if system is None or system in text:
                return text
        except TemplateError as error:
            if system is None:
                raise TstError(f"The chat template of {self.model} fails: {error}") from error
        first = turns[1] | {"content": f"{system}\n\n{turns[1]['content']}"}
        return self._lay_out([first, *turns[2:]])

    def _against_copying(self, questions: list[str], boldness: float) -> Steer:
        """Where the model is sure, it still copies. Where it wavers, it now changes the word."""
        following: list[dict[int, set[int]]] = [{} for _ in questions]
        for row, question in enumerate(questions if boldness else ()):
            for token, after in pairwise(self.tokenizer.encode(question, add_special_tokens=False)):
                if _NEW_WORD.match(
                    self.tokenizer.decode([token, after]), len(self.tokenizer.decode([token]))
                ):
                    following[row].setdefault(token, set()).add(after)

        def steer(row: int, written: list[int], logits: torch.Tensor) -> None:
            if written and (copies := following[row].get(written[-1])):
                logits[list(copies)] -= boldness

        return steer

    @cached_property
    def _ends(self) -> set[int]:
        given = self.network.generation_config.eos_token_id
        ends = [self.tokenizer.eos_token_id, *(given if isinstance(given, list) else [given])]
        return {token for token in ends if token is not None}

    def _as_plain_text(self, content: str) -> str:
        """A user's `<|im_end|>` must not end the turn."""
        return self._control_tokens.sub(lambda found: " ".join(found[0]), content)

    @cached_property
    def _control_tokens(self) -> re.Pattern[str]:
        added = [token.content for token in self.tokenizer.added_tokens_decoder.values()]
        return re.compile("|".join([*(re.escape(one) for one in added if one.strip()), "(?!)"]))

    def _batches(
        self, start: Sequence[Message], prompts: list[list[int]], limits: list[int]
    ) -> Iterator[tuple[list[int], Rows | WholePrompts]]:
        """Yield prompts of similar length. One that the model has no room for is left out."""
        if not prompts:
            return
        room = getattr(self.network.config, "max_position_embeddings", float("inf"))
        places = [i for i, prompt in enumerate(prompts) if len(prompt) + limits[i] <= room]
        if not places and len(self.prompt(start, "")) + self.limit("") > room:
            raise TstError(f"{self.model} reads only {room:,} tokens, too few for the examples.")
        places.sort(key=lambda place: len(prompts[place]))
        if not can_share_start(self.network.config):
            for first in range(0, len(places), _STOCK_ROWS):
                batch = places[first : first + _STOCK_ROWS]
                yield batch, WholePrompts(self.network, [prompts[i] for i in batch])
        elif places:
            # Each row keeps a token of its own, whose logits begin its reply.
            length = common_length([prompts[i][:-1] for i in places])
            shared = self._read(start, prompts[places[0]][:length])
            most = _TOKENS_PER_BATCH * torch.float32.itemsize // self.network.dtype.itemsize
            while places:
                # Prompts that are nearly alike have few tokens of their own, but long replies.
                own = [max(len(prompts[i]) - length, limits[i] // 2) for i in places]
                sizes = [rows * size for rows, size in enumerate(own, start=1)]
                count = max(1, sum(size <= most for size in sizes))
                batch, places = places[:count], places[count:]
                yield batch, Rows(self.network, shared, [prompts[i][length:] for i in batch])

    def _read(self, start: Sequence[Message], ids: list[int]) -> Start:
        name = repr(start)
        self._starts[name] = read_start(self.network, ids, self._starts.pop(name, Start()))
        self._starts = dict(list(self._starts.items())[-_STARTS_KEPT:])
        return self._starts[name]
