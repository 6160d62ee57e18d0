"""METEOR and SPICE, by coco-caption's own Java programs. Neither is ever approximated."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path

from ordo.errors import OrdoError


class UnavailableError(OrdoError):
    """A metric cannot be computed here. The message is the reason."""


def coco_score(name: str, predictions: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """`meteor` or `spice`, from 0 to 100, for tokens separated by spaces."""
    if find_spec("pycocoevalcap") is None:
        raise UnavailableError("needs the extra `coco`: install ordo[coco]")
    if not shutil.which("java"):
        raise UnavailableError("needs Java on PATH")
    from pycocoevalcap.meteor.meteor import Meteor
    from pycocoevalcap.spice import spice

    # Constructing Spice() would download these, with no checksum.
    if (
        name == "spice"
        and not (Path(spice.__file__).parent / "lib/stanford-corenlp-3.6.0.jar").exists()
    ):
        raise UnavailableError(
            "needs CoreNLP 3.6.0: run `python -m pycocoevalcap.spice.get_stanford_models`"
        )
    # METEOR's protocol separates sentences with |||.
    wanted = {n: [text.replace("|||", "") for text in group] for n, group in enumerate(references)}
    scorer = Meteor() if name == "meteor" else spice.Spice()
    try:
        with redirect_stdout(sys.stderr):
            score, _ = scorer.compute_score(wanted, {n: [t] for n, t in enumerate(predictions)})
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        if name == "meteor" and scorer.lock.locked():
            scorer.lock.release()  # Or its destructor would wait for ever.
        raise UnavailableError(f"its Java program failed ({type(error).__name__})") from error
    return 100 * float(score)
