from pathlib import Path

import pytest

from ordo.params.checks import read_params
from ordo.params.yaml import read_yaml

ROOT = Path(__file__).parents[2]


def test_the_demo_preset_is_the_committed_params_file(workspace, ordo):
    ordo("use", "cpu")
    assert read_params(workspace / "params.yaml").preset == "cpu"
    ordo("use", "demo")
    assert (workspace / "params.yaml").read_text() == (ROOT / "params.yaml").read_text()


def test_only_keeps_a_run_with_what_it_needs(workspace, ordo):
    ordo("use", "paper", "--only", "sind-stack", "--only", "random")
    assert set(map(str, read_params(workspace / "params.yaml").keys())) == {
        *("sources.sind", "sources.comet", "sources.commongen"),
        *("models.comet", "models.deberta-base", "models.roberta-base"),
        *("corpora.sind", "embeddings.sind-past", "embeddings.sind-future"),
        *("orderers.sind-stack", "orderings.sind-stack", "concept_sets.commongen", "plans.random"),
    }


def test_only_keeps_a_track(workspace, ordo):
    ordo("use", "demo", "--only", "concepts")
    params = read_params(workspace / "params.yaml")
    assert (params.corpora, params.orderings, list(params.models)) == ({}, {}, ["t5-small"])
    assert params.plans == read_params(ROOT / "params.yaml").plans


def test_one_table_on_one_corpus_with_three_seeds_is_twelve_orderers(workspace, ordo):
    ordo("use", "paper", "--only", "stack-2", "--corpus", "nips", "--seeds", "3")
    params = read_params(workspace / "params.yaml")
    systems = ("stack", "no-commonsense", "one-relation", "btsort")
    seeds = {
        f"nips-{system}{suffix}": seed
        for system in systems
        for seed, suffix in enumerate(("", "-seed1", "-seed2"))
    }
    assert {name: each.training.seed for name, each in params.orderers.items()} == seeds
    assert {name: each.orderer for name, each in params.orderings.items()} == {x: x for x in seeds}
    assert (list(params.corpora), len(params.embeddings), params.plans) == (["nips"], 2, {})
    first, last = (params.orderers[name].training for name in ("nips-btsort", "nips-btsort-seed2"))
    assert last == first.model_copy(update={"seed": 2})


def test_corpus_alone_keeps_every_run_on_each_that_is_named(workspace, ordo):
    ordo("use", "cpu", "--corpus", "roc-small", "--corpus", "commongen")
    params = read_params(workspace / "params.yaml")
    assert (list(params.orderings), list(params.generations)) == (["roc-small"], ["bart-base"])


def test_list_describes_each_preset_and_needs_no_workspace(ordo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paragraphs = ordo("use", "--list").out.strip().split("\n\n")
    assert len(paragraphs) == len(list((ROOT / "presets").iterdir()))
    (paper,) = (text for text in paragraphs if text.startswith("paper: "))
    assert all(word in paper for word in ("needs a GPU", "stack-2", "nsf-btsort", "deberta-base"))


def test_list_shows_what_each_group_and_run_needs_and_writes_nothing(workspace, ordo):
    before = (workspace / "params.yaml").read_text()
    lines = [" ".join(line.split()) for line in ordo("use", "paper", "--list").out.splitlines()]
    assert "concepts-4 2 commongen bart-large, gpt2" in lines
    assert "sind-btsort orderings sind sind bert-base-uncased" in lines
    assert (workspace / "params.yaml").read_text() == before


def test_set_may_use_the_catalogue_and_like(workspace, ordo):
    change = "embeddings.large={like: sentence, model: roberta-large}"
    ordo("use", "demo", "--set", change, "--set", "models.roberta-large.revision=main")
    params = read_params(workspace / "params.yaml")
    assert params.embeddings["large"].layers == [3]
    model = params.models["roberta-large"]
    assert (model.hub, model.revision) == ("FacebookAI/roberta-large", "main")


def test_set_changes_one_entry_although_others_share_its_anchor(workspace, ordo):
    ordo("use", "cpu-study", "--set", "orderers.nips-stack.training.learning_rate=3e-5")
    orderers = read_params(workspace / "params.yaml").orderers
    assert [name for name, each in orderers.items() if each.training.learning_rate == 3e-5] == [
        "nips-stack"
    ]


def test_set_takes_a_wildcard_and_a_new_entry(workspace, ordo):
    new = "orderings.exact={orderer: stack, decoder: best}"
    ordo("use", "demo", "--set", "embeddings.*.pooling=first", "--set", new, "--only", "exact")
    params = read_params(workspace / "params.yaml")
    assert {each.pooling for each in params.embeddings.values()} == {"first"}
    assert list(params.orderings) == ["exact"]


@pytest.mark.parametrize(
    "edit", [("epochs: 8", "epochs: 9"), ("concept_sets:", "# Mine\nconcept_sets:")]
)
def test_edits_are_kept_unless_forced(workspace, ordo, edit):
    params = workspace / "params.yaml"
    params.write_text(edited := params.read_text().replace(*edit))
    for preset in ("cpu", "params.yaml"):
        assert "edits that would be lost" in ordo("use", preset, status=1).err
    assert params.read_text() == edited
    ordo("use", "cpu", "--force")
    assert read_params(params).preset == "cpu"


OWN = "\n# For my stage.\nmine:\n  rate: 0.1  # Low.\n"


@pytest.mark.parametrize("before", ["\nmodels:", ""])
def test_a_users_own_table_is_kept_and_is_no_edit(workspace, ordo, before):
    params = workspace / "params.yaml"
    text = params.read_text()
    params.write_text(text.replace(before, OWN + before) if before else text + OWN)
    ordo("use", "cpu")
    ordo("use", "demo")
    assert params.read_text() == text + OWN


def test_an_own_table_keeps_the_values_that_it_took_from_an_anchor(workspace, ordo):
    params = workspace / "params.yaml"
    params.write_text(params.read_text().replace("epochs: 8", "epochs: &n 8") + "mine: {n: *n}\n")
    ordo("use", "cpu", "--force")
    assert read_yaml(params)["mine"] == {"n": 8}


def test_a_preset_does_not_silently_replace_an_own_table(workspace, ordo):
    params = workspace / "params.yaml"
    (workspace / "mine.yaml").write_text(params.read_text() + OWN)
    params.write_text(params.read_text() + OWN.replace("0.1", "0.2"))
    assert "edits that would be lost" in ordo("use", "mine.yaml", status=1).err
    ordo("use", "mine.yaml", "--force")
    assert read_yaml(params)["mine"] == {"rate": 0.1}


def test_a_preset_of_the_first_format_is_migrated_and_keeps_its_comments(workspace, ordo):
    params = workspace / "params.yaml"
    old = params.read_text().replace("format: 2", "format: 1  # Mine.")
    others = "report: {others: {theirs: {corpus: demo, path: theirs.txt, indices: true}}}\n"
    (workspace / "old.yaml").write_text(old + others)
    ordo("use", "old.yaml")
    assert read_yaml(params)["systems"]["orderings"]["theirs"]["indices_into"] == "gold"
    assert "# Mine." in params.read_text()
    ordo("use", "old.yaml", "--only", "stack")
    assert not read_params(params).systems.orderings


def test_written_params_have_their_pins_and_can_be_a_preset_again(workspace, ordo):
    ordo("use", "large", "--only", "roc")
    (workspace / "mine.yaml").write_text((workspace / "params.yaml").read_text())
    ordo("use", "mine.yaml", "--seeds", "2")
    orderings = read_yaml(workspace / "params.yaml")["orderings"]
    assert orderings["roc-seed1"]["language_model"].startswith("smollm2@sha256-")


def test_a_copy_of_edited_params_is_a_preset(workspace, ordo):
    params = workspace / "params.yaml"
    params.write_text(params.read_text().replace("preset: demo", "preset: mine"))
    (workspace / "mine.yaml").write_bytes(params.read_text().replace("\n", "\r\n").encode("utf-16"))
    ordo("use", "mine.yaml", "--only", "sentences")
    assert read_params(params).preset == "mine"
    ordo("use", "demo")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gpu"], "gpu is neither a file nor a preset"),
        ([".gitignore"], ".gitignore is not a params file"),
        (["demo", "--only", "stak"], "did you mean stack?"),
        ([], "name a preset"),
        (["paper", "--corpus", "nisp"], "did you mean nips?"),
        (["paper", "--only", "stack-ablations", "--corpus", "roc"], "none of the chosen runs"),
        (["demo", "--set", "epochs"], "takes KEY=VALUE"),
        (["demo", "--set", "orderers.stak.method=stack"], "orderers has no stak; did you mean"),
        (["demo", "--set", "preset.name=x"], "preset is a value, not a table"),
        (["demo", "--set", "orderers.x*.method=stack"], "nothing matches x*"),
        (["demo", "--set", "walks.demo.length=1"], "walks.demo.length: Input should be"),
        (["demo", "--set", "preset=[a"], "not YAML"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(workspace, ordo, arguments, message):
    before = (workspace / "params.yaml").read_text()
    [line] = ordo("use", *arguments, status=1).err.splitlines()
    assert message in line
    assert (workspace / "params.yaml").read_text() == before


def test_it_works_below_a_workspace_and_says_so_outside_one(workspace, ordo, monkeypatch):
    monkeypatch.chdir(workspace / "data" / "demo")
    ordo("use", "cpu")
    assert read_params(workspace / "params.yaml").preset == "cpu"
    monkeypatch.chdir(workspace.parent)
    assert "ordo init" in ordo("use", "cpu", status=1).err


def test_the_ready_preset_brings_the_files_that_its_writers_learn_from(workspace, ordo):
    ordo("use", "ready", "--only", "sentences")
    assert not (workspace / "data/written").exists()
    ordo("use", "ready")
    params = read_params(workspace / "params.yaml")
    for each in (params.sources["written"], params.critics["sense"]):
        assert (workspace / each.path).is_file()
