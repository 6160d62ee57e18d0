import json
import os
import re

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from ordo.cli.score import score_sentences
from ordo.concepts.evaluation.cider import cider
from ordo.concepts.evaluation.metrics import score_text
from ordo.concepts.evaluation.score import score_files
from ordo.concepts.evaluation.statistics import mean, tau
from ordo.concepts.sets.parsing import Row
from ordo.concepts.sets.prepare import group_rows, mend_sets
from ordo.concepts.sets.readers import read_concept_file
from ordo.concepts.words.alignment import covered
from ordo.errors import OrdoError

METEOR = bool(os.environ.get("ORDO_SLOW_TESTS"))
"""It needs Java, and most of a minute."""

TEXT = st.lists(st.sampled_from("bcd"), min_size=1, max_size=9).map(" ".join)
CORPUS = st.lists(st.tuples(TEXT, st.lists(TEXT, min_size=1, max_size=3)), min_size=2, max_size=6)
SETS = group_rows([Row(["dog", "run"], ["A dog runs."]), Row(["cat", "sit"], ["The cat sat."])])


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(CORPUS)
def test_bleu_and_cider_match_coco_caption(corpus):
    from pycocoevalcap.bleu.bleu import Bleu
    from pycocoevalcap.cider.cider import Cider

    predictions, references = zip(*corpus, strict=True)
    theirs = dict(enumerate(references)), {n: [text] for n, text in enumerate(predictions)}
    assert cider(predictions, references) == pytest.approx(Cider().compute_score(*theirs)[1])
    sets = group_rows([Row([f"x{n}"], group) for n, group in enumerate(references)])
    scores = score_text(sets, [[text] * len(group) for text, group in corpus]).scores
    if scores["bleu4"]:  # With no match, coco-caption's epsilon gives it a little over zero.
        bleu = Bleu(4).compute_score(*theirs, verbose=0)[0]
        assert [scores["bleu3"], scores["bleu4"]] == pytest.approx([100 * x for x in bleu[2:]])


def test_the_official_log_is_reproduced(shared_data):
    dev = shared_data / "mirror" / "commongen"
    scores = score_files(
        shared_data / "outputs" / "lin2020-bart-large.txt",
        dev / "commongen.dev.src_alpha.txt",
        [dev / "commongen.dev.tgt.txt"],
        ["meteor"] if METEOR else [],
    ).means
    published = {
        "bleu3": (37.0, 0.1),
        "bleu4": (27.5, 0.1),
        "cider": (14.12, 0.1),
        "rouge2": (22.13, 0.4),
        "rougeL": (43.02, 0.4),
    } | ({"meteor": (31.0, 0.1)} if METEOR else {})
    for name, (figure, tolerance) in published.items():
        assert scores[name] == pytest.approx(figure, abs=tolerance), name


def test_coverage_agrees_line_by_line_with_lemminflect_and_is_near_the_official_log(shared_data):
    """The official script asks a tagger for one lemma a word, and so misses a few true forms."""
    import lemminflect

    dev = shared_data / "mirror/commongen"
    rows = read_concept_file(dev / "commongen.dev.src_alpha.txt", dev / "commongen.dev.tgt.txt")
    sets = {row: each.concepts for each in mend_sets(group_rows(rows)) for row in each.rows}
    lines = (shared_data / "outputs/lin2020-bart-large.txt").read_text().splitlines()
    shares, gained, lost = [], set(), set()
    for row, line in enumerate(lines):
        concepts, words = set(sets[row]), re.findall(r"[a-z]+", line.lower())
        found = set(covered(sorted(concepts), line))
        listed = (
            x for word in words for each in lemminflect.getAllLemmas(word).values() for x in each
        )
        theirs = concepts & {*words, *listed}
        gained, lost = gained | (found - theirs), lost | (theirs - found)
        shares.append(100 * len(found) / len(concepts))
    assert gained == {"burger", "sunglass"}  # Plurals that LemmInflect lacks.
    assert lost == {"cut", "shoot"}  # "a cutting board" and "a shot"
    assert 0 < sum(shares) / len(shares) - 97.56 < 0.64


def test_tau_is_the_best_over_the_references_on_the_concepts_that_each_has():
    sets = group_rows([Row(list("xyz"), ["z y x", "x z y"]), Row(list("uvw"), ["v u", "w"])])
    assert tau(sets, [list("xyz"), list("uvw")]).per_set == pytest.approx([1 / 3, -1])


def test_an_interval_is_as_wide_as_theory_says():
    low, high = mean([[n % 2] for n in range(400)], 1, "").interval()
    assert [low, high] == pytest.approx([0.5 - 1.96 / 40, 0.5 + 1.96 / 40], abs=0.006)


def test_empty_sentences_score_zero():
    scores = score_text(SETS, [[""], [""]]).scores
    assert [scores[name] for name in ("bleu4", "rougeL", "cider", "coverage")] == [0] * 4


def test_without_java_meteor_and_spice_are_null_with_a_reason(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = score_text(SETS, [["A dog runs."], ["A cat."]], ["meteor", "spice"])
    assert result.scores["meteor"] is result.scores["spice"] is None
    assert result.reasons == dict.fromkeys(["meteor", "spice"], "needs Java on PATH")


@pytest.fixture
def files(tmp_path):
    (tmp_path / "src").write_text("dog run\ndog run\ncat sit\n")
    (tmp_path / "tgt").write_text("A dog runs.\nRun, dog!\nThe cat sat down.\n")
    return tmp_path / "predicted", tmp_path / "src", tmp_path / "tgt"


@pytest.mark.parametrize(
    ("text", "coverage"),
    [
        ("A dog runs.\nA dog runs.\nA cat.\n", 250 / 3),
        ("A dog runs.\nA cat.\n", 250 / 3),
        ("A dog runs.\n\nA cat.\n", 50),
    ],
)
def test_the_command_takes_a_line_for_each_reference_or_each_set(files, text, coverage):
    files[0].write_text(text)
    app = typer.Typer()
    app.command()(score_sentences)
    predicted, concepts, references = map(str, files)
    arguments = [predicted, "--concepts", concepts, "--references", references]
    result = CliRunner().invoke(app, [*arguments, "--json", "--no-java"])
    scores = json.loads(result.stdout)
    assert " ".join(list(scores)[:9]) == "bleu3 bleu4 rouge2 rougeL meteor cider spice coverage tau"
    assert scores["coverage"] == pytest.approx(coverage)
    assert "no meteor" in result.stderr


def test_the_wrong_number_of_predictions_is_refused(files):
    files[0].write_text("A dog runs.\n")
    with pytest.raises(OrdoError, match="has 1 sentences; give one for each of the 3 references"):
        score_files(*files[:2], files[2:], [])
