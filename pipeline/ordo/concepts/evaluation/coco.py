"""METEOR and SPICE, by coco-caption's own Java programs. Neither is ever approximated."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec
from pathlib import Path

from ordo.errors import OrdoError

_LAST_JAVA_FOR_SPICE = 14
"""SPICE is written for Java 8, and uses the JavaScript engine that Java 15 removed."""


class UnavailableError(OrdoError):
    """A metric cannot be computed here. The message is the reason."""


def lacking(name: str) -> str | None:
    """Return what the metric `meteor` or `spice` needs that is not installed, if anything."""
    package = find_spec("pycocoevalcap")
    if package is None:
        return "the extra `coco`: run `pip install pycocoevalcap==1.2`"
    if not shutil.which("java"):
        return "Java on PATH"
    if name == "meteor":
        return None
    needs = []
    java = subprocess.run(["java", "-version"], capture_output=True, text=True, check=False)
    version = re.search(r'version "(\d+)', java.stderr)
    if version and int(version[1]) > _LAST_JAVA_FOR_SPICE:
        needs.append(f"Java 8 first on PATH, where there is {version[1]}")
    # Constructing Spice() would download these, with no checksum.
    folders = package.submodule_search_locations or ()
    if not any(Path(folder, "spice/lib/stanford-corenlp-3.6.0.jar").exists() for folder in folders):
        needs.append("CoreNLP 3.6.0: run `python -m pycocoevalcap.spice.get_stanford_models`")
    return ", and ".join(needs) or None


@contextmanager
def _english_java() -> Iterator[None]:
    """METEOR parses its own numbers by the locale, and fails where that has a decimal comma."""
    previous = os.environ.get("_JAVA_OPTIONS")
    locale = (
        "-Duser.language.format=en -Duser.country.format=US -Duser.language=en -Duser.country=US"
    )
    os.environ["_JAVA_OPTIONS"] = f"{previous or ''} {locale} -Dfile.encoding=UTF-8"
    try:
        yield
    finally:
        del os.environ["_JAVA_OPTIONS"]
        if previous:
            os.environ["_JAVA_OPTIONS"] = previous


@_english_java()
def coco_score(name: str, predictions: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """Return `meteor` or `spice`, from 0 to 100, for texts with spaces between their tokens."""
    need = lacking(name)
    if need:
        raise UnavailableError(f"needs {need}")
    from pycocoevalcap.meteor.meteor import Meteor
    from pycocoevalcap.spice.spice import Spice

    # METEOR's protocol separates sentences with |||.
    gold = {n: [text.replace("|||", "") for text in texts] for n, texts in enumerate(references)}
    predicted = {n: [text] for n, text in enumerate(predictions)}
    scorer = Meteor() if name == "meteor" else Spice()
    try:
        with redirect_stdout(sys.stderr):
            score, _ = scorer.compute_score(gold, predicted)
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        if name == "meteor" and scorer.lock.locked():
            scorer.lock.release()  # Or its destructor would wait for ever.
        raise UnavailableError(f"its Java program failed ({type(error).__name__})") from error
    return 100 * float(score)
