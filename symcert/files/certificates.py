"""Certificate files, version 1: reading them."""

from collections.abc import Iterator
from contextlib import contextmanager
from inspect import signature
from typing import Any

from symcert.errors import InputError, UndecidedError, inside, quoted
from symcert.files import disk, trees
from symcert.model.certificate import Certificate
from symcert.model.density import Density
from symcert.model.isotonic import Isotonic
from symcert.model.keys import one_of, require_keys
from symcert.model.problem import Problem
from symcert.model.program import Program
from symcert.model.regression import Regression

VERSION = 1
KINDS: dict[str, Any] = {kind.kind: kind for kind in (Regression, Isotonic, Density, Program)}
MOST_JSON, MOST_YAML = 2048 * disk.MB, 32 * disk.MB
_BESIDE = ["title", "notes", "source", "claims", "hints"]
_KEYS = ["symcert", "problem", "solution", "cases", *_BESIDE]


def load(path: disk.FileName, problem: Problem | None = None) -> Certificate:
    """Read a certificate from YAML, or from JSON if the name ends in `.json` or `.json.gz`. This does not check it.

    A file with no solution gives a certificate that has only its `.problem`. A file with no problem is about the
    `problem` given. Raises InputError, with the line and key, for anything that cannot be used.
    """
    with _opened(path) as root:
        rest = {key: item for key, item in root.items() if key not in ("symcert", "problem")}
        return Certificate(_problem(root) if "problem" in root or problem is None else problem, **rest)


def load_problem(path: disk.FileName) -> Certificate:
    """A file without its solution, which need not even be readable."""
    with _opened(path) as root:
        return Certificate(_problem(root), **{k: root[k] for k in _BESIDE if k in root})


@contextmanager
def _opened(path: disk.FileName) -> Iterator[Any]:
    is_json = disk.suffix(path) == ".json"
    data, tree = disk.read(path, MOST_JSON if is_json else MOST_YAML), trees.Tree()
    try:
        tree = trees.from_json(data) if is_json else trees.from_yaml(disk.decoded(data))
        del data
        if not isinstance(tree.root, dict):
            raise InputError("this is not a certificate, which starts with the line `symcert: 1`")
        if (version := require_keys(tree.root, _KEYS, ["symcert"])["symcert"]) not in (f"{VERSION}", f"{VERSION}.0"):
            raise InputError(f"this release reads format version {VERSION}, not {quoted(version)}", "symcert")
        yield tree.root
    except InputError as error:
        line = tree.line(error.path)
        error.source = f"{path}{error.source or (f':{line}' if line else '')}"
        if advice := "" if is_json else trees.slip_in(_culprit(tree.root, error)):
            error.message += f"; {advice}"
        raise
    except UndecidedError as error:
        raise UndecidedError(f"{path}: {error}") from None


def _culprit(node: Any, error: InputError) -> str:
    """The text at an error's place, if there is any."""
    for key in error.path:
        try:
            node = node if isinstance(node, str) else node[key]
        except (LookupError, TypeError):
            return ""
    return (
        node
        if isinstance(node, str)
        else node[0]
        if isinstance(node, list) and node and isinstance(node[0], str)
        else ""
    )


def _problem(root: dict[str, Any]) -> Problem:
    given = require_keys(root, _KEYS, ["problem"])["problem"]
    with inside("problem"):
        every = dict.fromkeys(key for kind in KINDS.values() for key in signature(kind).parameters)
        require_keys(given, ["kind", "denominators", *every], ["kind"])
        with inside("kind"):
            kind = KINDS[one_of(given["kind"], KINDS, "kind")]
        keys = signature(kind).parameters
        require_keys(
            given, ["kind", "denominators", *keys], [name for name, key in keys.items() if key.default is key.empty]
        )
        problem: Problem = kind(**{key: item for key, item in given.items() if key in keys})
        with inside("denominators"):
            return problem.dividing_by(given.get("denominators", []))
