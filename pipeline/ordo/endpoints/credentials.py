"""Which secrets a server gets, and how they are kept out of messages."""

import base64
import os
from urllib.parse import parse_qsl, unquote

from urllib3.exceptions import LocationParseError
from urllib3.util import Url, parse_url

from ordo.endpoints.settings import MASK, ServerSettings
from ordo.errors import OrdoError

_OPENAI_HOST = "api.openai.com"
_OPENAI_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
_SHORTEST_SECRET = 4
"""A shorter one is a placeholder, and masking it would garble the message."""


def parsed_url(settings: ServerSettings) -> Url:
    """Parse the URL as `requests` does, so that both see the same host."""
    try:
        return parse_url(settings.url)
    except LocationParseError:
        raise OrdoError(f"{settings.masked_url} is not a valid url") from None


def key_variable(settings: ServerSettings) -> str | None:
    """Return the environment variable whose value this server gets as its key, if any."""
    default = "OPENAI_API_KEY" if _is_openai(parsed_url(settings)) else None
    return settings.key_variable or default


def secret_headers(settings: ServerSettings) -> dict[str, str]:
    """Return all that a request takes from the environment and from the URL's login."""
    url = parsed_url(settings)
    variable = key_variable(settings)
    headers = {}
    if variable and _value(variable):
        headers["Authorization"] = f"Bearer {_value(variable)}"
    if url.auth:
        user, _, password = unquote(url.auth).partition(":")
        login = base64.b64encode(f"{user}:{password}".encode()).decode()
        headers["Authorization"] = f"Basic {login}"
    if _is_openai(url):
        headers |= {header: _value(name) for header, name in _OPENAI_HEADERS.items()}
        for line in _lines("OPENAI_CUSTOM_HEADERS"):
            header, _, value = line.partition(":")
            headers[header.strip()] = value.strip()
    return {header: value for header, value in headers.items() if header and value}


def mask(text: str, settings: ServerSettings) -> str:
    """Hide each secret that the server was sent, in case it echoes one."""
    url = parsed_url(settings)
    login = (url.auth or "").split(":", 1)[-1]
    secrets = [login, unquote(login), url.query or ""]
    secrets += [value for _, value in parse_qsl(url.query or "")]
    for value in secret_headers(settings).values():
        secrets.append(value.removeprefix("Bearer ").removeprefix("Basic "))
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, MASK)
    return text


def _is_openai(url: Url) -> bool:
    """Return whether it is OpenAI's API, or a region such as eu.api.openai.com, over TLS."""
    return url.scheme == "https" and f".{url.host}".endswith(f".{_OPENAI_HOST}")


def _lines(variable: str) -> list[str]:
    lines = os.environ.get(variable, "").strip().splitlines()
    if not all(line.isascii() and line.isprintable() for line in lines):
        raise OrdoError(f"{variable} has a character that no header can hold; set it again")
    return lines


def _value(variable: str) -> str:
    lines = _lines(variable)
    if len(lines) > 1:
        raise OrdoError(f"{variable} has several lines; set it again")
    return "".join(lines)
