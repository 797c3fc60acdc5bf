"""Judges fluency by a language model's loss, reading the beginnings that texts share once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import torch
from transformers import AutoModelForCausalLM

from tst.errors import TstError
from tst.evaluation.forms import natural_form
from tst.evaluation.neural_judges import JudgeModel
from tst.evaluation.rewrites import Statistics
from tst.training.pretrained import for_inference, load_network, load_tokenizer

# The node of a prefix tree that holds the start token.
ROOT = 0
_NODES_PER_TREE = 160


class FluencyJudge(JudgeModel):
    """Judges fluency by how well a causal language model predicts a text."""

    def statistics(self, texts: Sequence[str]) -> Statistics:
        """Return each text's total loss and number of tokens, as (sentence, 2)."""
        return self.verdicts([natural_form(text) for text in texts], self._measure)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        network = for_inference(load_network(AutoModelForCausalLM, self.model))
        return network, load_judging_tokenizer(self.model)

    def _measure(self, forms: list[str]) -> list[tuple[float, int]]:
        return measure_losses(*self._loaded, forms)


def load_judging_tokenizer(model: str) -> Any:
    """Return the tokenizer of `model`, refusing one that has no start token."""
    tokenizer = load_tokenizer(model)
    if tokenizer.bos_token_id is None:
        raise TstError(f"{model} has no start token, so it cannot judge a first word.")
    return tokenizer


@torch.no_grad()
def measure_losses(network: Any, tokenizer: Any, forms: list[str]) -> list[tuple[float, int]]:
    """Return the total loss and the number of tokens of each text in `forms`, with no cache."""
    # A text longer than the model's context is read in windows, each from the start token.
    size = network.config.max_position_embeddings
    rows = tokenizer(forms, add_special_tokens=False, split_special_tokens=True)["input_ids"]
    owners, windows = [], []
    for owner, ids in enumerate(rows):
        for start in range(0, len(ids), size):
            owners.append(owner)
            windows.append(ids[start : start + size])
    totals = [0.0] * len(forms)
    # Older architectures take no mask of ours, so they read one text at a time.
    max_nodes = _NODES_PER_TREE if network.is_backend_compatible() else 0
    for tree in grow_trees(windows, tokenizer.bos_token_id, max_nodes):
        losses = _node_losses(network, tree)
        for window, path in tree.paths.items():
            totals[owners[window]] += sum(losses[node] for node in path)
    return list(zip(totals, map(len, rows), strict=True))


@dataclass
class PrefixTree:
    """Rows of tokens, with the beginnings that they share held once.

    A node stands for one token after one prefix. Parents come before their children.
    """

    tokens: list[int]
    parents: list[int] = field(default_factory=lambda: [ROOT])
    # Each row's number, and its nodes after the root.
    paths: dict[int, list[int]] = field(default_factory=dict)
    _children: dict[tuple[int, int], int] = field(default_factory=dict)

    def add(self, number: int, row: Sequence[int]) -> None:
        """Add a row of tokens, and record its nodes in `paths` under `number`."""
        node, self.paths[number] = ROOT, []
        for token in row:
            if (node, token) not in self._children:
                self._children[node, token] = len(self.tokens)
                self.tokens.append(token)
                self.parents.append(node)
            node = self._children[node, token]
            self.paths[number].append(node)

    def ancestry(self) -> torch.Tensor:
        """Return a (node, node) mask that is true for a node itself and for those above it."""
        sees = torch.eye(len(self.tokens), dtype=torch.bool)
        for node, parent in enumerate(self.parents):
            sees[node] |= sees[parent].clone()
        return sees


def grow_trees(rows: Sequence[Sequence[int]], start: int, max_nodes: int) -> Iterator[PrefixTree]:
    """Yield trees from the token `start` that hold every row once, beside its nearest.

    A row of over `max_nodes` gets a tree to itself.
    """
    tree = PrefixTree([start])
    for number in sorted(range(len(rows)), key=lambda i: list(rows[i])):
        if tree.paths and len(tree.tokens) + len(rows[number]) > max_nodes:
            yield tree
            tree = PrefixTree([start])
        tree.add(number, rows[number])
    if tree.paths:
        yield tree


def _node_losses(network: Any, tree: PrefixTree) -> list[float]:
    tokens = torch.tensor(tree.tokens, device=network.device)
    # A leaf is predicted, but never read.
    read, rows = torch.tensor(tree.parents, device=network.device).unique(return_inverse=True)
    layout = {}
    if len(tree.paths) > 1:
        sees = tree.ancestry().to(network.device)[read][:, read]
        layout["attention_mask"] = torch.where(sees, 0.0, -torch.inf)[None, None]
        layout["position_ids"] = sees.sum(1)[None] - 1
    logits = network(input_ids=tokens[read][None], use_cache=False, **layout).logits[0]
    losses: list[float] = (logits.logsumexp(-1)[rows] - logits[rows, tokens]).tolist()
    return losses
