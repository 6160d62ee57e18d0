# ruff: noqa: F811
import socket

import pytest

from ordo.endpoints.client import THINKING_TOKENS, Client
from ordo.endpoints.settings import ServerSettings
from ordo.errors import OrdoError
from tests.endpoints.mock import KEY, Response, completion, error, server  # noqa: F401

PROMPT = {"messages": [{"role": "user", "content": "Well?"}]}
OUT_OF_TOKENS = error(400, "Could not finish the message because max_tokens was reached.")


def client(server, replies=None, **more):
    settings = {"url": server.url, "model": "m", "key_variable": "TEST_KEY", "retries": 2}
    return Client(ServerSettings(**settings | more), replies)


def ask(client, max_tokens=40):
    return client.ask(PROMPT, max_tokens, lambda reply: reply.answer or None)


def test_passing_faults_are_retried_and_a_rerun_asks_for_nothing(server, tmp_path):
    server.responses = [error(429), error(500)]
    assert ask(client(server, tmp_path)) == ask(client(server, tmp_path)) == "A dog runs."
    assert len(server.seen) == 3
    assert KEY not in next(tmp_path.iterdir()).read_text()


@pytest.mark.parametrize(("finish", "requests"), [("stop", 1), ("length", 2)])
def test_raising_max_tokens_buys_only_what_was_cut_off(server, tmp_path, finish, requests):
    server.responses = [completion("One.", finish)]
    ask(client(server, tmp_path), 40)
    ask(client(server, tmp_path), 100)
    assert len(server.seen) == requests


@pytest.mark.parametrize("change", [{"model": "other"}, {"temperature": 0.5}])
def test_another_model_or_temperature_is_asked_anew(server, tmp_path, change):
    ask(client(server, tmp_path))
    ask(client(server, tmp_path, **change))
    assert len(server.seen) == 2


def test_content_may_be_a_list_of_parts(server):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    parts = [thought, {"type": "text", "text": "A cat "}, {"type": "text", "text": "sits."}]
    server.responses = [completion(parts)]
    assert ask(client(server)) == "A cat sits."


def test_a_reply_that_ends_in_half_a_character_can_be_kept(server, tmp_path):
    server.responses = [completion("Café \ud83d", "length")]
    assert ask(client(server, tmp_path)) == ask(client(server, tmp_path)) == "Café ?"


@pytest.mark.parametrize(
    ("response", "message", "requests"),
    [
        (error(401), "put a valid one in TEST_KEY", 1),
        (error(404, "no such model"), "404: no such model; check the model's name", 1),
        (error(429, "Slow down"), "limits the rate of requests", 3),
        (error(429, code="insufficient_quota"), "quota is spent", 1),
        (error(402), "quota is spent", 1),
        (error(503), "the fault is the server's", 3),
        (error(200, "upstream\nbroke"), "upstream broke; the fault is the server's", 1),
        (Response({"detail": "bad field"}, 422), "422: bad field", 1),
        (Response({"error": "unloaded"}, 400), "400: unloaded", 1),
        *((Response(body), "sent no completion", 1) for body in ("", "<html>", [], {})),
        *((Response({"choices": bad}), "sent no completion", 1) for bad in (None, [], [1], [{}])),
        (completion(7), "sent no completion", 1),
        (completion(None), r"no answer \(stop", 1),
        (completion("<think>Dogs run.</think>"), "no answer", 1),
        (completion("A dog runs.", "content_filter"), "content_filter", 1),
        (completion("A dog runs.", "error"), r"no answer \(error", 1),
        (Response({"choices": [{"message": {"content": "No.", "refusal": "No."}}]}), "refusal", 1),
        (OUT_OF_TOKENS, "cut off; raise max_tokens", 2),
    ],
)
def test_a_fault_gets_one_line_and_is_not_kept(server, tmp_path, response, message, requests):
    server.respond = lambda _: response
    with pytest.raises(OrdoError, match=message) as raised:
        ask(client(server, tmp_path))
    assert "\n" not in str(raised.value)
    assert len(server.seen) == requests
    assert not list(tmp_path.iterdir())


def test_a_server_that_wants_a_key_says_how_to_name_one(server):
    server.responses = [error(401)]
    with pytest.raises(OrdoError, match="name that in key_variable"):
        ask(client(server, key_variable=None))


def test_a_server_that_is_not_running_is_named(server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        with pytest.raises(OrdoError, match=f"{url} gave no answer"):
            ask(client(server, url=url, retries=0))


@pytest.mark.parametrize("spent", [completion("<think>\nWell.", "length"), OUT_OF_TOKENS])
def test_a_model_that_spends_its_tokens_on_reasoning_is_given_room(server, spent):
    server.responses = [spent, completion("Well.</think>\nDogs run.")]
    thinker = client(server)
    assert [ask(thinker), ask(thinker)] == ["Dogs run.", "A dog runs."]
    limits = [request.body["max_tokens"] for request in server.seen]
    assert limits == [40, 40 + THINKING_TOKENS, 40 + THINKING_TOKENS]


def test_a_reasoning_model_is_sent_only_what_it_takes(server, log):
    server.responses = [
        error(400, param="max_tokens", code="unsupported_parameter"),
        error(400, param="temperature", code="unsupported_value"),
    ]
    assert ask(client(server)) == "A dog runs."
    assert server.seen[-1].body == {"model": "m", "max_completion_tokens": 40, **PROMPT}
    assert "m takes no temperature" in log.text
