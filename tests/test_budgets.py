"""Where a trainer's `steps` come from, and that what the user sets holds."""

import pytest

from tst.api.train_params import CORPUS, Flags, TrainParams
from tst.config import read_yaml
from tst.corpus.catalog import OwnSource
from tst.errors import TstError
from tst.storage.files import write_json
from tst.workflow.building import settings_of
from tst.workflow.params import DEFAULTS, Params
from tst.workflow.workspace import Workspace

IN_CPU, IN_PAPER = "profiles.cpu.b-gst.train.steps", "profiles.paper.b-gst.train.steps"
FOR_CORPUS, SHORT = "corpora.amazon-small.steps.b-gst", "corpora.amazon-small.cpu_steps.b-gst"


def edited(changes):
    """params.yaml, as the user has edited it."""
    return Params({}, {tuple(key.split(".")): value for key, value in changes.items()}).content


def own_space(file=None, overrides=None, profile=None, seed=None):
    flags = Flags(profile=profile, seed=seed)
    return Workspace(TrainParams(OwnSource(path="x.csv"), file, overrides or {}, flags), CORPUS)


@pytest.mark.parametrize(
    ("profile", "changes", "steps", "origin"),
    [
        ("cpu", {}, 900, SHORT),
        ("paper", {}, 14000, IN_PAPER),
        ("quick", {}, 60, "profiles.quick.b-gst.train.steps"),
        ("cpu", {IN_CPU: 5000}, 5000, IN_CPU),
        ("cpu", {SHORT: None}, 2400, IN_CPU),
        ("cpu", {IN_CPU: 5000, SHORT: 70}, 70, SHORT),
        ("paper", {SHORT: 70}, 14000, IN_PAPER),
        ("cpu", {IN_CPU: 5000, FOR_CORPUS: 33}, 33, FOR_CORPUS),
        ("paper", {FOR_CORPUS: 33}, 33, FOR_CORPUS),
    ],
)
def test_on_a_catalog_corpus(capsys, profile, changes, steps, origin):
    space = Workspace(Params(edited(changes | {"profile": profile})), "amazon-small")
    assert space.method_budget("b-gst").resolve("b-gst", sentences=100).steps == steps
    assert capsys.readouterr().out == f"b-gst: {steps:,} steps, from {origin}.\n"


def test_a_file_that_has_no_short_budgets_is_given_none():
    content = edited({"profile": "cpu"})
    del content["corpora"]["amazon-small"]["cpu_steps"]
    assert Workspace(Params(content), "amazon-small").classifier_budget().settings.steps == 1600


@pytest.mark.parametrize(("sentences", "steps"), [(100, 60), (4000, 500), (1_000_000, 2400)])
def test_our_default_follows_a_users_corpus_and_says_so(capsys, sentences, steps):
    assert own_space().method_budget("b-gst").resolve("b-gst", sentences).steps == steps
    assert (f"To keep 2,400, set {IN_CPU}" in capsys.readouterr().out) == (steps < 2400)


@pytest.mark.parametrize("steps", [5000, 1500])
@pytest.mark.parametrize("way", ["set", "set in full", "file", "file in full"])
def test_a_users_number_holds_on_a_small_corpus_even_if_it_is_our_default(tmp_path, way, steps):
    block = {"editor": {"train": {"steps": steps}}}
    write_json(tmp_path / "p.yaml", {"profiles": {"cpu": block}} if "full" in way else block)
    key = "profiles.cpu." * ("full" in way) + "editor.train.steps"
    space = own_space(tmp_path / "p.yaml") if "file" in way else own_space(None, {key: steps})
    settings = space.method_budget("editor").resolve("editor", sentences=2000)
    assert (settings.steps, settings.batch_size) == (steps, 64)
    assert space.classifier_budget().resolve("classifier", sentences=2000).steps == 250


def test_in_a_whole_file_only_what_differs_counts_as_chosen(tmp_path):
    changes = {"profiles.cpu.ale.train.min_count": 9, IN_CPU: 5000, "profile": "paper", "seed": 4}
    write_json(tmp_path / "p.yaml", edited(changes))
    space = own_space(tmp_path / "p.yaml")
    ale, gst = (space.method_budget(name).resolve(name, 2000) for name in ("ale", "b-gst"))
    assert (ale.steps, ale.min_count, gst.steps, space.seed) == (1000, 9, 5000, 0)


def test_chosen_pretraining_is_never_left_longer_than_the_training():
    space = own_space(None, {"style-transformer.train.pretraining_steps": 4000})
    settings = space.method_budget("style-transformer").resolve("x", sentences=100)
    assert (settings.steps, settings.pretraining_steps) == (6500, 4000)


@pytest.mark.parametrize("is_chosen", [False, True])
def test_the_language_model_and_the_judges_stop_early_only_by_default(is_chosen):
    keys = ["profiles.quick.language_model.steps", "judges.neural.style_tuning.steps"]
    space = Workspace(Params(edited(dict.fromkeys(keys * is_chosen, 777))), "captions")
    budgets = space.language_budget(), space.judge_budgets()["style-judge"]
    steps = [budget.resolve("x", sentences=100).steps for budget in budgets]
    assert steps == ([777, 777] if is_chosen else [60, 40])


def test_only_a_default_min_confidence_may_be_lowered():
    assert settings_of(own_space(), "contents")["may_lower_confidence"]
    chosen = own_space(None, {"delete.min_confidence": 0.95})
    assert not settings_of(chosen, "contents")["may_lower_confidence"]


def test_flags_come_before_set_and_set_before_the_file(tmp_path):
    file = tmp_path / "p.yaml"
    write_json(file, {"seed": 1, "profile": "quick", "b-gst": {"train": {"warmup": 0.5}}})
    spaces = own_space(file), own_space(file, {"seed": 2}), own_space(file, {"seed": 2}, "paper", 0)
    assert [space.seed for space in spaces] == [1, 2, 0]
    settings = [space.method_budget("b-gst").settings for space in spaces]
    assert [(one.steps, one.warmup) for one in settings] == [(60, 0.5), (60, 0.5), (14000, 0.5)]


def test_a_profile_of_your_own_starts_from_cpu(tmp_path):
    write_json(tmp_path / "p.yaml", {"profiles": {"mine": {"ale": {"train": {"width": 64}}}}})
    settings = own_space(tmp_path / "p.yaml", profile="mine").method_budget("ale").settings
    expected = read_yaml(DEFAULTS)["profiles"]["cpu"]["ale"]["train"] | {"width": 64}
    assert settings.model_dump(exclude_unset=True) == expected


def test_a_key_that_changes_nothing_is_reported():
    space = own_space(None, {"ale.train.steps": 5, "b-gst.train.steps": 5, "methods": ["ale"]})
    space.method_budget("b-gst")
    with pytest.warns(UserWarning, match=r"does not use profiles.cpu.ale.train.steps, methods\.$"):
        space.params.report_unused()


def test_a_mistyped_profile_is_not_made_by_setting_a_key_in_it():
    with pytest.raises(TstError, match="unknown profile 'qick'"):
        own_space(None, {"ale.train.steps": 5}, "qick")


def test_a_copy_of_only_the_profiles_counts_as_a_whole_file(tmp_path):
    write_json(tmp_path / "p.yaml", {"profiles": edited({IN_CPU: 5000})["profiles"]})
    space = own_space(tmp_path / "p.yaml")
    steps = [space.method_budget(name).resolve(name, 2000).steps for name in ("editor", "b-gst")]
    assert steps == [125, 5000]


def test_a_mistyped_block_of_a_whole_file_is_reported(tmp_path):
    write_json(tmp_path / "p.yaml", edited({"hardwre.processes": 2, "profiles.cpu.Editor": {}}))
    with pytest.warns(UserWarning, match=r"does not use hardwre, profiles.cpu.Editor\.$"):
        own_space(tmp_path / "p.yaml").params.report_unused()


def test_a_short_file_means_the_same_to_the_pipeline():
    file = {"profile": "cpu", "profiles": {"cpu": {"b-gst": {"train": {"steps": 2400}}}}}
    space = Workspace(Params(file | {"corpora": {"captions": {"against": "copy"}}}), "captions")
    gst, editor = (space.method_budget(name).settings for name in ("b-gst", "editor"))
    assert (gst.steps, gst.mixed_precision, editor.steps) == (2400, True, 400)


def test_one_item_of_a_list_can_be_set():
    space = own_space(None, {"editor.train.efforts.1.beams": 9})
    assert [one.beams for one in space.method_budget("editor").settings.efforts] == [4, 9, 4]
    with pytest.raises(TstError, match="efforts is a list, with items 0 to 2, not 3"):
        own_space(None, {"editor.train.efforts.3.beams": 9})
