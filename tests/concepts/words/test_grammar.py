import pytest

from ordo.concepts.words.alignment import split_words
from ordo.concepts.words.grammar import has_main_clause
from tests.concepts.tiny import ROOT


@pytest.mark.parametrize(
    "text",
    [
        "Unless you fail to study.",
        "Although she was reluctant to give up.",
        "A dancer in a costume on stage.",
        "A team of dogs pulling a sled in the snow.",
        "",
    ],
)
def test_a_caption_or_a_lone_subordinate_clause_has_no_main_clause(text):
    assert not has_main_clause(split_words(text))


def test_nearly_all_whole_sentences_have_one():
    rows = (ROOT / "data/written/sentences.tsv").read_text().splitlines()[1:]
    found = [has_main_clause(split_words(row.split("\t")[1])) for row in rows]
    assert sum(found) > 0.99 * len(found) > 1000
