# ruff: noqa: F811
import re
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordo.endpoints.replies import Reply
from ordo.errors import OrdoError
from ordo.sentences.systems.prompted import (
    PromptedOrder,
    PromptedOrderer,
    PromptedSettings,
    read_answer,
)
from tests.endpoints.mock import completion, server  # noqa: F401

STORY = ["A wakes.", "B eats.", "C works.", "D sleeps."]


def orderer(server, replies=None, **more):
    return PromptedOrderer(PromptedSettings(url=server.url, model="m", **more), replies)


def listed(message):
    return dict(re.findall(r"^\[(\d+)\] (.*)", message["content"], re.MULTILINE))


def alphabetical(body):
    sentences = listed(body["messages"][-1])
    return completion(", ".join(sorted(sentences, key=sentences.get)))


def test_every_shuffle_asks_one_question_and_gets_the_models_order(server, tmp_path):
    server.respond = alphabetical
    for items in permutations(STORY):
        answer = orderer(server, tmp_path).order(items)
        assert ([items[index] for index in answer.order], answer.repaired) == (STORY, False)
    assert len(server.seen) == 1


def test_a_model_that_says_nothing_useful_gains_nothing_from_the_true_order(server, stories):
    answers = [orderer(server).order(story) for story in stories[:60]]
    assert all(answer.repaired for answer in answers)
    first_is_right = [answer.order[0] == 0 for answer in answers]
    assert sum(first_is_right) < 25


def test_shots_are_shuffled_training_documents_with_their_true_answers(server, stories):
    def shots(seed, train):
        prompted = orderer(server, shots=3, seed=seed)
        prompted.fit(train, [STORY])
        prompted.order(STORY)
        *turns, _ = server.seen[-1].body["messages"]
        pairs = list(zip(turns[::2], turns[1::2], strict=True))
        assert any(not answer["content"].startswith("1, 2, 3") for _, answer in pairs)
        return [
            [listed(asked)[n] for n in answer["content"].split(", ")] for asked, answer in pairs
        ]

    drawn = shots(0, stories)
    assert len(drawn) == 3
    assert all(document in stories for document in drawn)
    assert shots(0, stories[::-1]) == drawn != shots(1, stories)


def test_shots_need_enough_training_documents(server):
    with pytest.raises(OrdoError, match="call `fit` first"):
        orderer(server, shots=2).order(STORY)
    with pytest.raises(OrdoError, match="only 1 training documents"):
        orderer(server, shots=2).fit([STORY, ["Alone."]], [])


def test_one_sentence_needs_no_request(server):
    assert orderer(server).order(["Alone."]) == PromptedOrder([0], repaired=False)
    assert not server.seen


@pytest.mark.parametrize(
    "text",
    [
        "3, 1, 2",
        "[3] > [1] > [2]",
        "```json\n[3, 1, 2]\n```",
        "Sure! The order of the 3 sentences is **3, 1 and 2**.",
        "Sentence 3 -> Sentence 1 -> Sentence 2",
        "1. [3] In 1999, she left.\n2. [1] She had 2 cats.\n3. [2] Both came.",
        "1. 3\n2. 1\n3. 2",
        "3. She left.\n1. She had cats.\n2. Both came.",
        "[1] may open it, or [2], or [3]. Perhaps 1, 3, 2.\nFinal answer: 3, 1, 2",
        "<think>1, 2, 3</think>3 1 2",
    ],
)
def test_a_whole_order_is_read_however_it_is_written(text):
    assert read_answer(Reply(text, "stop"), 3) == PromptedOrder([2, 0, 1], repaired=False)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("4, 2", [4, 2, 1, 3]),
        ("2, 2, 4, 1, 3", [2, 4, 1, 3]),
        ("0, 3, 9, 1, 2, 4", [3, 1, 2, 4]),
        ("I can't tell.", [1, 2, 3, 4]),
        ("1. She left.\n2. She had cats.\n3. Both came.\n4. They slept.", [1, 2, 3, 4]),
    ],
)
def test_any_other_reply_is_repaired_by_the_rule_and_counted(text, numbers):
    expected = PromptedOrder([number - 1 for number in numbers], repaired=True)
    assert read_answer(Reply(text, "stop"), 4) == expected


@given(st.text("0123456789, []\n.a"), st.integers(2, 12))
def test_any_reply_gives_a_permutation(text, count):
    assert sorted(read_answer(Reply(text, "stop"), count).order) == list(range(count))
