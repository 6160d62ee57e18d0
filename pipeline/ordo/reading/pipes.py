"""A pipe that is read while its writer goes on, or waits for an answer."""

import io
import os
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from typing import Any

_OPENING_BYTES, _OPENING_SECONDS = 4_000_000, 1.0
_PAUSE_SECONDS = 0.02


class Pipe(io.RawIOBase):
    def __init__(self, descriptor: int) -> None:
        self.on_pause: Callable[[], None] = lambda: None
        """Called before it waits for the writer."""
        self.ended = False
        self._unread = memoryview(b"")
        self._chunks: Queue[bytes | OSError] = Queue(16)
        # A thread, since Windows cannot `select` a pipe.
        Thread(target=self._fill, args=[os.dup(descriptor)], daemon=True).start()

    def opening(self) -> bytes:
        """What arrives by a second after the first whole line. It is left to be read."""
        arrived, deadline = bytearray(), None
        with suppress(Empty):
            while not self.ended and len(arrived) < _OPENING_BYTES:
                arrived += self._next(deadline and max(deadline - time.monotonic(), 0))
                if not deadline and b"\n" in arrived.lstrip():
                    deadline = time.monotonic() + _OPENING_SECONDS
        self._unread = memoryview(opening := bytes(arrived))
        return opening

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (self._unread or self.ended):
            chunk = None
            with suppress(Empty):
                chunk = self._next(_PAUSE_SECONDS)
            if chunk is None:
                self.on_pause()
                chunk = self._next(None)
            self._unread = memoryview(chunk)
        size = min(len(buffer), len(self._unread))
        buffer[:size], self._unread = self._unread[:size], self._unread[size:]
        return size

    def _next(self, seconds: float | None) -> bytes:
        if isinstance(chunk := self._chunks.get(timeout=seconds), OSError):
            raise chunk
        self.ended = not chunk
        return chunk

    def _fill(self, descriptor: int) -> None:
        try:
            while chunk := os.read(descriptor, 1 << 16):
                self._chunks.put(chunk)
            self._chunks.put(b"")
        except OSError as error:
            self._chunks.put(error)
        finally:
            os.close(descriptor)
