from copy import deepcopy

import pytest
import torch
from torch import nn

from tst.training import eight_bit


@pytest.fixture(params=["avx512_vnni", "avx2"])
def layers(request, monkeypatch):
    # For VNNI, torch's slow loop gives the same integers on any processor.
    if request.param == "avx2" and not eight_bit.integer_instructions():
        pytest.skip("needs AVX2")
    monkeypatch.setattr(eight_bit, "integer_instructions", lambda: request.param)
    torch.manual_seed(0)
    exact = nn.Linear(256, 300).requires_grad_(False)
    rounded = deepcopy(exact)
    eight_bit.use_eight_bits(rounded)
    return exact, rounded


def test_every_row_is_close_whatever_its_size_and_its_neighbours(layers):
    exact, rounded = layers
    rows = torch.randn(3, 5, 256) * torch.tensor([1e-2, 1, 1e4]).view(3, 1, 1)
    errors = (rounded(rows) - exact(rows)).norm(dim=-1) / (exact(rows) - exact.bias).norm(dim=-1)
    assert 0.001 < errors.min() <= errors.max() < 0.02
    assert torch.equal(rounded(rows)[0, 0], rounded(rows[:1, :1])[0, 0])


def test_zeros_give_the_bias(layers):
    exact, rounded = layers
    assert torch.equal(rounded(torch.zeros(1, 256))[0], exact.bias)


def test_the_largest_products_do_not_overflow(layers):
    exact, _ = layers
    exact.weight.fill_(1)
    eight_bit.use_eight_bits(exact)
    torch.testing.assert_close(exact(torch.ones(1, 256))[0], 256 + exact.bias)
