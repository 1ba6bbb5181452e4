"""What a file may state in place of a certificate."""

from abc import ABC, abstractmethod
from typing import Any

from symcert.errors import InputError
from symcert.model.frozen import Frozen


class Standalone(Frozen, ABC):
    """A statement that needs no problem. Its `repr` is a phrase, such as "a theorem with 2 steps".

    `kind` is its key at the top of a file, and in one table of each layer: `STATEMENTS` for reading, `JUDGES` in the
    kernel, `TRANSCRIPTS`, and `EXPORTS` for Lean.
    """

    kind: str

    @abstractmethod
    def tree(self) -> dict[str, Any]:
        """What a file holds of it, as mappings, lists and text."""

    @abstractmethod
    def stated(self) -> list[str]:
        """What a verdict on it is about, in formulas and with none of the author's words."""


def refuse_standalone(given: Any, source: str = "") -> None:
    """For what needs a problem and its solution."""
    if isinstance(given, Standalone):
        raise InputError(f"this is {given}, not a certificate; `check` and `transcript` take it", source=source)
