from pathlib import Path

import pytest

from ordo.params.presets import preset_params
from ordo.params.slots import Key
from ordo.report.caveats import DEMO, caveats, paper_dataset
from ordo.report.published import CORPORA

PRESETS = Path(__file__).parents[2] / "presets"


@pytest.mark.parametrize(
    ("preset", "expected"),
    [
        ("demo", [None, None]),
        ("cpu", ["NeurIPS", "ROCStory", "CommonGen"]),
        ("paper", [*CORPORA, "CommonGen"]),
    ],
)
def test_the_presets_datasets_are_known_as_the_papers(preset, expected):
    params = preset_params(PRESETS / f"{preset}.yaml")
    assert [
        paper_dataset(params, key) for key in params.keys("corpora", "concept_sets")
    ] == expected


def test_a_users_file_is_no_benchmark_by_its_name_but_by_the_published_counts(draft):
    draft.values["sources"]["nips"] = {"path": "my-data/nips.tsv"}
    assert paper_dataset(draft.params, Key("corpora", "nips")) is None
    draft.values["corpora"]["nips"]["published"] = CORPORA["AAN"]
    assert paper_dataset(draft.params, Key("corpora", "nips")) == "AAN"


def test_a_stand_in_is_named_once_and_only_for_runs_that_use_it(study):
    note = "stand-in: lab/small stands in for COMET."
    assert study.run("orderings.stack").notes.count(note) == 1
    assert note not in study.run("orderings.plain").notes


def test_roc_small_is_a_subset_with_its_own_validation_split(study):
    scores = {"counts": {"train": 9000, "valid": 816, "test": 9816}, "notes": []}
    assert caveats(study.params, Key("orderings", "roc"), scores) == [
        ("split", "The train split has 9,000 documents; the paper's has 78,529."),
        ("split", "The valid split has 816 documents; the paper's has 9,816."),
        ("subset", "Trained on 11% as many documents of ROCStory as the paper."),
    ]


def test_a_difference_that_the_corpus_reported_is_not_repeated(draft):
    draft.values["corpora"]["nips"]["published"] = CORPORA["NeurIPS"]
    note = "The train split keeps 2,427 of the paper's 2,448 documents."
    scores = {"counts": CORPORA["NeurIPS"] | {"train": 2427}, "notes": [note]}
    assert caveats(draft.params, Key("orderings", "plain"), scores) == [("split", note)]


@pytest.mark.parametrize(
    ("sets", "words"), [(993, ["993 dev sets"]), (50, ["50 sets"]), (1497, [])]
)
def test_commongen_is_marked_unless_it_is_the_papers_test_split(study, sets, words):
    found = caveats(study.params, Key("plans", "random"), {"counts": {"test": sets}, "notes": []})
    assert len(found) == len(words)
    for (mark, text), phrase in zip(found, words, strict=True):
        assert mark == "split"
        assert phrase in text


def test_an_oracle_and_a_subset_reach_the_report_from_the_stages(study):
    marks = {caveat.mark for caveat in study.run("generations.from-example").caveats}
    assert marks == {"split", "oracle", "subset"}


def test_the_demo_data_says_what_it_is(draft):
    draft.values["sources"]["mine"]["path"] = "data/demo/documents"
    assert ("demo", DEMO) in draft.run("orderings.mine").caveats
    assert ("demo", DEMO) not in draft.run("orderings.stack").caveats
