"""The one family of exceptions that symcert raises, and the wording that messages share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

type Key = str | int
"""One step into a certificate's tree: a key, or a position in a list counted from 0."""

on_command_line = ContextVar("on_command_line", default=False)
"""Whether advice should name options, and not Python."""


class SymcertError(Exception):
    """Any error of ours. `status` is the exit status of a command that meets it."""

    status = 4


class NotProvedError(SymcertError):
    """Something that needs a proved certificate was given one that is rejected."""

    status = 1


class InputError(SymcertError, ValueError):
    """Input that cannot be used. `path` leads to the culprit, and `source` names its file and line."""

    status = 2

    def __init__(self, message: str, *path: Key, source: str = "") -> None:
        super().__init__(message)
        self.message, self.path, self.source = message, path, source

    def __str__(self) -> str:
        steps = (f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in self.path)
        return ": ".join(part for part in (self.source, "".join(steps).removeprefix("."), self.message) if part)


class UndecidedError(SymcertError):
    """A question that is beyond what symcert decides, or past a stated limit on work."""

    status = 3


@contextmanager
def inside(*path: Key) -> Iterator[None]:
    """Place any InputError of this block under `path`."""
    try:
        yield
    except InputError as error:
        error.path = (*path, *error.path)
        raise


def quoted(text: object, most: int = 60) -> str:
    """A user's text for a message: short, and with control characters escaped."""
    text = str(text)
    return repr(text if len(text) <= most else text[:most] + "…")


def unknown(what: str, name: object, known: list[str]) -> str:
    """A message about a name that is not among those known, with the nearest that is."""
    from difflib import get_close_matches  # every command imports this module, and few need it

    near = get_close_matches(str(name)[:100].lower(), known, n=1)
    listed = ", ".join(known[:30]) + (", …" if len(known) > 30 else "")
    if near:
        advice = f"did you mean {near[0]!r}?"
    elif known:
        advice = f"expected one of: {listed}"
    else:
        advice = "none is expected here"
    return f"unknown {what} {quoted(name)}; {advice}"


def substituting(parameters: Sequence[str]) -> str:
    """How to give numbers to some parameters, from where the user is."""
    settings = [f"{name}=…" for name in parameters[:3]]
    return f"--set {','.join(settings)}" if on_command_line.get() else f".subs({', '.join(settings)})"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
