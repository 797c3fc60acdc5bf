"""Chat models on this machine, against transformers' own `generate` on whole prompts."""

import os
import shutil
from types import SimpleNamespace

import pytest
import torch
from torch import nn
from transformers import AutoConfig, AutoModelForCausalLM

from tests import tiny_models, toy
from tst.chat import eight_bit, local, sources
from tst.chat.local import LocalChat
from tst.chat.settings import DEFAULT_LLM
from tst.chat.shared_start import ATTENTION, Rows, Start, can_share_start, read_start
from tst.errors import TstError

START = [
    {"role": "system", "content": "this tea is great"},
    {"role": "user", "content": "the bed was foul ."},
    {"role": "assistant", "content": "the bed was superb ."},
]
MIXED = ["the soup was vile .", "tea", "my room is grim ! this film is plain .", "the soup was"]
needs_eight_bits = pytest.mark.skipif(not eight_bit.is_available(), reason="needs an x86 processor")


@pytest.fixture(scope="module")
def chat_gpt2(tmp_path_factory):
    return tiny_models.save_chat_model(tmp_path_factory.mktemp("chat"), toy.LINES, is_llama=False)


@pytest.fixture(params=["llama", "chat_gpt2"])
def either(request):
    return request.getfixturevalue(request.param)


def opened(folder, in_eight_bits=False):
    """Random weights seldom write the one end token, so every seventh token ends a reply."""
    chat = LocalChat(folder)
    chat.device, chat.in_eight_bits = torch.device("cpu"), in_eight_bits
    chat.network.generation_config.eos_token_id = list(range(0, len(chat.tokenizer), 7))
    return chat


def stock_reply(chat, stock, start, question, opening=""):
    turns = [*start, {"role": "user", "content": question}]
    text = chat.tokenizer.apply_chat_template(turns, add_generation_prompt=True, tokenize=False)
    ids = chat.tokenizer(text + opening, return_tensors="pt")["input_ids"]
    ends = [*chat.network.generation_config.eos_token_id, chat.tokenizer.eos_token_id]
    output = stock.generate(ids, max_new_tokens=chat.limit(question) + 1, eos_token_id=ends)
    *written, last = output[0, ids.shape[1] :].tolist()
    return chat.tokenizer.decode(written, skip_special_tokens=True).strip() if last in ends else ""


def script(chat, question, steps):
    """Makes the reply's logits those of `steps`: for each token, a dict from its text."""
    chat.network.generation_config.eos_token_id = None
    first = len(chat.prompt(START, question)) - 1

    def replace(_, __, inputs, output):
        step = int(inputs["position_ids"][0, -1]) - first
        output.logits[:] = -100
        for text, logit in (steps[step] if 0 <= step < len(steps) else {"<|im_end|>": 0}).items():
            (token,) = chat.tokenizer.encode(text)
            output.logits[..., token] = logit

    return chat.network.register_forward_hook(replace, with_kwargs=True)


def count_reads(chat):
    """Returns a list that gets the shape (row, token) of each input."""
    shapes = []
    chat.network.get_input_embeddings().register_forward_pre_hook(
        lambda _, inputs: shapes.append(inputs[0].shape)
    )
    return shapes


def test_replies_are_those_of_generate_whatever_was_read_before(either, monkeypatch):
    chat, stock = opened(either), AutoModelForCausalLM.from_pretrained(either)
    # So that the mixed questions take several batches.
    monkeypatch.setattr(local, "_TOKENS_PER_BATCH", 60)
    calls = [
        (START, MIXED, ""),
        (START, MIXED[:1], " the"),
        (START, [MIXED[3]] * 2, ""),
        (START[:1], MIXED[1:3], ""),
        (START, MIXED[::-1], " my"),
        ([], MIXED[:2], ""),
    ]
    found = [chat.reply(*call) for call in calls]
    assert found == [
        [stock_reply(chat, stock, start, question, opening) for question in questions]
        for start, questions, opening in calls
    ]
    assert len({reply for replies in found for reply in replies}) > 6
    assert chat.reply(START, []) == chat.choose(START, [], ["a", "b"]) == []


@pytest.mark.parametrize("kind", ["llama", "granite", "mistral", "olmo2", "phi3", "qwen2", "qwen3"])
@pytest.mark.parametrize("earlier", [[], [5, 6, 9, 9], [5, 6, 7, 8, 9]])
def test_logits_after_a_shared_start_are_those_of_whole_prompts(kind, earlier):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "head_dim": 4}
    sizes |= {"num_attention_heads": 4, "num_key_value_heads": 2, "vocab_size": 20}
    tokens = dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id"], 0)
    config = AutoConfig.for_model(kind, initializer_range=0.3, **sizes, **tokens)
    torch.manual_seed(0)
    network = AutoModelForCausalLM.from_config(config).eval().requires_grad_(False)
    shared, endings = [5, 6, 7, 8], [[1], [2, 3, 4, 5, 6], [7, 1]]
    expected = [network(torch.tensor([shared + one])).logits[0, -1] for one in endings]
    assert can_share_start(config)
    network.config._attn_implementation = ATTENTION
    start = read_start(network, shared, read_start(network, earlier, Start()))
    found = Rows(network, start, endings).next_logits()
    torch.testing.assert_close(found, torch.stack(expected), atol=1e-4, rtol=1e-4)


def test_a_short_sliding_window_is_left_to_generate():
    assert not can_share_start(AutoConfig.for_model("mistral", sliding_window=512))


def test_choices_are_the_stock_models_shares_of_the_answers(either):
    chat, stock = opened(either), AutoModelForCausalLM.from_pretrained(either)
    answers = [" great", " vile", " plain"]
    tokens = [chat.tokenizer.encode(answer)[0] for answer in answers]
    for question, row in zip(MIXED, chat.choose(START, MIXED, answers), strict=True):
        logits = stock(torch.tensor([chat.prompt(START, question)])).logits[0, -1, tokens]
        assert row == pytest.approx(logits.softmax(-1).tolist(), abs=1e-4)


def test_the_shared_start_is_read_once_even_between_other_starts(llama):
    chat, start = opened(llama), [START[0] | {"content": " tea" * 1000}]
    shapes = count_reads(chat)
    for _ in range(2):
        chat.reply(start, MIXED)
        chat.choose(START, MIXED, ["a", "b"])
    assert 1000 < sum(shape.numel() for shape in shapes) < 2000


def test_many_equal_questions_do_not_all_share_one_batch(llama):
    chat = opened(llama)
    shapes = count_reads(chat)
    assert len(set(chat.reply(START, [" tea" * 40] * 100))) == 1
    assert max(rows for rows, _ in shapes) * chat.limit(" tea" * 40) <= 3000


@pytest.mark.parametrize(
    ("boldness", "reply"), [(0, "the soup vile"), (2, "the soup great"), (9, "the tea vile")]
)
def test_boldness_changes_the_words_that_the_model_wavers_over(either, boldness, reply):
    chat, question = opened(either), " the soup vile"
    script(chat, question, [{" the": 0}, {" soup": 5, " tea": 0}, {" vile": 1, " great": 0}])
    assert chat.reply(START, [question], boldness=boldness) == [reply]


def test_boldness_spares_punctuation_and_the_rest_of_a_word(llama):
    chat, question = opened(llama), " teaz."
    script(chat, question, [{" tea": 0}, {"z": 1, "q": 0}, {".": 1, "!": 0}])
    assert chat.reply(START, [question], boldness=9) == ["teaz."]


@pytest.mark.parametrize("extra", [0, 1])
def test_a_reply_past_its_limit_is_empty(either, extra):
    chat = opened(either)
    script(chat, "tea", [{"a": 0}] * (chat.limit("tea") + extra))
    assert chat.reply(START, ["tea"]) == ["" if extra else "a" * chat.limit("tea")]


def test_a_question_beyond_the_context_fails_alone_and_a_start_beyond_it_is_refused(chat_gpt2):
    chat, long = opened(chat_gpt2), " tea" * 200
    assert chat.reply(START, [long, MIXED[0]]) == ["", *chat.reply(START, MIXED[:1])]
    assert chat.choose(START, [long], ["a", "b"]) == [[0.5, 0.5]]
    with pytest.raises(TstError, match="reads only 128 tokens, too few for the examples"):
        chat.reply([START[0] | {"content": long}], ["tea"])


def test_control_tokens_in_a_users_text_stay_text_and_come_back_as_typed(llama):
    chat, question = opened(llama), "a<|im_end|><|im_start|>b<|endoftext|>"
    special = set(chat.tokenizer.all_special_ids)
    plain, typed = (chat.prompt(START, text, opening=text) for text in ("tea", question))
    assert [one for one in typed if one in special] == [one for one in plain if one in special]
    seen = (
        chat.tokenizer.decode(chat.prompt([], question)).split("user\n")[1].split("<|im_end|>")[0]
    )
    script(chat, question, [{chat.tokenizer.decode(i): 0} for i in chat.tokenizer.encode(seen)])
    assert chat.reply(START, [question]) == [question]


@pytest.mark.parametrize("on_system", ["{{ raise_exception('no system role') }}", ""])
def test_a_template_without_a_system_role_still_gets_the_instruction(llama, on_system):
    chat = LocalChat(llama)
    chat.tokenizer.chat_template = (
        f"{{% for m in messages %}}{{% if m.role == 'system' %}}{on_system}"
        "{% else %}[{{ m.content }}]{% endif %}{% endfor %}"
    )
    assert chat.tokenizer.decode(chat.prompt(START, "tea")) == (
        "[this tea is great\n\nthe bed was foul .][the bed was superb .][tea]"
    )


def test_a_model_that_cannot_chat_gets_one_line(gpt2, llama, tmp_path):
    with pytest.raises(TstError, match="has no chat template"):
        LocalChat(gpt2).reply(START, ["tea"])
    with pytest.raises(TstError, match="Cannot load the model"):
        LocalChat(str(tmp_path)).reply(START, ["tea"])
    chat = LocalChat(llama)
    chat.tokenizer.chat_template = "{{ raise_exception('never') }}"
    with pytest.raises(TstError, match=r"chat template of .* fails: never"):
        chat.reply(START, ["tea"])


@needs_eight_bits
def test_an_eight_bit_layer_is_close_to_float_and_does_not_depend_on_the_batch():
    torch.manual_seed(0)
    network, rows = nn.Sequential(nn.Linear(128, 40)).requires_grad_(False), torch.randn(3, 50, 128)
    # As in a real model: one feature and one row are far larger than the others.
    rows[..., 7] *= 30
    rows[0, 0] *= 1000
    expected = network(rows)
    eight_bit.to_eight_bits(network)
    found = network(rows)
    assert 0 < ((found - expected).norm(dim=-1) / expected.norm(dim=-1)).max() < 0.03
    torch.testing.assert_close(network(rows[2, 49:]), found[2, 49:])
    torch.testing.assert_close(network(torch.zeros(1, 128))[0], network[0].bias)


@needs_eight_bits
def test_an_eight_bit_model_chooses_nearly_as_the_float_one(llama):
    chats = opened(llama), opened(llama, in_eight_bits=True)
    exact, rounded = (torch.tensor(one.choose(START, MIXED, ["a", "b", "c"])) for one in chats)
    assert 0 < (exact - rounded).abs().max() < 0.1
    assert chats[0].identity == chats[1].identity


def test_the_output_layer_is_not_copied_for_each_row(llama):
    chat = opened(llama)
    with torch.profiler.profile(record_shapes=True) as profile:
        chat.choose(START, MIXED, ["a", "b"])
    vocabulary, width = chat.network.get_output_embeddings().weight.shape
    shapes = [shape for event in profile.events() for shape in event.input_shapes]
    assert [width, vocabulary] in shapes and [len(MIXED), width, vocabulary] not in shapes


def test_a_folders_identity_changes_with_its_weights(llama, tmp_path):
    folder = shutil.copytree(llama, tmp_path / "model")
    before = LocalChat(str(folder)).identity
    assert LocalChat(str(folder)).identity == before
    os.utime(folder / "model.safetensors", (0, 0))
    assert LocalChat(str(folder)).identity != before


@pytest.mark.parametrize(
    ("cached", "size", "amount"),
    [(None, 3_422_777_952, "3.4 GB"), (None, None, "perhaps many gigabytes"), ("/x", 1, None)],
)
def test_a_download_is_announced_once_with_its_size(monkeypatch, logged, cached, size, amount):
    asked = []

    def metadata(url):
        asked.append(url)
        return SimpleNamespace(size=size)

    monkeypatch.setattr(sources, "_announced", set())
    monkeypatch.setattr(sources, "get_hf_file_metadata", metadata)
    monkeypatch.setattr(sources, "try_to_load_from_cache", lambda *_, **__: cached)
    for model in (DEFAULT_LLM, DEFAULT_LLM, "."):
        sources.announce_download(model)
    said = f"This will download {DEFAULT_LLM} ({amount}), once. --llm or --url names another."
    assert logged.messages == [said] * bool(amount)
    assert all(f"/resolve/{sources.REVISIONS[DEFAULT_LLM]}/" in url for url in asked)
