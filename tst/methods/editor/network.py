"""Defines the editor's networks: the tagger places holes in a sentence, the infiller fills them.

The method is this project's own, and docs/editor.md describes it. The tagger starts as a copy of
the Delete Transformer. One pass thus both checks a rewrite's style and shows how to go on with it.
"""

from collections.abc import Sequence
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import nn
from transformers import AutoModel, AutoModelForSequenceClassification

from tst.attributes.classifier import StyleClassifier
from tst.errors import TstError
from tst.methods.editor.spans import MAX_SPANS, Context
from tst.storage.files import read_json, write_json
from tst.text.tokens import Words
from tst.training.batches import batches_by_length, pad
from tst.training.devices import choose_device, exact_logits
from tst.training.pretrained import for_inference, load_network, load_tokenizer, save_pretrained

# The tagger's two kinds of output for each piece.
_REMOVE, _INSERT = 0, 1
# Most places stay as they are.
_FIRST_LOG_ODDS = -3.0


class Reading(NamedTuple):
    """What the infiller's encoder makes of a batch of contexts."""

    states: torch.Tensor  # (context, piece, width)
    is_piece: torch.Tensor  # (context, piece)

    def take(self, rows: torch.Tensor) -> "Reading":
        """Return the reading of the contexts numbered in `rows`, which may repeat."""
        return Reading(self.states[rows], self.is_piece[rows])


class Infiller(nn.Module):
    """A pretrained T5 that fills a sentence's holes in a given style.

    It reads word pieces, and writes whole words of the corpus. The decoder's ids are its words,
    then a sentinel for each hole and one after the last. It starts from the first sentinel, and
    predicts a word, or `close` for whichever sentinel comes next.
    """

    def __init__(self, t5: Any, tokenizer: Any, words: list[str], styles: list[str]) -> None:
        super().__init__()
        self.t5, self.tokenizer, self.words, self.styles = t5, tokenizer, words, styles
        names = [f"<extra_id_{number}>" for number in range(MAX_SPANS + 1)]
        self._sentinels = tokenizer.convert_tokens_to_ids(names)
        if t5.config.model_type != "t5" or tokenizer.unk_token_id in self._sentinels:
            raise TstError(f"The editor needs a T5 with sentinels, and {t5.name_or_path} is none.")
        self.pieces_of = cache(self._split)
        self.ids = {word: number for number, word in enumerate(words)}
        self.close = len(words)

        table = t5.get_input_embeddings().weight.detach()
        rows = [*map(self.pieces_of, words), *([i] for i in self._sentinels)]
        self.pretrained: torch.Tensor
        self.register_buffer("pretrained", torch.stack([table[r].mean(0) for r in rows]), False)
        # T5's embeddings are so large that Adam's steps would not move them.
        self._scale, width = table.std().item(), table.shape[1]
        self.added = nn.ParameterDict(
            {
                "words": torch.zeros(len(rows), width),
                "bias": torch.zeros(len(words) + 1),
                "styles": 0.1 * torch.randn(len(styles), width),
            }
        )
        self.to(choose_device())

    @classmethod
    def from_pretrained(
        cls, model: str | Path, words: list[str], styles: list[str], dropout: float | None = None
    ) -> "Infiller":
        """Return an infiller that starts from the T5 `model`, and can write `words`."""
        return cls(load_network(AutoModel, model, dropout), load_tokenizer(model), words, styles)

    @classmethod
    def load(cls, folder: Path, styles: list[str]) -> "Infiller":
        """Return the infiller saved in `folder`, ready for inference."""
        infiller = cls.from_pretrained(folder, read_json(folder / "words.json"), styles)
        infiller.added.load_state_dict(load_file(folder / "added.safetensors"))
        return for_inference(infiller)

    def thin_decoder(self, layers: int) -> None:
        """Cut the decoder down to at most `layers` evenly spaced layers.

        Fills are short, and the encoder does most of the work.
        """
        blocks, config = self.t5.decoder.block, self.t5.config
        kept = torch.linspace(0, len(blocks) - 1, min(layers, len(blocks))).long().tolist()
        self.t5.decoder.block = nn.ModuleList(blocks[number] for number in kept)
        config.num_decoder_layers = self.t5.decoder.config.num_layers = len(kept)
        for number, block in enumerate(self.t5.decoder.block):
            for part in block.modules():
                if hasattr(part, "layer_idx"):
                    part.layer_idx = number

    def save(self, folder: Path) -> None:
        """Write the T5, its tokeniser, the words and the added weights into `folder`."""
        save_pretrained(folder, self.t5, self.tokenizer)
        write_json(folder / "words.json", self.words)
        added = {name: weight.detach().cpu() for name, weight in self.added.items()}
        save_file(added, folder / "added.safetensors")

    @property
    def device(self) -> torch.device:
        return self.pretrained.device

    def encode(self, context: Context) -> list[int]:
        """Return the ids of the context's pieces, with a sentinel for each hole."""
        ends = [*self._sentinels[: len(context.spans)], self.tokenizer.eos_token_id]
        ids: list[int] = []
        for run, end in zip(context.runs, ends, strict=True):
            ids += [piece for word in run for piece in self.pieces_of(word)] + [end]
        return ids

    def read(self, rows: Sequence[list[int]]) -> Reading:
        """Return the encoder's states for contexts that `encode` has turned into ids."""
        ids = pad(rows, -1, self.device)
        output = self.t5.encoder(input_ids=ids.clamp(min=0), attention_mask=ids >= 0)
        return Reading(output.last_hidden_state, ids >= 0)

    def vectors(self) -> torch.Tensor:
        """Return the vectors (decoder id, width) that the decoder both reads and predicts."""
        vectors: torch.Tensor = self.pretrained + self._scale * self.added["words"]
        return vectors

    def write(
        self,
        vectors: torch.Tensor,
        styles: torch.Tensor,
        reading: Reading,
        cache: Any = None,
    ) -> torch.Tensor:
        """Return the decoder's states, for inputs (row, position, width) and a style per row."""
        style_vectors = self._scale * nn.functional.embedding(styles, self.added["styles"])
        states: torch.Tensor = self.t5.decoder(
            inputs_embeds=vectors + style_vectors.unsqueeze(1),
            encoder_hidden_states=reading.states,
            encoder_attention_mask=reading.is_piece,
            cache=cache,
            use_cache=cache is not None,
        ).last_hidden_state
        return states

    def predict(self, states: torch.Tensor, vectors: torch.Tensor) -> torch.Tensor:
        """Return log-probabilities (row, word or close) for the decoder's states (row, width)."""
        logits = exact_logits(states * states.shape[-1] ** -0.5, vectors)
        closing = logits[:, self.close :].logsumexp(1, keepdim=True)
        logits = torch.cat([logits[:, : self.close], closing], 1) + self.added["bias"]
        return torch.log_softmax(logits, 1)

    def _split(self, word: str) -> list[int]:
        """Punctuation and clitics follow their word with no space, as in what T5 has read."""
        pieces = self.tokenizer.tokenize(word, split_special_tokens=True)
        if pieces[:1] == ["▁"] and (not word[0].isalnum() or word == "n't"):
            pieces = pieces[1:]
        return self.tokenizer.convert_tokens_to_ids(pieces) or [self.tokenizer.unk_token_id]


class Encoded(NamedTuple):
    """A sentence as the tagger reads it."""

    ids: list[int]
    # For each place, twice the piece that speaks for it plus its kind; -1 where none does.
    outputs: list[int]


class Tags(NamedTuple):
    """The tagger's verdict on one sentence."""

    # Log-odds that each place needs an edit, and of the target style against the rest.
    places: list[float]
    style: float


class Tagger(nn.Module):
    """Tells where a sentence must be edited to have a style, and which style it has."""

    def __init__(self, network: Any, classifier: StyleClassifier) -> None:
        super().__init__()
        self.network, self.classifier = network, classifier
        self.head = nn.Linear(network.config.hidden_size, 2 * len(classifier.styles))
        nn.init.constant_(self.head.bias, _FIRST_LOG_ODDS)
        self.to(choose_device())

    @classmethod
    def from_pretrained(
        cls, folder: Path, classifier: StyleClassifier, dropout: float | None = None
    ) -> "Tagger":
        """Return a tagger that starts from the network in `folder`, with a new head for places."""
        return cls(load_network(AutoModelForSequenceClassification, folder, dropout), classifier)

    @classmethod
    def load(cls, folder: Path, classifier: StyleClassifier) -> "Tagger":
        """Return the tagger saved in `folder`, ready for inference."""
        tagger = cls.from_pretrained(folder, classifier)
        tagger.head.load_state_dict(load_file(folder / "head.safetensors"))
        return for_inference(tagger)

    def frozen(self) -> "Tagger":
        """Return a fast copy for inference, while this one goes on learning."""
        copy = Tagger(deepcopy(self.network), self.classifier)
        copy.load_state_dict(self.state_dict())
        return for_inference(copy)

    def save(self, folder: Path) -> None:
        """Write the network and the head into `folder`. The tokeniser is the classifier's."""
        save_pretrained(folder, self.network)
        head = {name: weight.cpu() for name, weight in self.head.state_dict().items()}
        save_file(head, folder / "head.safetensors")

    def encode(self, sentences: Sequence[Words]) -> list[Encoded]:
        """Return each sentence's piece ids, and the output that speaks for each of its places.

        A word's first piece speaks for it and for the gap before it.
        """
        encoded = []
        for words, (ids, owners) in zip(sentences, self.classifier.encode(sentences), strict=True):
            outputs = [-1] * (2 * len(words)) + [2 * (len(ids) - 1) + _INSERT]
            for piece, word in reversed(list(enumerate(owners))):
                if word is not None and words:
                    outputs[2 * word : 2 * word + 2] = 2 * piece + _INSERT, 2 * piece + _REMOVE
            encoded.append(Encoded(ids, outputs))
        return encoded

    def forward(
        self, batch: Sequence[Encoded], targets: Sequence[int]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Return an edit's log-odds (sentence, place), and style logits (sentence, style).

        `targets` holds a style for each sentence. The log-odds are -inf where no piece speaks.
        """
        device = self.head.weight.device
        ids = pad([one.ids for one in batch], -1, device)
        output = self.network(
            input_ids=ids.clamp(min=0), attention_mask=ids >= 0, output_hidden_states=True
        )
        # (sentence, piece, style, kind)
        by_style = self.head(output.hidden_states[-1]).float().unflatten(-1, (-1, 2))
        chosen = by_style[torch.arange(len(batch)), :, list(targets)].flatten(1)
        outputs = pad([one.outputs for one in batch], -1, device)
        log_odds = chosen.gather(1, outputs.clamp(min=0)).masked_fill(outputs < 0, -torch.inf)
        return log_odds, output.logits.float()

    @torch.no_grad()
    def tag(self, sentences: Sequence[Words], target: int) -> list[Tags]:
        """Return each sentence's tags for the style numbered `target`."""
        encoded, found = self.encode(sentences), {}
        for batch in batches_by_length([len(one.ids) for one in encoded], max_tokens=2048):
            places, logits = self([encoded[i] for i in batch], [target] * len(batch))
            others = logits.index_fill(1, torch.tensor(target, device=logits.device), -torch.inf)
            styles = logits[:, target] - others.logsumexp(1)
            for i, row, style in zip(batch, places.tolist(), styles.tolist(), strict=True):
                found[i] = Tags(row[: len(encoded[i].outputs)], style)
        return [found[i] for i in range(len(sentences))]
