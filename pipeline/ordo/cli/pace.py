"""Say, once, that a job of minutes has a quicker model than the default."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ordo.ready.find import Track

_SAMPLE_SECONDS, _LONG_SECONDS = 30, 120

logger = logging.getLogger(__name__)


@dataclass
class Pace:
    model: str | None
    """The one that the user named, if any."""
    track: "Track" = "sentences"
    _seconds: float = 0.0
    _settled: bool = False

    @contextmanager
    def working(self, share_done: Callable[[], float] = lambda: 0.5) -> Iterator[None]:
        """Time a piece of the job. `share_done` is how far it has then come: half, if unknown."""
        start = time.monotonic()
        yield
        self._seconds += time.monotonic() - start
        if self.model or self._settled or self._seconds < _SAMPLE_SECONDS:
            return
        if self._seconds > _LONG_SECONDS * share_done():
            from ordo.cli.runs import uses_default
            from ordo.ready.find import QUICK

            self._settled = True
            if uses_default(self.track):
                advice = f"`--model {QUICK[self.track]}` is quicker, and less often right"
                logger.info("This job takes minutes; %s.", advice)
