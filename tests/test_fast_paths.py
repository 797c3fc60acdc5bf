"""Each faster path against the plain computation."""

import os
import subprocess
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

from tests import toy
from tst.evaluation.perplexity import grow_trees, measure_losses
from tst.training.devices import exact_logits
from tst.training.pretrained import for_inference


@given(st.lists(st.lists(st.integers(1, 3), max_size=6)), st.integers(0, 20))
def test_trees_hold_every_row_once_and_no_prefix_twice(rows, max_nodes):
    found = []
    for tree in grow_trees(rows, 0, max_nodes):
        prefixes = {tuple(rows[i][:n]) for i in tree.paths for n in range(len(rows[i]) + 1)}
        assert len(tree.tokens) == len(prefixes)
        assert len(tree.tokens) <= max_nodes or len(tree.paths) == 1
        for number, path in tree.paths.items():
            found.append((number, [tree.tokens[node] for node in path]))
            assert tree.ancestry()[[0, *path][-1]].nonzero().flatten().tolist() == [0, *path]
    assert sorted(found) == list(enumerate(rows))


def test_losses_read_from_trees_equal_those_of_single_texts(language_model):
    network = AutoModelForCausalLM.from_pretrained(language_model)
    tokenizer = AutoTokenizer.from_pretrained(language_model)
    tokenizer.bos_token = tokenizer.convert_ids_to_tokens(0)
    texts = [*toy.LINES[::3], "the soup", "the soup", "the"]
    expected = []
    for text in texts:
        ids = torch.tensor([[0, *tokenizer.encode(text)]])
        logits = network(ids).logits[0, :-1]
        expected.append(
            torch.nn.functional.cross_entropy(logits, ids[0, 1:], reduction="sum").item()
        )
    found = [loss for loss, _ in measure_losses(network, tokenizer, texts)]
    assert found == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("model", ["bert", "gpt2"])
def test_a_packed_network_gives_the_same_states_and_can_be_saved(request, model, tmp_path):
    network = AutoModel.from_pretrained(request.getfixturevalue(model))
    ids = torch.arange(5, 29).view(2, 12)
    expected = network(ids).last_hidden_state
    packed = for_inference(network)
    torch.testing.assert_close(packed(ids.to(packed.device)).last_hidden_state.cpu(), expected)
    packed.save_pretrained(tmp_path)
    assert AutoModel.from_pretrained(tmp_path)(ids).last_hidden_state.equal(expected)


_MANY_SHAPES = """
import psutil, torch
from tst.training.hardware import limit_kernel_caches
from tst.training.pretrained import for_inference

limit_kernel_caches()
layer, held = for_inference(torch.nn.Linear(64, 64)), []
for rows in range(1000, 0, -1):
    layer(torch.ones(rows, 64, device=layer.weight.device))
    held.append(psutil.Process().memory_info().rss)
print(held[-1] - held[100])
"""


def test_a_packed_network_does_not_grow_with_every_size_of_batch():
    # A new process, since the caches are sized when first used. Left alone, they take 460 MB.
    environment = {name: value for name, value in os.environ.items() if "CAPACITY" not in name}
    growth = subprocess.check_output([sys.executable, "-c", _MANY_SHAPES], env=environment)
    assert int(growth) < 100e6


def test_logits_keep_small_differences_under_mixed_precision():
    with torch.autocast("cpu", torch.bfloat16):
        logits = exact_logits(torch.ones(1, 1).bfloat16(), torch.tensor([[-100.0], [-100.125]]))
    assert logits.tolist() == [[-100.0, -100.125]]
