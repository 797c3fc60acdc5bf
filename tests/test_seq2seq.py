import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from tests import toy
from tst.methods.seq2seq.decoding import spell_out
from tst.methods.seq2seq.layers import Decoder, Memory
from tst.methods.seq2seq.network import END, Batch, Vocabulary
from tst.methods.seq2seq.settings import FromScratch
from tst.methods.words import rewrite_in_parts

VOCABULARY = Vocabulary(["the", "was", "good", "bad", "."])


def stock_twin(layer):
    """PyTorch's own decoder layer, with the same weights."""
    stock = nn.TransformerDecoderLayer(32, 2, 64, dropout=0.0, batch_first=True, norm_first=True)
    pairs = [(layer.attention, stock.self_attn), (layer.memory_attention, stock.multihead_attn)]
    for ours, theirs in pairs:
        theirs.in_proj_weight.data = torch.cat([ours.query.weight, ours.key_value.weight])
        theirs.in_proj_bias.data = torch.cat([ours.query.bias, ours.key_value.bias])
        theirs.out_proj.load_state_dict(ours.out.state_dict())
    stock.linear1, stock.linear2 = layer.feed_forward[1], layer.feed_forward[3]
    return stock


@pytest.mark.parametrize("memory_length", [1, 4])
def test_the_decoder_equals_pytorchs_with_and_without_its_cache(memory_length):
    torch.manual_seed(0)
    decoder = Decoder(FromScratch(**toy.from_scratch(layers=2)))
    vectors, states = torch.randn(3, 5, 32), torch.randn(3, memory_length, 32)
    mask = torch.arange(memory_length) < torch.tensor([[1], [4], [2]])
    expected, future = vectors, nn.Transformer.generate_square_subsequent_mask(5)
    for layer in decoder.layers:
        expected = stock_twin(layer)(expected, states, future, memory_key_padding_mask=~mask)
    expected = decoder.norm(expected)

    memory = Memory(states, mask)
    torch.testing.assert_close(decoder(vectors, decoder.begin(memory)), expected)
    cache = decoder.begin(memory)
    stepped = torch.cat([decoder(vectors[:, [i]], cache) for i in range(5)], dim=1)
    torch.testing.assert_close(stepped, expected)


def test_word_drop_keeps_the_order_and_the_end_token():
    torch.manual_seed(0)
    batch = Batch.of([list(range(2, 12))] * 500 + [[5]], torch.device("cpu")).drop_words(0.3)
    rows = [ids[mask].tolist() for ids, mask in zip(*batch, strict=True)]
    assert all(row[-1] == END and row[:-1] == sorted(set(row) - {END}) for row in rows)
    assert sum(len(row) - 1 for row in rows) == pytest.approx(3500, abs=100)


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("the zoë was bad .", "the ? was good .", "the zoë was good ."),
        ("the zoë was bad .", "the the was good .", "the zoë was good ."),
        ("the zoë was bad .", "the was good .", "the zoë was good ."),
        ("the zoë was bad .", "the ? was ? .", "the zoë was bad ."),
        ("al was bad . bo", "? was good . ?", "al was good . bo"),
    ],
)
def test_an_unknown_word_comes_out_as_itself(source, output, expected):
    spelled = spell_out(VOCABULARY.encode(output.split()), source.split(), VOCABULARY)
    assert spelled == expected.split()


SENTENCES = st.lists(st.sampled_from(["the", "bad", ".", "x", "y", "z"]), max_size=9)


@given(SENTENCES, SENTENCES)
def test_whatever_the_output_unknown_words_come_out_once_and_in_order(source, output):
    spelled = spell_out(VOCABULARY.encode(output), source, VOCABULARY)
    assert [w for w in spelled if w in "xyz"] == [w for w in source if w in "xyz"]


@given(st.lists(SENTENCES, max_size=4))
def test_rewriting_in_parts_loses_no_word(sentences):
    def shout(parts):
        assert all(0 < len(part) <= 2 for part in parts)
        return [[word.upper() for word in part] for part in parts]

    rewrites = rewrite_in_parts(sentences, lambda words: 0 < len(words) <= 2, shout)
    assert rewrites == [[word.upper() for word in words] for words in sentences]


@pytest.mark.parametrize(
    ("decay", "factors"),
    [("linear", [0.05, 1, 0.25]), ("inverse-sqrt", [0.05, 1, 0.497]), ("none", [0.05, 1, 1])],
)
def test_rates(decay, factors):
    settings = FromScratch(**toy.from_scratch(steps=100, warmup=0.2, rate_decay=decay))
    assert [settings.rate_factor(step) for step in (0, 19, 80)] == pytest.approx(factors, abs=1e-3)
