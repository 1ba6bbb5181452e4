"""The standard streams: results, complaints, and the line that shows progress."""

import io
import os
import re
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import click

from symcert.errors import SymcertError

STATUS = {"proved": 0, "bounded": 0, "rejected": 1, "unusable": 2, "undecided": 3}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_QUIET = 0.5
"""Seconds before progress is shown, so that a quick command does not flicker."""


class ProgressLine:
    """One line on standard error that rewrites itself. The work updates its text, and another thread draws it."""

    def __init__(self) -> None:
        self._text, self._drawn = "", False
        self._started: float | None = None
        self._terminal = threading.Lock()

    @contextmanager
    def shown(self) -> Iterator[None]:
        self._text, self._started = "", time.monotonic()
        try:
            yield
        finally:
            with self.hidden():
                self._started = None

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Keep the line out of the way of other output."""
        with self._terminal:
            self._write(self.erasure())
            self._text, self._drawn = "", False
            yield

    def update(self, text: str) -> None:
        self._text = text

    def draw(self) -> None:
        if not self._terminal.acquire(blocking=False):
            return
        with suppress(OSError):
            if self._started is not None and (seconds := time.monotonic() - self._started) >= _QUIET:
                room = (os.get_terminal_size(2).columns or 80) - 1
                line = f"{inert(self._text or 'working')} … {seconds:.0f} s".replace("\n", " ")[:room]
                self._write(self.erasure() + line)
                self._drawn = True
        self._terminal.release()

    def erasure(self) -> str:
        return "\r\x1b[K" if self._drawn else ""

    @staticmethod
    def _write(text: str) -> None:
        if text:
            with suppress(OSError):
                print(text, end="", file=sys.stderr, flush=True)


PROGRESS = ProgressLine()


def open_streams() -> None:
    """Give each closed standard stream the null device, or the next file opened would get its number and its text."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def close_streams() -> None:
    """Discard what cannot be written, or Python would try again on its way out, and exit with a status of its own."""
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def inert(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(lines: str | Iterable[str]) -> None:
    """Print a text, or some lines. A line break inside one of those could pass for a line of ours, and is escaped."""
    text = lines if isinstance(lines, str) else "\n".join(line.replace("\n", "\\n") for line in lines)
    with PROGRESS.hidden():
        print(inert(text), flush=True)


def complain(message: str | click.ClickException) -> None:
    """Print on standard error. If that cannot be written, the exit status still tells what happened."""
    with PROGRESS.hidden(), suppress(OSError):
        if isinstance(message, str):
            print(f"symcert: {inert(message)}", file=sys.stderr)
        else:
            message.show()


def status_of(error: Exception) -> tuple[int, str]:
    """The exit status and message for an error. One that is not ours must never read as a verdict."""
    if isinstance(error, SymcertError) and error.status != 4:
        return error.status, ("undecided: " if error.status == 3 else "") + str(error)
    return 4, f"internal error, which is no verdict: {type(error).__name__}: {error}"
