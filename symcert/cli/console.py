"""Printing, progress, and what every command does with files and errors."""

import os
import re
import shutil
import sys
import time
from collections.abc import Iterable

from symcert import progress
from symcert.errors import InputError, SymcertError

STATUS = {"proved": 0, "rejected": 1, "unusable": 2, "undecided": 3}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STARTED = time.monotonic()


def inert(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(lines: str | Iterable[str]) -> None:
    text = lines if isinstance(lines, str) else "\n".join(line.replace("\n", "\\n") for line in lines)
    progress.report("")
    print(inert(text))


def complain(message: str) -> None:
    progress.report("")
    print(f"symcert: {inert(message)}", file=sys.stderr)


def progress_line(text: str) -> None:
    """One line that rewrites itself, once the work has taken a second. Empty text clears it."""
    if (seconds := time.monotonic() - _STARTED) > 1:
        line = f"{inert(text)} … {seconds:.0f} s" if text else ""
        print(f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}", end="", file=sys.stderr, flush=True)


def status_of(error: Exception) -> tuple[int, str]:
    """The exit status and message for an error. One that is not ours must never read as a verdict."""
    if isinstance(error, SymcertError) and error.status != 4:
        return error.status, ("undecided: " if error.status == 3 else "") + str(error)
    return 4, f"internal error, which is no verdict: {type(error).__name__}: {error}"


def require_apart(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Refuse, before any work, an output that would overwrite an input or another output, or has no folder."""
    taken = [path for path in inputs if path and path != "-"]
    for output in filter(None, outputs):
        for other in taken:
            linked = os.path.exists(output) and os.path.exists(other) and os.path.samefile(output, other)
            if linked or os.path.realpath(output) == os.path.realpath(other):
                raise InputError(f"this would overwrite {other}, which the command also uses", source=output)
        if not os.path.isdir(os.path.dirname(os.path.abspath(output))):
            raise InputError("cannot write it: there is no such folder", source=output)
        taken.append(output)
