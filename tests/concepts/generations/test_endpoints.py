import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ordo.artifacts.cards import write_card
from ordo.concepts.generations.endpoints import THINKING_TOKENS, Endpoint, find_sentence
from ordo.concepts.generators.settings import EndpointSettings
from ordo.errors import OrdoError

REPLY = 'Sure:\n"A dog runs."'


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers["Authorization"], body))
        status = self.server.faults.pop(0) if self.server.faults else 200
        text, finish = self.server.replies.pop(0) if self.server.replies else (REPLY, "stop")
        choice = {"text": " A dog runs.", "message": {"content": text}, "finish_reason": finish}
        reply = {"choices": [choice]} if status == 200 else {"error": {"message": "no such model"}}
        if finish == 400:
            message = "Could not finish the message because max_tokens or model output limit was "
            status, reply = 400, {"error": {"message": message + "reached.", "code": None}}
        if refused := [name for name in self.server.refuses if name in body]:
            self.server.replies.insert(0, (text, finish))
            error = {"message": "Unsupported", "param": refused[0], "code": "unsupported_parameter"}
            status, reply = 400, {"error": error}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("TEST_KEY", "not-a-real-key")
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.seen, running.faults, running.replies, running.refuses = [], [], [], []
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def endpoint(server, replies=None, shots=(), **more):
    url = f"http://127.0.0.1:{server.server_port}/v1"
    settings = EndpointSettings(url=url, model="m", key_variable="TEST_KEY", **more)
    return Endpoint(settings, shots, 40, replies)


def test_a_few_shot_prompt_shows_its_examples_and_the_order(server):
    shots = [(["cat", "sit"], "A cat sits.")]
    (output,) = endpoint(server, shots=shots, ordered=True).write([["run", "dog"]])
    ((path, key, body),) = server.seen
    assert (path, key) == ("/v1/chat/completions", "Bearer not-a-real-key")
    shown, answer, asked = (message["content"] for message in body["messages"])
    assert ("[cat, sit]" in shown, answer, "[run, dog]" in asked) == (True, "A cat sits.", True)
    assert (output.sentence, output.order) == ("A dog runs.", ["dog", "run"])


def test_a_fine_tuned_model_gets_the_prompt_that_it_was_trained_on(server):
    (output,) = endpoint(server, api="completions").write([["dog", "run"]])
    assert server.seen[0][2]["prompt"].endswith("in the concept set: dog run ->")
    assert output.sentence == "A dog runs."


def test_passing_faults_are_retried_and_a_rerun_asks_for_nothing(server, tmp_path):
    server.faults = [429, 500]
    first = endpoint(server, tmp_path).write([["dog", "run"]])
    assert endpoint(server, tmp_path).write([["dog", "run"]]) == first
    assert len(server.seen) == 3
    assert "not-a-real-key" not in next(tmp_path.iterdir()).read_text()


@pytest.mark.parametrize(("status", "message"), [(401, "in TEST_KEY"), (404, "no such model")])
def test_a_refusal_is_explained_and_not_kept(server, tmp_path, status, message):
    server.faults = [status]
    with pytest.raises(OrdoError, match=message):
        endpoint(server, tmp_path).write([["dog"]])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (("A dog runs to the", "length"), "cut off; raise the generation's max_tokens"),
        ((None, "stop"), r"for `dog run`, .* sent no sentence \(stop\)"),
        (("A dog", "content_filter"), r"no sentence \(content_filter\)"),
        (("<think>Dogs run.</think>", "stop"), "no sentence"),
    ],
)
def test_a_reply_with_no_whole_sentence_is_refused_and_not_kept(server, tmp_path, reply, message):
    server.replies = [reply]
    with pytest.raises(OrdoError, match=message):
        endpoint(server, tmp_path).write([["dog", "run"]])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("kept", "asked"), [("", 1), ("A dog", 1), ("<think>So.", 1), ("Go.", 0)])
def test_a_reply_kept_without_its_finish_reason_counts_only_if_whole(server, tmp_path, kept, asked):
    endpoint(server, tmp_path).write([["dog"]])
    write_card(next(tmp_path.iterdir()), reply=kept)
    endpoint(server, tmp_path).write([["dog"]])
    assert len(server.seen) == 1 + asked


def test_a_model_that_thinks_aloud_is_given_room(server):
    server.replies = [("<think>\nWell.", "length"), ("<think>\nWell.</think>\nDogs run.", "stop")]
    outputs = endpoint(server).write([["dog", "run"], ["dog"]])
    assert [each.sentence for each in outputs] == ["Dogs run.", "A dog runs."]
    assert [body["max_tokens"] for *_, body in server.seen] == [40, *[40 + THINKING_TOKENS] * 2]


def test_a_400_for_running_out_of_tokens_is_a_cut_off_reply(server):
    server.replies = [("", 400)]
    assert endpoint(server).write([["dog"]])[0].sentence == "A dog runs."
    assert [body["max_tokens"] for *_, body in server.seen] == [40, 40 + THINKING_TOKENS]
    server.replies = [("", 400)] * 2
    with pytest.raises(OrdoError, match="cut off; raise the generation's max_tokens"):
        endpoint(server).write([["dog"]])


def test_a_reasoning_model_is_sent_only_what_it_takes(server, log):
    server.refuses, server.replies = ["max_tokens", "temperature"], [("", "length")]
    assert endpoint(server).write([["dog"], ["run"]])[0].sentence == "A dog runs."
    assert len(server.seen) == 5
    assert server.seen[-1][2]["max_completion_tokens"] == 40 + THINKING_TOKENS
    assert "m takes no temperature" in log.text


@pytest.mark.parametrize(
    ("reply", "finish", "sentence"),
    [
        ("One.\nTwo.", "stop", "One."),
        ("One.\nIt has all the", "length", "One."),
        ("Here it is:\n", "length", ""),
        ("Hm, dogs.\n</think>\n\nDogs run", "stop", "Dogs run"),
        ('"A" or "B"', "stop", '"A" or "B"'),
    ],
)
def test_a_reply_is_cut_to_its_sentence(reply, finish, sentence):
    assert find_sentence(reply, finish) == sentence
