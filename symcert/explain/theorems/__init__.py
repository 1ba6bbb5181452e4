"""Our own theorems, for every m and d. Each is a file in this folder, and is proved afresh when it is asked for."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from symcert.files import trees
from symcert.model.keys import one_of

if TYPE_CHECKING:
    from symcert.explain.transcripts.document import Transcript
    from symcert.model.theorems.theorem import Theorem

NAMES = (
    *("identity-10", "identity-10-bounded", "identity-10-isotonic", "identity-10-program"),
    *("weak-duality", "gap-bound", "infeasible", "unbounded", "existence", "slater"),
    *("merging", "extension", "jensen", "interpolation", "envelope", "non-unique-prediction"),
    *("chord-form", "chord-lift", "jensen-lift", "non-expansive", "moments"),
    *("density-chain", "concave-majorant", "density-scaling", "unbounded-likelihood"),
)


def text_of(name: str) -> str:
    """The file of one of `theorems()`. Raises InputError, with the nearest name, for any other."""
    return files(__name__).joinpath(f"{one_of(name, NAMES, 'theorem')}.yaml").read_text(encoding="utf-8")


@cache
def stated(name: str) -> Theorem:
    from symcert.model.theorems.theorem import from_tree

    return from_tree(trees.from_yaml(text_of(name)).root)


def theorems() -> dict[str, str]:
    """The name of each general theorem, with a line on what it is about."""
    return {name: trees.from_yaml(text_of(name)).root["summary"] for name in NAMES}


def theorem(name: str) -> Transcript:
    """Prove one of `theorems()`. Raises InputError, with the nearest name, for any other.

    >>> theorem("identity-10").verdict
    proved
    """
    from symcert.explain.transcripts.theorems import transcript

    return transcript(stated(one_of(name, NAMES, "theorem")))
