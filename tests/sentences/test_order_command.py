import json

import pytest

from ordo import Orderer

pytestmark = pytest.mark.xdist_group("sentences")

STORY = ['She said, "yes".', "Mary baked a pie. 🥧", "Tom asked for a slice.", "Il l'a mangée."]


@pytest.fixture
def model(track):
    return track.run("crossread").export


@pytest.fixture
def expected(model):
    return Orderer.load(model).order(STORY)


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("story.tsv", lambda story: "\t".join(story) + "\nAlone.\n"),
        ("story.txt", lambda story: "\n".join(story) + "\n\nAlone.\n"),
        (
            "story.jsonl",
            lambda story: json.dumps({"id": 7, "sentences": story}, ensure_ascii=False) + "\n",
        ),
    ],
)
def test_a_file_is_printed_in_its_own_form(ordo, model, expected, tmp_path, name, form):
    assert expected.sentences != STORY
    (tmp_path / name).write_text(form(STORY), encoding="utf-8")
    assert ordo("order", tmp_path / name, "--model", model).out == form(expected.sentences)


def test_json_has_the_order_the_sentences_and_the_confidence(ordo, model, expected):
    out, _ = ordo("order", "-", "--model", model, "--json", stdin="\n".join(STORY))
    keys = ("order", "sentences", "confidence")
    assert json.loads(out) == {key: getattr(expected, key) for key in keys} | {"line": 1}


def test_explain_shows_the_pairs_as_they_are_ordered(ordo, model, expected):
    out, _ = ordo("order", "-", "--model", model, "--explain", stdin="\n".join(STORY))
    first, *rest = expected.order
    row = ["1", "-", *(f"{expected.probabilities[first][other]:.2f}" for other in rest)]
    assert row in [line.split() for line in out.splitlines()]
    assert f"4. {expected.sentences[3]}" in out
    assert out.count(" before ") == 1 + len(expected.doubtful_pairs())
