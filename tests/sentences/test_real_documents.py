"""`check`, `shuffle`, and `order` on exercises, from the command line."""

import json

import pytest

from ordo import Finding, Orderer, OrdoError
from ordo.artifacts.cards import read_card
from ordo.sentences.orderings.repairs import moved
from tests.sentences.test_questions import order_score, scorer  # noqa: F401

pytestmark = pytest.mark.xdist_group("sentences")
STORY = ["Ada lit the stove.", "She fried an egg.", "She ate it at once.", "Then she left."]


@pytest.fixture(scope="module")
def model(track):
    return "--model", track.run("spliced").export


@pytest.fixture(scope="module")
def orderer(model):
    return Orderer.load(model[1])


@pytest.mark.parametrize(
    ("name", "form"),
    [("a.md", "# Eggs\r\n\r\n> {}\r\n> {} {} {}\r\n"), ("a.txt", "\n{} {}  {} {}\n\n\n")],
)
def test_check_points_at_the_sentence_and_fix_moves_it(ordo, model, orderer, tmp_path, name, form):
    (path := tmp_path / name).write_bytes((text := form.format(*STORY)).encode())
    [found], flags = orderer.check(STORY, 0), [*model, "--threshold", 0]
    record = json.loads(ordo("check", path, *flags, "--json", status=1).out)
    assert text[record["start"] : record["end"]] == STORY[found.index]
    assert text.split("\n")[record["line"] - 1][record["column"] - 1 :].startswith(
        STORY[found.index]
    )
    line = f"{path}:{record['line']}:{record['column']}: {record['message']}\n"
    assert ordo("check", path, path, *flags, status=1).out == 2 * line
    repaired = form.format(*moved(STORY, found.index, found.place))
    assert ordo("check", path, *flags, "--fix").out == repaired
    assert ordo("check", path, *model, "--threshold", 1).out == ""


def test_fix_keeps_a_sentence_that_does_not_belong(ordo, model, monkeypatch):
    monkeypatch.setattr(Orderer, "check", lambda *_: [Finding(1, None, 0.99)])
    out, err = ordo("check", "-", *model, "--fix", stdin=" ".join(STORY))
    assert out == " ".join(STORY)
    assert 'stdin:1:20: "She fried an egg." does not seem to belong' in err


def test_the_stage_fits_the_check_and_reports_the_rates_that_the_api_gives(track, orderer):
    alarms = [bool(orderer.check(story)) for story in track.splits["test"]]
    rates = read_card(track.run("spliced").scores / "scores.json")["check"]
    assert rates["false_alarms"] == 100 * sum(alarms) / len(alarms)
    fitted = read_card(track.run("spliced").scores / "decoding.json")["checker"]
    top = max(orderer.check(story, 0)[0].confidence for story in track.splits["valid"])
    assert top == pytest.approx(fitted["threshold"], abs=2e-3)


def test_an_exercise_is_answered_in_its_labels_and_among_its_options(
    ordo,
    model,
    orderer,
    scorer,  # noqa: F811
    tmp_path,
):
    exercise = ordo("shuffle", "-", "--key", tmp_path / "key", stdin=" ".join(STORY)).out
    shown = dict(line.split(") ") for line in exercise.splitlines()[1:])
    assert [shown[label] for label in (tmp_path / "key").read_text().split()[1:]] == STORY

    def ask(*flags, more=""):
        return ordo("order", "-", *model, *flags, stdin=exercise + more).out

    sentences = list(shown.values())
    assert [shown[x] for x in ask("--labels").split()] == orderer.order(sentences).sentences
    options, total = ["DCBA", "BADC", "ACBD"], order_score(scorer, sentences)
    best = max(options, key=lambda option: total(map("ABCD".index, option)))
    assert ask("--labels", "--among", ",".join(options)) == " ".join(best) + "\n"
    pasted = "".join(f"({n}) {option}\n" for n, option in enumerate(options, 1))
    assert json.loads(ask("--json", more=pasted))["option"] == f"({options.index(best) + 1}) {best}"


def test_insert_keeps_a_lists_heading_and_numbers(ordo, model, orderer):
    form, expected = "Eggs:\n1. {}\n2. {}\n", orderer.insert(STORY[2], STORY[:2]).sentences
    out, _ = ordo("insert", STORY[2], "-", *model, stdin=form.format(*STORY))
    assert out == (form + "3. {}\n").format(*expected)


@pytest.mark.parametrize(
    "call",
    [
        lambda x: x.order({"A.": 1, "B.": 2}),
        lambda x: x.order_batch(None),
        lambda x: x.order_batch({"a": STORY}),
        lambda x: x.check(STORY, "high"),
        lambda x: x.choose(STORY, []),
        lambda x: x.choose(STORY, ["ABCD"]),
        lambda x: x.choose(STORY, [0, 1, 2, 3]),
        lambda x: x.choose(STORY, [[0, 1, 2, 2]]),
        lambda x: x.load(5),
    ],
)
def test_a_wrong_type_is_an_ordo_error(orderer, call):
    with pytest.raises(OrdoError):
        call(orderer)


def test_one_sentence_is_scored_with_one_warning(ordo, model):
    err = ordo("coherence", "-", *model, stdin="One.\n\nTwo.\n").err
    assert err.count("its score says little") == 1
