"""One request to an OpenAI-compatible server: its retries, its reply, and what its errors mean.

OpenAI's own client is not used, since it reads secrets from the environment for any host.
"""

import json
import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

import requests
import tenacity

from ordo.endpoints.credentials import key_variable, mask, parsed_url, secret_headers
from ordo.endpoints.replies import Reply
from ordo.endpoints.settings import ServerSettings
from ordo.errors import OrdoError

_TIMEOUT_SECONDS = (10, 600)
"""The time allowed to connect, and the time allowed for the reply."""
_LONGEST_WAIT_SECONDS = 60
_TRANSIENT_STATUSES = {408, 409, 429, *range(500, 600)}

# OpenAI and Azure answer 400 with this, and no code, when reasoning takes all the tokens.
_OUT_OF_TOKENS = re.compile(r"could not finish the message|output limit was reached", re.IGNORECASE)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Fault:
    """What a response says went wrong. Servers differ in which of these fields they fill."""

    status: int
    message: str
    code: str
    parameter: str

    @property
    def is_quota(self) -> bool:
        return self.status == HTTPStatus.PAYMENT_REQUIRED or self.code == "insufficient_quota"


class Server:
    def __init__(self, settings: ServerSettings):
        self.settings = settings
        self._session = requests.Session()
        self._unsupported: set[str] = set()

    def complete(self, request: Mapping[str, Any]) -> Reply:
        """Send a request with `messages` or a `prompt`, less the keys that the model refuses."""
        body = {key: value for key, value in request.items() if key not in self._unsupported}
        if "max_tokens" not in body:
            body["max_completion_tokens"] = request["max_tokens"]
        response = self._post(body)
        if response.status_code == HTTPStatus.OK and not _fields(response).get("error"):
            return self._read(response)
        fault = _read_fault(response)
        if fault.status == HTTPStatus.BAD_REQUEST and _OUT_OF_TOKENS.search(fault.message):
            return Reply("", "length")
        # OpenAI's reasoning models take neither of these, and say so one at a time.
        unsupported = fault.code.startswith("unsupported_") and "messages" in body
        if unsupported and fault.parameter in {"max_tokens", "temperature"} & body.keys():
            logger.warning("%s takes no %s, so none is sent", self.settings.model, fault.parameter)
            self._unsupported.add(fault.parameter)
            return self.complete(request)
        raise OrdoError(f"{self.settings.masked_url} {self._explain(fault)}")

    def _post(self, body: Mapping[str, Any]) -> requests.Response:
        base = parsed_url(self.settings)
        route = "chat/completions" if "messages" in body else "completions"
        url = base._replace(auth=None, path=f"{(base.path or '').rstrip('/')}/{route}")
        headers = secret_headers(self.settings)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(requests.RequestException)
            | tenacity.retry_if_result(_is_transient),
            stop=tenacity.stop_after_attempt(1 + self.settings.retries),
            wait=_wait,
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )
        try:
            return retrying(
                self._session.post,
                url.url,
                json=body,
                headers=headers,
                # With no `auth`, requests would send a password from ~/.netrc.
                auth=lambda prepared: prepared,
                # A redirect would take the headers and the text to a host that nobody named.
                allow_redirects=False,
                timeout=_TIMEOUT_SECONDS,
            )
        except requests.exceptions.SSLError:
            fault = "has no certificate that can be trusted; see REQUESTS_CA_BUNDLE, or use http"
        except requests.RequestException:
            fault = "gave no answer; start the server or correct the url"
        raise OrdoError(f"{self.settings.masked_url} {fault}")

    def _read(self, response: requests.Response) -> Reply:
        try:
            choice = _fields(response)["choices"][0]
            message = choice.get("message") or {"content": choice["text"]}
            parts = message.get("content") or ""
            if isinstance(parts, str):
                parts = [{"type": "text", "text": parts}]
            text = "".join(part["text"] for part in parts if part["type"] == "text")
            refused = message.get("refusal") or any(part["type"] == "refusal" for part in parts)
            reason = "refusal" if refused else (choice.get("finish_reason") or "stop").lower()
            # A reply that is cut off may end in half a character, which UTF-8 cannot store.
            return Reply(text.encode(errors="replace").decode(), reason)
        except (AttributeError, LookupError, TypeError):
            url = self.settings.masked_url
            raise OrdoError(f"{url} sent no completion; such urls usually end in /v1") from None

    def _explain(self, fault: _Fault) -> str:
        if fault.status == HTTPStatus.UNAUTHORIZED:
            variable = key_variable(self.settings)
            if parsed_url(self.settings).auth:
                return "refused the login; correct it in the url"
            if variable:
                return f"refused the key; put a valid one in {variable}"
            return "needs a key; put it in an environment variable, and name that in key_variable"
        if fault.is_quota:
            cure = "the account's quota is spent, so add credit and run again"
        elif fault.status == HTTPStatus.TOO_MANY_REQUESTS:
            cure = "it limits the rate of requests, so wait and run again, or raise retries"
        elif fault.status == HTTPStatus.FORBIDDEN:
            cure = "check that the key may use this model"
        elif fault.status == HTTPStatus.NOT_FOUND:
            cure = "check the model's name, and the url, which usually ends in /v1"
        elif HTTPStatus.MULTIPLE_CHOICES <= fault.status < HTTPStatus.BAD_REQUEST:
            cure = "Ordo follows no redirect, so give the url that it leads to"
        elif fault.status in _TRANSIENT_STATUSES or fault.status == HTTPStatus.OK:
            cure = "the fault is the server's, so run again later"
        else:
            cure = "check the model's name and settings"
        words = mask(fault.message, self.settings).split()
        cause = "".join(filter(str.isprintable, " ".join(words)))[:200].rstrip(".")
        return f"answered {fault.status}: {cause}; {cure}"


def _fields(response: requests.Response) -> dict[str, Any]:
    """Return the response's JSON object, or an empty one if it has none."""
    try:
        fields = json.loads(response.content)
    except ValueError:
        return {}
    return fields if isinstance(fields, dict) else {}


def _read_fault(response: requests.Response) -> _Fault:
    error = _fields(response).get("error") or _fields(response)
    if not isinstance(error, dict):
        error = {"message": error}
    message = error.get("message") or error.get("detail") or response.text or response.reason
    code = error.get("code") or error.get("type")
    return _Fault(response.status_code, str(message), str(code), str(error.get("param")))


def _is_transient(response: requests.Response) -> bool:
    return response.status_code in _TRANSIENT_STATUSES and not _read_fault(response).is_quota


def _wait(state: tenacity.RetryCallState) -> float:
    """Return the seconds that the server asks for, or else a wait that doubles with each try."""
    if state.outcome and not state.outcome.failed:
        asked = state.outcome.result().headers.get("Retry-After", "")
        if asked.isdecimal():
            return min(int(asked), _LONGEST_WAIT_SECONDS)
    return tenacity.wait_exponential(0.5, _LONGEST_WAIT_SECONDS)(state)
