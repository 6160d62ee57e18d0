from collections import Counter
from pathlib import Path

import pytest

from ordo.errors import OrdoError
from ordo.params.checks import check_params
from ordo.params.presets import preset_params, render_preset
from ordo.params.shorthand import CATALOGUE, expand
from ordo.params.slots import RUN_TABLES
from ordo.params.yaml import parse_yaml, read_yaml

ROOT = Path(__file__).parents[2]
PRESETS = sorted((ROOT / "presets").glob("*.yaml"))
START = """\
format: 2
preset: mine
corpora:
  nips: {source: nips}
  roc: {source: roc}
"""


def expanded(text):
    return expand(parse_yaml(START + text, "mine.yaml"), "mine.yaml")


@pytest.mark.parametrize("preset", PRESETS, ids=lambda path: path.stem)
def test_each_preset_is_valid_and_holds_nothing_that_no_run_needs(preset):
    params = preset_params(preset)
    assert params.preset == preset.stem
    assert params.needed_by(params.keys(*RUN_TABLES)) == params.keys()


def test_the_catalogue_pins_each_file_and_model_once_and_no_preset_pins_any():
    catalogue = read_yaml(CATALOGUE)
    checksums = {}
    for source in catalogue["sources"].values():
        for download in source["downloads"]:
            assert checksums.setdefault(download["url"], download) == download
    assert max(Counter(model.get("hub") for model in catalogue["models"].values()).values()) == 1
    for values in map(read_yaml, PRESETS):
        entries = [*values.get("sources", {}).values(), *values.get("models", {}).values()]
        assert not any(entry.keys() & {"downloads", "hub"} for entry in entries)


def test_like_reaches_into_tables_and_replaces_lists():
    orderers = expanded("""
orderers:
  c: {like: b, training: {seed: 2}, tags: [c]}
  b: {like: a, training: {epochs: 3}}
  a: {method: stack, training: {epochs: 1, clip: 1.0}, tags: [a, b]}
""")["orderers"]
    assert orderers["c"]["training"] == {"epochs": 3, "clip": 1.0, "seed": 2}
    assert (orderers["c"]["method"], orderers["c"]["tags"]) == ("stack", ["c"])
    assert orderers["a"]["training"] == {"epochs": 1, "clip": 1.0}


def test_a_name_with_variables_stands_for_each_corpus_and_value():
    orderings = expanded("""
orderings:
  $corpus-$n: {for: {n: [1, 2]}, orderer: $corpus-x, inner: {n: $n, price: $5 or $more}}
  roc-2: {inner: {n: 9}}
""")["orderings"]
    assert [(name, each["orderer"], each["inner"]["n"]) for name, each in orderings.items()] == [
        ("nips-1", "nips-x", 1),
        ("nips-2", "nips-x", 2),
        ("roc-1", "roc-x", 1),
        ("roc-2", "roc-x", 9),
    ]
    assert orderings["roc-2"]["inner"]["price"] == "$5 or $more"


def test_the_catalogue_gives_only_what_is_named_and_not_defined():
    values = expanded("""
sources: {nips: {path: mine.tsv}}
embeddings: {past: {corpus: roc, model: comet}}
""")
    assert values["sources"]["nips"] == {"path": "mine.tsv"}
    assert (set(values["sources"]), set(values["models"])) == ({"nips", "roc", "comet"}, {"comet"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("orderers: {a: {like: b}, b: {like: a}}", "orderers.b.like: a is in the end like itself"),
        ("orderers: {stack: {}, b: {like: stak}}", "there is no stak; did you mean stack?"),
        ("orderers: {a-$n: {}}", r"orderers.a-\$n: add `for: {n: \[...\]}`"),
        ("orderers: {a: {for: {n: [1]}}}", "orderers.a.for: takes a list"),
        ("orderers: [a]", "orderers: should be a table"),
        ("orderers: {a: 3}", "orderers.a: should be a table"),
        ("orderers: {a: {corpus: nips, method: stack, encoders: 3}}", "encoders: should be a"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(OrdoError, match=f"mine.yaml: .*{message}"):
        check_params(expanded(text), "mine.yaml")


def test_a_preset_with_no_shorthand_is_copied_with_its_comments(write):
    text = (ROOT / "params.yaml").read_text().partition("\n")[2] + "# Mine.\n"
    assert render_preset(write("mine.yaml", text)) == text
