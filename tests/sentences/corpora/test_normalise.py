import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordo.sentences.corpora.normalise import normalise


@pytest.mark.parametrize(
    ("typed", "tokenised", "expected"),
    [
        (
            "He said, \u201cI don\u2019t!\u201d",
            "he said , `` i do n't ! ''",
            'he said, " i don\'t! "',
        ),
        ("It cost $3.50 (or 5%).", "it cost $ 3.50 ( or 5 % ) .", "it cost $3.50 (or 5%)."),
        ("Tom's well-known dog", "tom 's well - known dog .", "tom's well-known dog."),
        ("बिल्ली सो गई।", "बिल्ली  सो गई।", "बिल्ली सो गई।"),
    ],
)
def test_typed_and_tokenised_text_get_one_spelling(typed, tokenised, expected):
    assert normalise(typed) == normalise(tokenised) == f" {expected}"


@given(st.text("aB1 .,;:!?()$%", max_size=30))
def test_neither_case_nor_spaces_around_marks_matter(text):
    assert normalise(re.sub(r"([^\w ])", r" \1 ", text).upper()) == normalise(text)
