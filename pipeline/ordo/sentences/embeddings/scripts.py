"""Whether an encoder knows the script that a text is in."""

import unicodedata
from collections import Counter
from typing import Any

_SAMPLE = 2000
"""Letters."""


def unknown_script(tokeniser: Any, text: str) -> str | None:
    """The name of the text's main script, if the tokeniser has no words in it."""
    words = "".join(x if unicodedata.category(x)[0] in "LM" else " " for x in text[: 4 * _SAMPLE])
    scripts = Counter(_script(letter) for letter in words if letter != " ")
    latin = scripts.pop("Latin", 0)
    if scripts.total() <= latin:
        return None
    foreign = " ".join(word for word in words.split() if not word.isascii())[:_SAMPLE]
    pieces = [tokeniser.decode([x]) for x in tokeniser.encode(foreign, add_special_tokens=False)]
    broken = sum("\ufffd" in each or each == tokeniser.unk_token for each in pieces)
    # A token for each letter is spelling, but a Chinese character or a Korean syllable is more.
    narrow = sum(unicodedata.east_asian_width(x) != "W" for x in foreign.replace(" ", ""))
    spelled = narrow > len(foreign) / 2 and len(pieces) > 0.8 * narrow
    return scripts.most_common(1)[0][0] if spelled or broken > len(pieces) / 4 else None


def _script(letter: str) -> str:
    name = unicodedata.name(letter, "Another").split()[0]
    return name if name == "CJK" else name.capitalize()
