"""Say once that a job of minutes has a quicker model than the default."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ordo.ready.find import Track

_SAMPLE_SECONDS = 10
"""A job's rate is measured for this long before its length is foretold."""

_LONG_SECONDS = 120
_LONG_SECONDS_IF_OPEN_ENDED = 60

logger = logging.getLogger(__name__)


class Pace:
    """It times the pieces of a job. The first is left out, since the model loads in it."""

    def __init__(
        self,
        model: str | None,
        track: "Track" = "sentences",
        count_lines: Callable[[], int | None] = lambda: None,
    ) -> None:
        """`model` is the one that the user named. `count_lines` gives any known size."""
        self._track: Track = track
        self._count_lines = count_lines
        self._is_settled = model is not None
        self._first_line: int | None = None
        self._seconds = 0.0

    @contextmanager
    def timing(self, line: int = 0) -> Iterator[None]:
        """Time a piece of work that ends at this line of the input."""
        start = time.monotonic()
        yield
        if self._first_line is None:
            self._first_line = line
            return
        self._seconds += time.monotonic() - start
        if not self._is_settled and self._is_long(line - self._first_line, line):
            self._is_settled = True
            self._advise()

    def _is_long(self, lines_timed: int, line: int) -> bool:
        if self._seconds < _SAMPLE_SECONDS:
            return False
        total = self._count_lines()
        if not total:
            return self._seconds > _LONG_SECONDS_IF_OPEN_ENDED
        seconds_left = self._seconds * (total - line) / max(lines_timed, 1)
        return seconds_left > _LONG_SECONDS

    def _advise(self) -> None:
        from ordo.cli.runs import uses_default
        from ordo.ready.find import QUICK

        if uses_default(self._track):
            advice = f"`--model {QUICK[self._track]}` is quicker, and less often right"
            logger.info("This job takes minutes. For English, %s.", advice)
