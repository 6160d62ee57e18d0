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
"""It is written for 8, and uses the JavaScript engine that 15 removed."""


class UnavailableError(OrdoError):
    """A metric cannot be computed here. The message is the reason."""


def lacking(name: str) -> str | None:
    """What `meteor` or `spice` needs that is not here."""
    package = find_spec("pycocoevalcap")
    if package is None:
        return "the extra `coco`: run `pip install pycocoevalcap==1.2`"
    if not shutil.which("java"):
        return "Java on PATH"
    if name == "meteor":
        return None
    needs = []
    said = subprocess.run(["java", "-version"], capture_output=True, text=True, check=False).stderr
    if (found := re.search(r'version "(\d+)', said)) and int(found[1]) > _LAST_JAVA_FOR_SPICE:
        needs.append(f"Java 8 first on PATH, where there is {found[1]}")
    # Constructing Spice() would download these, with no checksum.
    folders = package.submodule_search_locations or ()
    if not any(Path(each, "spice/lib/stanford-corenlp-3.6.0.jar").exists() for each in folders):
        needs.append("CoreNLP 3.6.0: run `python -m pycocoevalcap.spice.get_stanford_models`")
    return ", and ".join(needs) or None


@contextmanager
def _english_java() -> Iterator[None]:
    """METEOR parses its own numbers by the locale, and fails where that has a decimal comma."""
    theirs = os.environ.get("_JAVA_OPTIONS")
    ours = "-Duser.language.format=en -Duser.country.format=US -Duser.language=en -Duser.country=US"
    os.environ["_JAVA_OPTIONS"] = f"{theirs or ''} {ours} -Dfile.encoding=UTF-8"
    try:
        yield
    finally:
        del os.environ["_JAVA_OPTIONS"]
        os.environ.update({"_JAVA_OPTIONS": theirs} if theirs else {})


@_english_java()
def coco_score(name: str, predictions: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """`meteor` or `spice`, from 0 to 100, for tokens separated by spaces."""
    if need := lacking(name):
        raise UnavailableError(f"needs {need}")
    from pycocoevalcap.meteor.meteor import Meteor
    from pycocoevalcap.spice.spice import Spice

    # METEOR's protocol separates sentences with |||.
    wanted = {n: [text.replace("|||", "") for text in group] for n, group in enumerate(references)}
    scorer = Meteor() if name == "meteor" else Spice()
    try:
        with redirect_stdout(sys.stderr):
            score, _ = scorer.compute_score(wanted, {n: [t] for n, t in enumerate(predictions)})
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        if name == "meteor" and scorer.lock.locked():
            scorer.lock.release()  # Or its destructor would wait for ever.
        raise UnavailableError(f"its Java program failed ({type(error).__name__})") from error
    return 100 * float(score)
