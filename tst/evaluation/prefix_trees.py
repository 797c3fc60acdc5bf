"""Texts as trees of their tokens, so that a language model reads a shared beginning once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import torch

ROOT = 0


@dataclass
class PrefixTree:
    """A node stands for one token after one prefix. Parents come before their children."""

    tokens: list[int]
    parents: list[int] = field(default_factory=lambda: [ROOT])
    # Each row's number, and its nodes after the root.
    paths: dict[int, list[int]] = field(default_factory=dict)
    _children: dict[tuple[int, int], int] = field(default_factory=dict)

    def add(self, number: int, row: Sequence[int]) -> None:
        node, self.paths[number] = ROOT, []
        for token in row:
            if (node, token) not in self._children:
                self._children[node, token] = len(self.tokens)
                self.tokens.append(token)
                self.parents.append(node)
            node = self._children[node, token]
            self.paths[number].append(node)

    def ancestry(self) -> torch.Tensor:
        """(node, node): true for a node itself and for those above it."""
        sees = torch.eye(len(self.tokens), dtype=torch.bool)
        for node, parent in enumerate(self.parents):
            sees[node] |= sees[parent].clone()
        return sees


def grow_trees(rows: Sequence[Sequence[int]], start: int, max_nodes: int) -> Iterator[PrefixTree]:
    """Every row once, beside its nearest. A row of over `max_nodes` gets a tree to itself."""
    tree = PrefixTree([start])
    for number in sorted(range(len(rows)), key=lambda i: list(rows[i])):
        if tree.paths and len(tree.tokens) + len(rows[number]) > max_nodes:
            yield tree
            tree = PrefixTree([start])
        tree.add(number, rows[number])
    if tree.paths:
        yield tree
