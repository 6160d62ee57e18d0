"""Which server and model to ask, and how."""

import re
from typing import Self

from pydantic import Field, NonNegativeInt, model_validator

from ordo.settings import Settings

MASK = "***"

_VARIABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class ServerSettings(Settings):
    """A language model behind an OpenAI-compatible server."""

    url: str
    """The server's address, which usually ends in `/v1`. It is stored, so keep secrets out."""
    model: str = Field(min_length=1)
    """The model's name on that server."""
    key_variable: str | None = None
    """The environment variable that holds the key. If none is named, OpenAI's own host gets
    `OPENAI_API_KEY`, and any other host gets no key."""
    temperature: float = Field(default=0.0, ge=0)
    """The sampling temperature."""
    retries: NonNegativeInt = 5
    """How often a request is tried again after a lost connection, a rate limit or a server's
    fault."""

    @property
    def masked_url(self) -> str:
        """The URL for messages, without the login and the query, which may hold secrets."""
        without_login = re.sub(r"//.*@", f"//{MASK}@", self.url, flags=re.DOTALL)
        return re.sub(r"\?.*", f"?{MASK}", without_login, flags=re.DOTALL)

    @model_validator(mode="after")
    def _check(self) -> Self:
        # A pattern on either field would print its value, which may hold a password or a key.
        if not re.match(r"https?://.", self.url):
            raise ValueError("url", "should start with http:// or https://")
        if self.key_variable is not None and not _VARIABLE_NAME.fullmatch(self.key_variable):
            raise ValueError("key_variable", "should name an environment variable, not hold a key")
        return self
