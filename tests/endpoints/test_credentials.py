# ruff: noqa: F811
import base64
import io
import json

import pytest
import requests

from ordo.endpoints.client import Client
from ordo.endpoints.settings import ServerSettings
from ordo.errors import OrdoError
from tests.endpoints.mock import KEY, Response, completion, error, server  # noqa: F401

OPENAI = {
    "OPENAI_API_KEY": "secret-key",
    "OPENAI_ADMIN_KEY": "secret-admin",
    "OPENAI_ORG_ID": "secret-organisation",
    "OPENAI_PROJECT_ID": "secret-project",
    "OPENAI_CUSTOM_HEADERS": "X-One: secret-one\nX-Two: secret:two",
}


@pytest.fixture(autouse=True)
def _environment(monkeypatch, write):
    for name, value in OPENAI.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("NETRC", str(write("netrc", "default login me password secret-netrc")))


@pytest.fixture
def sent(monkeypatch):
    """The requests that would have left the machine. No connection is made."""
    requests_sent = []

    def send(_, request, **options):
        requests_sent.append(request)
        response = requests.Response()
        response.status_code = 200
        response.raw = io.BytesIO(json.dumps(completion("Yes.").body).encode())
        return response

    monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", send)
    return requests_sent


def ask(url, **settings):
    client = Client(ServerSettings(url=url, model="m", retries=0, **settings), None)
    return client.ask({"messages": []}, 10, lambda reply: reply.answer or None)


@pytest.mark.parametrize(("variable", "key"), [(None, None), ("TEST_KEY", f"Bearer {KEY}")])
def test_another_host_gets_only_the_variable_that_is_named(server, variable, key):
    ask(server.url, key_variable=variable)
    (request,) = server.seen
    assert request.headers.get("Authorization") == key
    assert "secret" not in str(request)


@pytest.mark.parametrize("url", ["https://api.openai.com/v1", "https://EU.api.openai.com/v1/"])
def test_openai_gets_its_own_variables(sent, url):
    ask(url)
    (request,) = sent
    assert request.url == f"{url.lower().rstrip('/')}/chat/completions"
    assert {name: value for name, value in request.headers.items() if "secret" in value} == {
        "Authorization": "Bearer secret-key",
        "OpenAI-Organization": "secret-organisation",
        "OpenAI-Project": "secret-project",
        "X-One": "secret-one",
        "X-Two": "secret:two",
    }


@pytest.mark.parametrize(
    "url",
    [
        "http://api.openai.com/v1",
        "https://api.openai.com.invalid/v1",
        "https://myapi.openai.com/v1",
        "https://api.openai.com@other.invalid/v1",
        "https://other.invalid\\@api.openai.com/v1",
        "https://other.invalid/api.openai.com",
    ],
)
def test_a_url_that_only_looks_like_openai_gets_none_of_them(sent, url):
    ask(url)
    assert "secret" not in str(sent[0].headers)


def test_a_redirect_is_not_followed(server):
    server.responses = [Response("", 307, {"Location": f"{server.url}/elsewhere"})]
    with pytest.raises(OrdoError, match="follows no redirect"):
        ask(server.url, key_variable="TEST_KEY")
    assert len(server.seen) == 1


@pytest.mark.parametrize(
    "echo",
    [
        error(403, f"{'x' * 190} {KEY}"),
        Response(f"<html>Bearer {KEY}</html>", 502),
        completion(f"Your key is {KEY}", "error"),
    ],
)
def test_an_echoed_key_is_masked(server, echo):
    server.responses = [echo]
    with pytest.raises(OrdoError, match=r"\*\*\*") as raised:
        ask(server.url, key_variable="TEST_KEY")
    assert KEY[:6] not in str(raised.value)


def test_a_login_and_a_query_in_the_url_are_sent_and_never_printed(server):
    login = base64.b64encode(b"me:hunter@2").decode()
    server.responses = [error(400, f"bad hunter@2 hunter%402 {login} hunter3")]
    with pytest.raises(OrdoError, match=r"http://\*\*\*@127.0.0.1") as raised:
        ask(server.url.replace("//", "//me:hunter%402@") + "?token=hunter3")
    assert "hunter" not in str(raised.value)
    assert login not in str(raised.value)
    assert server.seen[0].headers["Authorization"] == f"Basic {login}"
    assert server.seen[0].path == "/v1/chat/completions?token=hunter3"


@pytest.mark.parametrize("url", ["htp://me:hunter2@127.0.0.1", "http://me:hunter/2@127.0.0.1"])
def test_a_mistyped_url_keeps_its_password_too(sent, url):
    with pytest.raises(OrdoError, match="url") as raised:
        ask(ServerSettings.parse({"url": url, "model": "m"}, "params.yaml").url)
    assert "hunter" not in str(raised.value)


@pytest.mark.parametrize("key", ["clé-1234", "“abcd”", "ab\ncd"])
def test_a_key_that_no_header_can_hold_is_refused_by_its_variable(server, monkeypatch, key):
    monkeypatch.setenv("TEST_KEY", key)
    with pytest.raises(OrdoError, match=r"^TEST_KEY has [a-z ]+; set it again$"):
        ask(server.url, key_variable="TEST_KEY")


def test_a_key_read_from_a_file_may_end_in_a_line_break(server, monkeypatch):
    monkeypatch.setenv("TEST_KEY", f"{KEY}\r\n")
    ask(server.url, key_variable="TEST_KEY")
    assert server.seen[0].headers["Authorization"] == f"Bearer {KEY}"


def test_a_key_that_is_given_in_place_of_its_variable_is_not_printed():
    keys = {"url": "http://127.0.0.1:8000/v1", "model": "m", "key_variable": KEY}
    with pytest.raises(OrdoError, match="key_variable: should name an environment") as raised:
        ServerSettings.parse(keys, "params.yaml")
    assert KEY not in str(raised.value)
