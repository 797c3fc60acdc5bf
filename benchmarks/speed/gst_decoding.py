"""B-GST's beam search, beside transformers' `generate` and CTranslate2, on the same weights."""

from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import Any

import torch
from torch import nn

from benchmarks.speed.profiling import percent_multiplying
from benchmarks.speed.race import Scores, Track, Work, race, tabulate
from tst.attributes.deletion import read_deletions
from tst.corpus.splits import sample_each_style
from tst.methods.gst.beam_search import EXTRA_TOKENS, search
from tst.methods.gst.network import PieceGenerator
from tst.methods.interface import TRAINED
from tst.storage.files import read_json
from tst.storage.model_folder import read_model
from tst.training.batches import batches_by_length

Rows = list[list[int]]
_BEAMS, _PER_STYLE, _LENGTHS = 5, 1000, 3
_PROMPTS_PER_LENGTH = 24


def measure(track: Track) -> Scores:
    rivals = {
        "ours": partial(_ours, track),
        "generate": partial(_stock, track),
        "CTranslate2": partial(_ctranslate2, track, False),
        "CTranslate2 with our vocabulary": partial(_ctranslate2, track, True),
    }
    finishes = race(rivals, track.turns)
    scores, ours = tabulate(finishes), finishes["ours"].result
    for name, finish in finishes.items():
        scores[name]["sentences_per_second"] = len(ours) / scores[name]["seconds"]
        scores[name]["percent_same"] = 100 * fmean(map(list.__eq__, finish.result, ours))
    scores["ours"]["percent_multiplying"] = percent_multiplying(_ours(track))
    return scores


def _load(track: Track) -> tuple[PieceGenerator, Rows, set[int]]:
    """The generator, dev prompts of a few typical lengths, and the pieces that it may write."""
    folder = track.artefact("b-gst") / TRAINED
    styles = read_model(folder).styles
    generator = PieceGenerator.load(folder, styles)
    vocabulary, dev = generator.vocabulary, read_deletions(track.artefact("contents") / "dev.json")
    every = [
        vocabulary.blind_prompt(styles[styles.index(style) - 1], one.content)
        for style, group in sample_each_style(dev, _PER_STYLE, seed=0).items()
        for one in group
    ]
    # A batch holds one length. A few full batches stand for the many of a whole test set.
    lengths = sorted(map(len, every))
    typical = {lengths[int((part + 0.5) * len(lengths) / _LENGTHS)] for part in range(_LENGTHS)}
    prompts = []
    for length in sorted(typical):
        alike = [prompt for prompt in every if len(prompt) == length]
        prompts += alike[:: max(1, len(alike) // _PROMPTS_PER_LENGTH)][:_PROMPTS_PER_LENGTH]
    pieces = set(vocabulary.encode(read_json(folder / "words.json")))
    pieces |= {piece for prompt in prompts for piece in prompt if piece < vocabulary.piece_count}
    return generator, prompts, pieces


def _ours(track: Track) -> Work:
    generator, prompts, pieces = _load(track)
    return lambda: [beams[0].ids for beams in search(generator, prompts, pieces, _BEAMS)]


def _as_stock_model(track: Track, is_cut: bool) -> tuple[Any, list[int], Rows, int]:
    """A plain causal model, the ids of its rows, the prompts, and the end marker's id."""
    loaded, prompts, pieces = _load(track)
    vocabulary = loaded.vocabulary
    folder = track.artefact("b-gst") / TRAINED
    model = PieceGenerator.from_pretrained(folder / "network", []).language_model.requires_grad_(
        False
    )
    inputs = torch.cat([model.get_input_embeddings().weight, loaded.added_inputs.detach()])
    written = [*sorted(pieces), vocabulary.end]
    outputs, bias = torch.zeros_like(inputs), torch.full((len(inputs),), -1e9)
    outputs[written], bias[written] = loaded.output_layer(torch.tensor(written[:-1])).detach(), 0
    ids = sorted({*pieces, *range(vocabulary.piece_count if is_cut else 0, len(inputs))})
    head = nn.Linear(inputs.shape[1], len(ids))
    head.load_state_dict({"weight": outputs[ids], "bias": bias[ids]})
    model.set_input_embeddings(nn.Embedding.from_pretrained(inputs[ids]))
    model.set_output_embeddings(head.requires_grad_(False))
    model.config.vocab_size = len(ids)
    return model.eval(), ids, prompts, vocabulary.end


def _in_batches(decode: Callable[[Rows, int], Rows], prompts: Rows) -> Rows:
    found: dict[int, list[int]] = {}
    for batch in batches_by_length([len(one) for one in prompts], max_tokens=1024):
        limit = len(prompts[batch[0]]) + EXTRA_TOKENS
        found.update(zip(batch, decode([prompts[i] for i in batch], limit), strict=True))
    return [found[i] for i in range(len(prompts))]


def _stock(track: Track) -> Work:
    model, _, prompts, end = _as_stock_model(track, is_cut=False)

    def decode(batch: Rows, limit: int) -> Rows:
        rows = model.generate(
            torch.tensor(batch),
            num_beams=_BEAMS,
            num_return_sequences=_BEAMS,
            length_penalty=0.0,
            max_new_tokens=limit,
            eos_token_id=end,
            pad_token_id=end,
        )[::_BEAMS, len(batch[0]) :]
        return [[piece for piece in row if piece != end] for row in rows.tolist()]

    return partial(_in_batches, decode, prompts)


def _ctranslate2(track: Track, is_cut: bool) -> Work:
    # Only in its own process, because it brings its own threads and matrix library.
    import ctranslate2
    from ctranslate2.converters.transformers import GPT2Loader

    model, ids, prompts, end = _as_stock_model(track, is_cut)
    spec, folder = GPT2Loader().get_model_spec(model), track.scratch / f"converted-{is_cut}"
    spec.register_vocabulary(list(map(str, ids)))
    spec.config.bos_token = spec.config.eos_token = spec.config.unk_token = str(end)
    spec.validate()
    spec.optimize()
    folder.mkdir()
    spec.save(str(folder))
    engine = ctranslate2.Generator(
        str(folder), compute_type="float32", intra_threads=torch.get_num_threads()
    )

    def decode(batch: Rows, limit: int) -> Rows:
        results = engine.generate_batch(
            [list(map(str, prompt)) for prompt in batch],
            beam_size=_BEAMS,
            num_hypotheses=_BEAMS,
            length_penalty=0,
            max_length=limit,
            include_prompt_in_result=False,
        )
        return [list(map(int, result.sequences[0])) for result in results]

    return partial(_in_batches, decode, prompts)
