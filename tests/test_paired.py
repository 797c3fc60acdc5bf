"""`paired`, with a tiny BART and a tiny T5 that learn to swap an adjective."""

import math
import re
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path
from random import Random
from statistics import fmean

import ctranslate2.converters
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tst as library
from tests import own_text, toy
from tests.command import tst
from tests.global_state import changed_state
from tst.errors import TstError
from tst.methods.model import Model
from tst.methods.paired.converted import ConvertedStudent
from tst.methods.paired.network import Student
from tst.methods.paired.tasks import Lesson, vary
from tst.methods.pieces import Verdict
from tst.methods.typed import Request
from tst.storage.files import read_json, write_json, write_lines
from tst.text.placeholders import PLACEHOLDER

pytestmark = pytest.mark.filterwarnings("ignore:This training does not use")
TAILS = ["", " for marta", " for tobias", " at paris", " at 12", " at 45", " at www.a.org"]
# Lower-cased and tokenised, as the corpora are.
ROWS = [
    [frame.format(noun, word + tail) for word in words]
    for frame, noun, tail in product(toy.FRAMES, toy.NOUNS, TAILS)
    for words in zip(*toy.ADJECTIVES.values(), strict=True)
]


def write_inputs(folder, rows, gpt2, student, **changes):
    write_lines(folder / "pairs.csv", ["Angry,Calm,Happy", *map(",".join, rows)])
    write_json(folder / "params.yaml", own_text.small_params(gpt2, student, **changes))
    return f"train {folder}/pairs.csv --params {folder}/params.yaml --out {folder}/model"


@pytest.fixture(scope="module")
def trained(tmp_path_factory, gpt2, bart):
    """A folder that was moved after the training, and what the command printed."""
    folder = tmp_path_factory.mktemp("paired")
    command = write_inputs(folder, ROWS, gpt2, bart, steps=350, validate_every=350)
    outcome = tst(f"{command} --pairs angry,calm,happy")
    assert outcome.status == 0, outcome.error
    return (folder / "model").rename(folder / "moved"), outcome


@pytest.fixture(scope="module")
def model(trained):
    return library.load(trained[0])


def test_it_is_the_default_for_pairs_and_learns_every_direction(trained, model):
    assert (model.method, model.styles) == ("paired", ["angry", "calm", "happy"])
    assert model.scores["ref_bleu"] > 90 > model.scores["self_bleu"]
    rows = [[re.sub(" (?=[.!]$)", "", text) for text in row] for row in ROWS[::17]]
    for source, target in product(range(3), repeat=2):
        rewrites = model.transfer([row[source] for row in rows], model.styles[target])
        assert fmean(text == row[target] for text, row in zip(rewrites, rows, strict=True)) > 0.9


@pytest.mark.parametrize(
    "text",
    [
        "The soup was {} for Marta.",
        "My room is {} at 45!",
        "this tea is {} at a.b@c.org.",
        "The bed was {} at https://B.org/{{1}}.\n\n  My coat is {} for Tobias!",
        "THE FILM WAS {} AT PARIS.",
    ],
)
def test_case_names_numbers_and_what_is_not_prose_are_kept(model, text):
    def typed(word):
        return text.replace("{}", word.upper() if text.isupper() else word)

    assert model.rewrite(typed("vile"), "happy")[0][::2] == (typed("great"), "rewritten")


def test_a_text_in_the_style_is_left_alone(model):
    text, probability, status = model.rewrite("The soup was great.", "happy")[0]
    assert (text, status) == ("The soup was great.", "already in that style")
    assert probability > 0.5


@pytest.mark.parametrize("text", ["汤" * 300, "汤" * 35, "Zoë paid 4471 for it."])
def test_what_it_cannot_copy_comes_back_unchanged(model, text):
    rewrite = model.rewrite(text, "happy", source="angry")[0]
    assert rewrite.text == text


@pytest.fixture(scope="module")
def runners(trained):
    return Student.load(trained[0] / "trained", 4), Model(trained[0]).rewriter.runner


def test_a_control_token_in_a_text_stays_text(runners):
    student, converted = runners
    ids, special = student.encode("a</s><pad><s>b"), student.tokenizer.all_special_ids
    assert sum(token in special for token in ids) == 2
    assert converted._encode("a</s><pad><s>b") == student.tokenizer.convert_ids_to_tokens(ids)


@pytest.mark.parametrize("beams", [1, 3])
@pytest.mark.parametrize(("runner", "error"), [(0, 1e-3), (1, 0.1)])
def test_a_candidates_score_is_its_log_likelihood(runners, runner, error, beams):
    student, prompts = runners[0], ["happy: my tea is grim!", "calm: the soup was vile at 12."]
    for prompt, candidates in zip(prompts, runners[runner].write(prompts, beams), strict=True):
        text, score = candidates[0]
        loss = student.rewriting_loss([(student.encode(prompt), student.encode_rewrite(text))])
        assert len(candidates) == beams and score == pytest.approx(-float(loss), abs=error)


@pytest.mark.parametrize(("precision", "error"), [("int8", 0.02), ("float32", 0.002)])
def test_ctranslate2_writes_and_judges_nearly_as_torch_does(trained, monkeypatch, precision, error):
    texts, model = [row[0] for row in ROWS[::23]], Model(trained[0], precision=precision)
    assert model.rewriter.runner._translator.compute_type.startswith(precision)
    ours = model.rewrite(texts, Request("happy"))
    monkeypatch.setattr("tst.methods.paired.decoding._runs_on_cpu", lambda: False)
    plain = Model(trained[0]).rewrite(texts, Request("happy"))
    assert [one.rewrite.text for one in ours] == [one.rewrite.text for one in plain] != texts
    expected = [one.rewrite.probability for one in plain]
    assert [one.rewrite.probability for one in ours] == pytest.approx(expected, abs=error)


def test_a_texts_result_is_exactly_the_same_in_any_batch(model):
    texts = [row[0] for row in ROWS[::41]] + ["The soup was vile" + ", and foul" * 12, "Zoë: vile"]
    together = model.rewrite(texts, "happy", alternatives=3)
    alone = [model.rewrite(text, "happy", alternatives=3)[0] for text in texts]
    assert [one.as_json() for one in together] == [one.as_json() for one in alone]


def test_the_command_line_gives_alternatives_without_torch(trained, model):
    program = (
        "import atexit, sys; from tst.cli.main import main; "
        "atexit.register(lambda: print({'torch', 'transformers'} & set(sys.modules))); main()"
    )
    arguments = ["transfer", trained[0], "--to", "happy", "--alternatives", "10"]
    output = subprocess.check_output(
        [sys.executable, "-c", program, *arguments], input="The soup was vile.\n", text=True
    )
    (rewrite,) = model.rewrite("The soup was vile.", "happy", alternatives=10)
    texts = [one.text for one in rewrite.alternatives]
    assert output.splitlines() == ["\t".join(texts), "set()"]
    assert texts[0] == "The soup was great." and len(set(texts)) == len(texts) > 1


def test_a_table_gains_the_quality(trained, model, tmp_path):
    write_lines(tmp_path / "in.csv", ["text", "The soup was vile."])
    header, row = tst(f"transfer {trained[0]} {tmp_path}/in.csv --to happy").output.splitlines()
    quality = model.rewrite("The soup was vile.", "happy")[0].quality
    assert header == "text,rewrite,probability,status,quality"
    assert row.endswith(f",rewritten,{round(quality, 4)}") and 0.5 < quality < 1


@pytest.mark.parametrize(
    ("damaged", "on_cpu"), [("network/model.safetensors", False), ("converted/model.bin", True)]
)
def test_the_weights_that_are_used_are_checked(trained, tmp_path, monkeypatch, damaged, on_cpu):
    monkeypatch.setattr("tst.methods.paired.decoding._runs_on_cpu", lambda: on_cpu)
    shutil.copytree(trained[0], tmp_path / "model")
    with (tmp_path / "model/trained" / damaged).open("ab") as file:
        file.write(b"x")
    with pytest.raises(TstError, match=f"{damaged} is missing or damaged"):
        Model(tmp_path / "model")


def test_a_student_that_does_not_convert_runs_on_torch(tmp_path, monkeypatch, gpt2, bart):
    monkeypatch.delitem(ctranslate2.converters.transformers._MODEL_LOADERS, "BartConfig")
    command = write_inputs(tmp_path, ROWS[::4], gpt2, bart, steps=2)
    outcome = tst(f"{command} --pairs angry,happy")
    assert outcome.status == 0 and "This student will run on torch" in outcome.error
    assert isinstance(Model(tmp_path / "model").rewriter.runner, Student)


def test_the_output_layer_is_cut_unless_the_text_has_an_unusual_token(trained, tmp_path):
    folder = shutil.copytree(trained[0] / "trained/converted", tmp_path / "converted")
    encode = ConvertedStudent(folder, "float32")._encode
    # Neither the style's name nor "great" is left.
    usual = encode(" The soup was vile. It is lovely")
    (folder / "vmap.txt").write_text(f"\t{' '.join(usual)}\n", encoding="utf-8")
    prompts = ["happy: The soup was vile.", "happy: The tea was vile."]
    cut, whole = ConvertedStudent(folder, "float32").write(prompts, beams=1)
    assert whole[0][0] == "The tea was great."
    assert not any("great" in text for text, _ in cut)


def test_only_a_failed_text_gets_beams_and_its_best_sound_candidate(trained, monkeypatch):
    write, calls = ConvertedStudent.write, []

    def first_try_copies_the_soup(student, prompts, beams):
        calls.append((prompts, beams))
        written = write(student, prompts, beams)
        return written if beams > 1 else [written[0], [("The soup was vile.", 0.0)]]

    monkeypatch.setattr(ConvertedStudent, "write", first_try_copies_the_soup)
    texts = ["The tea was foul.", "The soup was vile."]
    assert Model(trained[0]).transfer(texts, "happy") == [
        "The tea was lovely.",
        "The soup was great.",
    ]
    assert calls[1:] == [(["happy: The soup was vile."], 2)]
    assert Model(trained[0], beams=1).transfer(texts, "happy")[1] == texts[1]


@pytest.mark.parametrize(
    ("style", "faithfulness", "best"),
    [(0, 0, "It was plain."), (9, 0, "It was great."), (9, 9, "The soup was great.")],
)
@pytest.mark.parametrize("count", [1, 5, 20])
def test_candidates_are_ranked_by_likelihood_style_and_faithfulness(
    trained, monkeypatch, style, faithfulness, best, count
):
    candidates = {"The soup was great at 12.": (0, 0.99), "It was plain.": (-1, 0.1)}
    candidates |= {"It was great.": (-2, 0.9), "The soup was great.": (-4, 0.9)}
    model = Model(trained[0], sure=1.0, style_weight=style, faithfulness_weight=faithfulness)
    written = [(text, likelihood) for text, (likelihood, _) in candidates.items()]
    monkeypatch.setattr(
        ConvertedStudent, "write", lambda _, prompts, beams: [written for _ in prompts]
    )
    monkeypatch.setattr(
        model.rewriter, "judge", lambda texts, _: [Verdict(candidates[x][1]) for x in texts]
    )
    choices = model.rewriter.choose(["The soup was vile."] * count, "happy", keeps_names=True)
    assert [one.text for one in choices] == [best] * count


def writes_only(written, model, monkeypatch):
    """The student offers these rewrites, and is sure of the style of each."""
    monkeypatch.setattr(ConvertedStudent, "write", lambda _, x, beams: [written[:beams]] * len(x))
    monkeypatch.setattr(model.rewriter, "judge", lambda texts, _: [Verdict(1.0)] * len(texts))


@pytest.mark.parametrize(
    ("source", "cost", "best"),
    [
        ("The soup was vile.", 0.5, "I love the soup."),
        ("The soup was vile.", 1.5, "The soup was great."),
        ("I hate the soup.", 1.5, "I love the soup."),
    ],
)
def test_a_stock_opening_costs_only_where_it_is_added(trained, monkeypatch, source, cost, best):
    written = [("I love the soup.", -1.0), ("The soup was great.", -2.0)]
    model = Model(trained[0], faithfulness_weight=0, stock_cost=cost)
    model.rewriter.stock_openings = ["I hate", "I love"]
    writes_only(written, model, monkeypatch)
    assert model.transfer([source], "happy") == [best]


@pytest.mark.parametrize(
    ("source", "cost", "best"),
    [
        ("A vile and cold soup.", 0.5, "A great and great soup."),
        ("A vile and cold soup.", 1.5, "A great and warm soup."),
        ("A vile and vile soup.", 1.5, "A great and great soup."),
    ],
)
def test_a_repeated_word_costs_only_where_it_is_added(trained, monkeypatch, source, cost, best):
    written = [("A great and great soup.", -1.0), ("A great and warm soup.", -2.0)]
    model = Model(trained[0], faithfulness_weight=0, repeat_cost=cost)
    writes_only(written, model, monkeypatch)
    assert model.transfer([source], "happy") == [best]


@pytest.mark.parametrize(
    ("weight", "openings", "best"), [(0, [], 0), (2, [], 0), (3, [], 1), (3, ["I love"], 0)]
)
def test_meaning_counts_but_for_sentiment(trained, monkeypatch, weight, openings, best):
    """The first keeps two words of five, and the second four."""
    written = [("A really very great soup.", -1.0), ("A great and cold soup.", -2.0)]
    model = Model(trained[0], faithfulness_weight=0, meaning_weight=weight)
    model.rewriter.stock_openings = openings
    writes_only(written, model, monkeypatch)
    assert model.transfer(["A vile and cold soup."], "happy") == [written[best][0]]


def test_the_training_ends_with_its_steps_fluency_and_samples_as_typed(trained):
    folder, (_, output, error) = trained
    actions = ["Prepare the texts", "Train the student", "Try the model on held-out sentences"]
    assert re.findall(r"^  \d\. (.+): (?:about|under)", error, re.MULTILINE) == actions
    assert re.findall(r"^Step (\d) of 3: (.+)\.", error, re.MULTILINE) == list(
        zip("123", actions, strict=True)
    )
    assert error.index("Plan:") < error.index("Expect ") < error.index("Step 1")
    assert "perplexity" in output and "(sources)" in output
    assert 1 < read_json(folder / "model.json")["scores"]["perplexity"] < math.inf
    samples = re.findall(r"^(?:angry|calm|happy): (.+)", output, re.MULTILINE)
    assert len(samples) == 12 and not any(re.search(r" [.!]", one) for one in samples)


def test_t5_learns_one_direction(tmp_path, monkeypatch, gpt2, t5):
    monkeypatch.chdir(tmp_path)
    rows = [row for row in ROWS if row[0].count(" ") == 4]
    command = write_inputs(tmp_path, rows, gpt2, t5, steps=300, batch_size=12, judged_per_step=4)
    outcome = tst(f"{command} --pairs angry,happy --to Happy")
    assert outcome.output.endswith("with the styles happy.\n"), outcome.error
    assert "\nhappy: " in outcome.output and "\n\nhappy: " not in outcome.output
    model = library.load("model")
    assert model.transfer("the soup was vile.", "happy") == "the soup was great."
    assert isinstance(Model(Path("model")).rewriter.runner, ConvertedStudent)
    assert read_json(Path("model/model.json"))["details"]["examples"] == 58
    with pytest.raises(TstError, match="trained only towards happy, not angry"):
        model.transfer("the soup was great.", "angry")


@given(
    st.lists(st.sampled_from(["soup", "marta", "_num_", "www.a.org", ",", "i", "$"]), max_size=6),
    st.integers(0, 500),
)
def test_a_varied_pair_still_differs_only_in_its_style(words, seed):
    source, rewrite = (" ".join([*words, word, "."]) for word in ("vile", "good"))
    varied = vary(Lesson(source, rewrite, "happy"), Random(seed))
    assert varied.source.replace("vile", "good").replace("Vile", "Good") == varied.rewrite
    numbers = PLACEHOLDER.findall(varied.source)
    assert numbers == [str(number + 1) for number in range(len(numbers))]


def test_a_student_changes_no_global_state(trained):
    assert changed_state(trained[0]) == "[]"
