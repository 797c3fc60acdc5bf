import pytest
import torch

from tst.methods.gst.beam_search import EXTRA_TOKENS, search
from tst.methods.gst.network import PieceGenerator

CORPUS_PIECES = {10, 11, 12, 13}


@pytest.fixture(scope="module")
def generator(language_model):
    torch.manual_seed(1)
    network = PieceGenerator.from_pretrained(language_model, ["a"]).eval()
    with torch.no_grad():
        # Sharper than at initialisation, so that beams differ in length and never tie.
        for weight in network.parameters():
            weight.normal_(std=0.3)
    return network


@torch.no_grad()
def plain_search(generator, prompt, width):
    """One prompt and one beam at a time, with no cache."""
    end = generator.vocabulary.end
    pieces = sorted(CORPUS_PIECES | {i for i in prompt if i < generator.vocabulary.piece_count})
    layer, limit = generator.output_layer(torch.tensor(pieces)), len(prompt) + EXTRA_TOKENS
    beams = [(0.0, [])]
    for step in range(limit + 1):
        grown = [beam for beam in beams if end in beam[1]]
        for score, ids in (beam for beam in beams if end not in beam[1]):
            following = (generator(torch.tensor([prompt + ids]))[0][0, -1] @ layer.T).log_softmax(0)
            grown += [
                (score + gain, [*ids, piece])
                for piece, gain in zip([*pieces, end], following.tolist(), strict=True)
                if (step > 0 if piece == end else step < limit)
            ]
        beams = sorted(grown, reverse=True)[:width]
    return [(ids[:-1], pytest.approx(score, abs=1e-3)) for score, ids in beams]


@pytest.mark.parametrize("width", [1, 5, 9])
def test_batched_search_equals_a_plain_one(generator, width):
    start = generator.vocabulary.start
    prompts = [[10, 11, start], [40, 12, start], [13, start], [50, 51, start], [start, 9, 9, start]]
    found = search(generator, prompts, CORPUS_PIECES, width)
    assert found == [plain_search(generator, prompt, width) for prompt in prompts]


def test_a_piece_outside_the_corpus_is_open_only_to_its_own_prompt(generator):
    own, other = search(generator, [[40, 10], [11, 10]], {10, 11}, width=30)
    assert {piece for beam in own for piece in beam.ids} == {10, 11, 40}
    assert {piece for beam in other for piece in beam.ids} == {10, 11}


def test_gpt2_decodes_with_a_cache(gpt2):
    # Without one the results are the same, only several times slower.
    _, cache = PieceGenerator.from_pretrained(gpt2, ["a"])(torch.tensor([[10, 11]]), None, True)
    assert cache.get_seq_length() == 2
