from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ordo.errors import OrdoError
from ordo.sentences.documents.prose import split, split_sentences

DEMO = Path(__file__).parents[3] / "data/demo/documents"
PIECES = [*"aB.!?\"'()“”。…😀é\n\xa0\u3000", " ", ". ", "Mr. ", " A. ", "[1]", " 1. ", " 2. "]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Ames paid $3.50 on Monday.", "See Fig. 2, e.g. the top row."],
        ['"Is it you? Come in!" she said.', "He came in."],
        ["we rank the items .", "then we sort them ."],
        ["We met Ms. Ode.", "Add 2 tsp. salt.", "Lee et al. [4] agree.", "It hurt me.", "I left."],
        ['Take a 12" pan.', "Oil it.", 'Cut 1" strips.', "Heat to 90 degrees C.", "Wait."],
        ["'Twas the '80s.", "We danced.", "The boys' band played.", "He said, 'Go. Now.'"],
        ["In the \u201870s, we danced.", "It\u2019s over."],
        ["We drove to Ft. Worth.", "Sgt. Lee met us.", "It was 9 ft.", "We left."],
        ["It opened in 1821.\u00b9", "It burned.[^fire]", "It fell.[1][2]", "It is gone.[who?]"],
        ["It cut the rate.12", "Two disagreed.13,14", "Use version 3.12 Beta or v1.2 Pro."],
        ["We won! \U0001f389", "<b>She left.</b>", "It rained.<sup>3</sup>", "**Run.**", "Go."],
        ["It shut at 9 p.m. Friday for good.", "We left at 5 p.m.", "It rained."],
        ["See tab. 4.", "Compare Roe, ed. (1998) with it.", "Pull the tab.", "Drink."],
        ["Simmer for 5 min.", "Drain it."],
        ["1. Boil it.", "2. See Fig. 3.", "Then wait.", "3. Eat."],
        ["1. Boil it", "2. Drain it"],
        ["Это дом.", "Он большой."],
        ["It\xa0was\xa0cold.", "Two  spaces\nand a break stay."],
    ],
)
@pytest.mark.parametrize("gap", [" ", "\n", "\xa0 "])
def test_prose_is_split_where_a_reader_would(sentences, gap):
    assert split_sentences(gap.join(sentences)) == sentences


@pytest.mark.parametrize("sentences", [["他来了。", "她走了。"], ["यह घर है। ", "वह बड़ा है।"]])
def test_other_scripts_have_their_own_full_stops(sentences):
    assert split_sentences("".join(sentences)) == [each.strip() for each in sentences]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
@example("A\xa0. Then")
def test_splitting_loses_nothing_but_spaces(text):
    sentences = split_sentences(text)
    assert all(sentence and sentence in text for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())


def test_joined_demo_documents_come_apart_as_they_were_written():
    rows = (DEMO / "train.tsv").read_text(encoding="utf-8").splitlines()
    right = sum(split_sentences(row.replace("\t", " ")) == row.split("\t") for row in rows)
    assert right >= 0.97 * len(rows)


def test_split_takes_abbreviations_and_gives_offsets():
    text = " We saw Oak Twp. Hall.  It shut."
    assert len(split(text)) == 3
    assert split(text, ["Twp."]) == split(text, ["Twp"]) == ["We saw Oak Twp. Hall.", "It shut."]
    assert split(text, ["Twp"], offsets=True) == [(1, 22), (24, 32)]
    with pytest.raises(OrdoError, match="a list of strings"):
        split(text, "Twp")
