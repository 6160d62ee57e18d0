"""Which server and model to ask, and how."""

import re
from typing import Self

from pydantic import Field, NonNegativeInt, model_validator

from ordo.settings import Settings

MASK = "***"


class ServerSettings(Settings):
    url: str
    model: str = Field(min_length=1)
    key_variable: str | None = Field(default=None, pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    """The environment variable with the key. With none, only OpenAI's own host gets a key."""
    temperature: float = Field(default=0.0, ge=0)
    retries: NonNegativeInt = 5

    @property
    def masked_url(self) -> str:
        """The URL for messages, without the login and the query, which may hold secrets."""
        without_login = re.sub(r"//.*@", f"//{MASK}@", self.url, flags=re.DOTALL)
        return re.sub(r"\?.*", f"?{MASK}", without_login, flags=re.DOTALL)

    @model_validator(mode="after")
    def _check_url(self) -> Self:
        # Not a pattern on the field, whose message would print the URL's password.
        if not re.match(r"https?://.", self.url):
            raise ValueError("url", "should start with http:// or https://")
        return self
