# ruff: noqa: F811
import json

import pytest
import requests

from ordo.concepts.generations.endpoints import EndpointWriter, find_sentence
from ordo.concepts.generators.settings import EndpointSettings
from ordo.endpoints.replies import Reply
from ordo.errors import OrdoError
from tests.endpoints.mock import completion, server  # noqa: F401

SHOTS = [(["cat", "sit"], "A cat sits.")]
RELEASED_NAMES = {
    "chat": "43553e5e42d5ca25e98771df74ea396f0da21e75a08f38ece938511d324b9f84.json",
    "completions": "4d36a71ec2a7b6dc90b5baeeaaedcbca7794167829289b31d110e92bf21b2e91.json",
}
"""The files in which 0.2.0 kept the replies to one request, with 40 as its max_tokens."""


def endpoint(url, replies=None, max_tokens=40, **more):
    return EndpointWriter(EndpointSettings(url=url, model="m", **more), SHOTS, max_tokens, replies)


def test_a_few_shot_prompt_shows_its_examples_and_the_order(server):
    (output,) = endpoint(server.url, ordered=True).write([["run", "dog"]])
    (request,) = server.seen
    assert request.path == "/v1/chat/completions"
    shown, answer, asked = (message["content"] for message in request.body["messages"])
    assert ("[cat, sit]" in shown, answer, "[run, dog]" in asked) == (True, "A cat sits.", True)
    assert (output.sentence, output.order) == ("A dog runs.", ["dog", "run"])


def test_a_fine_tuned_model_gets_the_prompt_that_it_was_trained_on(server):
    (output,) = endpoint(server.url, api="completions").write([["dog", "run"]])
    assert server.seen[0].path == "/v1/completions"
    assert server.seen[0].body["prompt"].endswith("in the concept set: dog run ->")
    assert output.sentence == "A dog runs."


@pytest.mark.parametrize("api", RELEASED_NAMES)
@pytest.mark.parametrize(
    ("kept", "max_tokens"),
    [({"finish_reason": "stop"}, 40), ({"finish_reason": "stop"}, 64), ({}, 40)],
)
def test_replies_that_a_release_kept_are_found(write, monkeypatch, api, kept, max_tokens):
    monkeypatch.delattr(requests.Session, "post")
    card = {"format": 1, "reply": "Sure!\n\nThe dog ran.", **kept}
    replies = write(RELEASED_NAMES[api], json.dumps(card)).parent
    writer = endpoint("http://127.0.0.1:8000/v1", replies, max_tokens, api=api, ordered=True)
    assert writer.write([["dog", "run"]])[0].sentence == "The dog ran."


@pytest.mark.parametrize(
    "kept", [{"reply": "A dog"}, {"reply": "A dog ran.", "finish_reason": "content_filter"}]
)
def test_a_bad_reply_that_a_release_kept_is_asked_for_again(server, tmp_path, kept):
    endpoint(server.url, tmp_path).write([["dog", "run"]])
    next(tmp_path.iterdir()).write_text(json.dumps({"format": 1, **kept}))
    assert endpoint(server.url, tmp_path).write([["dog", "run"]])[0].sentence == "A dog runs."


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (completion("A dog runs to the", "length"), "cut off; raise max_tokens"),
        (completion("I'm sorry, but I can't help with that."), "no answer.*I'm sorry"),
    ],
)
def test_a_reply_with_no_sentence_names_its_set_and_is_not_kept(server, tmp_path, reply, message):
    server.responses = [reply]
    with pytest.raises(OrdoError, match=f"for `dog run`, .*{message}"):
        endpoint(server.url, tmp_path).write([["dog", "run"]])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "reply",
    [
        "Sure!\n\n{}",
        "Sure! {}",
        'Sure:\n"{}"',
        "What a fun challenge!\n{}",
        "Sure, here is a sentence with dog, run and park.\n\n{}",
        "Certainly! Here's one sentence for you: “{}”",
        "**Sentence**\n\n{}",
        "**Sentence:** {}",
        "**A dog's run in the park!**\n{}",
        "## Dog, run, park\n{}\n---",
        "```text\n{}\n```",
        "`{}`",
        "> *{}*\n\nThis sentence has the concepts dog, run and park.",
        "1. {}\n2. The dog runs in a park.",
        "    {}",
        "Hm, dogs.\n</think>\n\n{}",
    ],
)
def test_the_sentence_is_found_among_what_chat_models_add(reply):
    text = reply.format("The dog runs.")
    assert find_sentence(Reply(text, "stop"), ["dog", "run", "park"]) == "The dog runs."


@pytest.mark.parametrize(
    ("text", "concepts"),
    [
        ("I can't throw the ball to the dog.", "throw ball dog"),
        ("Sorry, the dog ate the ball.", "dog eat ball"),
        ("The teacher writes a sentence on the board.", "teacher write board"),
        ("Of course, the dog runs.", "dog course run"),
        ("The judge reads the sentence: ten years.", "judge read year"),
        ('"Run" or "dog"', "dog run"),
        ("a dog runs", "dog run"),
        ("A cat sleeps.", "dog run"),
    ],
)
def test_a_sentence_stays_as_it_is_however_poor(text, concepts):
    assert find_sentence(Reply(text, "stop"), concepts.split()) == text


@pytest.mark.parametrize(
    ("text", "finish", "sentence"),
    [
        ("The dog runs.\nIt has all the", "length", "The dog runs."),
        ("Here it is:\n", "length", None),
        ("What fun!\n\nThe dog runs to", "length", None),
        ("Sure!", "stop", None),
        ("Sure, I can help with that.", "stop", None),
        ("**Result**\n```\n```", "stop", None),
        ("I cannot write a sentence with dog and run.", "stop", None),
        ("As an AI, I won't do that.\nAsk me about a dog that runs.", "stop", None),
    ],
)
def test_only_a_whole_sentence_counts(text, finish, sentence):
    assert find_sentence(Reply(text, finish), ["dog", "run"]) == sentence
