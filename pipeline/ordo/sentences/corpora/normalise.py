"""One spelling for a sentence, as a person types it or as a corpus lower-cases and tokenises it."""

import re
import unicodedata

_RULES = [
    (r"``|''|[\u201c\u201d\u201e\u00ab\u00bb]", '"'),
    (r"[`\u2018\u2019]", "'"),
    (r"--+|[\u2013\u2014]", "-"),
    (r"\s+(?=n't\b)", ""),
    (r"\bcan not\b", "cannot"),
    # Whatever spaces stood around a mark, it gets those that it usually has.
    (r"\s*([!-/:-@\[-`{-~])\s*", r"\1"),
    (r"(?<=[.,;:!?%)\]])(?=[^\W\d])|(?<=\D[.,;:!?%)\]])(?=\d)|(?<=\w)(?=[(\[$])", " "),
    (r'"', ' " '),
    (r"(?<=\w)$", "."),
]
_COMPILED = [(re.compile(pattern), text) for pattern, text in _RULES]


def normalise(sentence: str) -> str:
    """Give a sentence one case, spacing and punctuation.

    The result starts with a space, so that its first word has the tokens that it has elsewhere.
    """
    text = " ".join(unicodedata.normalize("NFKC", sentence).lower().split())
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return " " + " ".join(text.split())
