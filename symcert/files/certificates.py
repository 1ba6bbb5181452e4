"""Certificate files, version 1: reading them."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from importlib import import_module
from typing import Any

from symcert.errors import InputError, UndecidedError, inside, quoted
from symcert.exact.lookalikes import as_saved
from symcert.files import disk, migration, trees
from symcert.files.mps import read_mps
from symcert.model.certificate import Certificate
from symcert.model.keys import one_of, require_keys
from symcert.model.kinds import KINDS
from symcert.model.problem import Problem
from symcert.model.program import Program
from symcert.model.written import folded, solution_keys

VERSION = 1
MOST_JSON, MOST_YAML = 2048 * disk.MB, 32 * disk.MB
MOST_MPS, MPS_SUFFIXES = 256 * disk.MB, (".mps", ".qps", ".sif")
_BESIDE = ["title", "notes", "source", "claims", "hints"]
_OBLIGED = ["denominators", "obligations"]
_KEYS = ["symcert", "problem", "solution", "cases", "column_names", "symbols", *_BESIDE]

STATEMENTS: dict[str, str] = {
    "inequality": "symcert.model.inequality",
    "theorem": "symcert.model.theorems.theorem",
}
"""For each top-level key of a statement that is no certificate, the module whose `from_tree(root)` reads that file."""


def load(path: disk.FileName, problem: Problem | None = None) -> Any:
    """Read a certificate from YAML, or from JSON if the name ends in `.json` or `.json.gz`. This does not check it.

    A file with no solution, such as an `.mps`, `.qps` or `.sif`, gives a certificate that has only its `.problem`.
    A file with no problem is about the `problem` given, and may then be a bare solution. Raises InputError, with the
    line and key, for anything that cannot be used.
    """
    if disk.suffix(path) in MPS_SUFFIXES:
        return _from_mps(path)
    with as_saved():
        return _read(path, partial(_whole, problem=problem))


def load_problem(path: disk.FileName) -> Certificate:
    """A file without its solution, which need not even be readable."""
    return _from_mps(path) if disk.suffix(path) in MPS_SUFFIXES else _read(path, _without_solution)


def load_task(path: disk.FileName) -> Certificate:
    """What a file asks of other answers: its problem, and its claims unless those are about a solution of its own."""

    def task(root: dict[str, Any]) -> Certificate:
        posed = _without_solution(root)
        return Certificate(posed.problem) if _has_solution(root) else posed

    return _from_mps(path) if disk.suffix(path) in MPS_SUFFIXES else _read(path, task)


def _whole(root: dict[str, Any], problem: Problem | None) -> Any:
    if problem is not None:
        root = _with_bare_solution(root, problem)
    _require_version(root, optional=problem is not None and "problem" not in root)
    for key, module in STATEMENTS.items():
        if key in root:
            return import_module(module).from_tree(root)
    rest = {key: item for key, item in require_keys(root, _KEYS).items() if key in ("solution", "cases", *_BESIDE)}
    return Certificate(_problem(root) if "problem" in root or problem is None else problem, **rest)


def _without_solution(root: dict[str, Any]) -> Certificate:
    _require_version(root)
    if kinds := [key for key in STATEMENTS if key in root]:
        raise InputError(f"this {kinds[0]} poses no problem; `check` and `transcript` take it")
    with as_saved() if _has_solution(root) else nullcontext():
        return Certificate(_problem(root), **{k: root[k] for k in _BESIDE if k in root})


def _has_solution(root: dict[str, Any]) -> bool:
    return "solution" in root or "cases" in root


def _from_mps(path: disk.FileName) -> Certificate:
    data = disk.read(path, MOST_MPS)
    try:
        title, table = read_mps(data.decode("utf-8-sig", "backslashreplace"))
        return Certificate(Program.from_coefficients(table), title=title)
    except InputError as error:
        error.source = f"{path}{error.source}"
        raise


def _with_bare_solution(root: dict[str, Any], problem: Problem) -> dict[str, Any]:
    """The tree with any parts of a solution that stand at its top moved under `solution`."""
    if "problem" in root or _has_solution(root) or not any(folded(key) in solution_keys(problem) for key in root):
        return root
    kept = {key: item for key, item in root.items() if key in _KEYS}
    return kept | {"solution": {key: item for key, item in root.items() if key not in kept}}


def _require_version(root: dict[str, Any], optional: bool = False) -> None:
    if "symcert" not in root and not optional:
        raise InputError("the key 'symcert' is missing: start with `symcert: 1`, or use check --problem")
    if (version := root.get("symcert", f"{VERSION}")) not in (f"{VERSION}", f"{VERSION}.0"):
        raise InputError(f"this release reads format version {VERSION}, not {quoted(version)}", "symcert")


def _read[T](path: disk.FileName, build: Callable[[dict[str, Any]], T]) -> T:
    """What is built from the tree of a file. An error gets the file's name, and the line of its key."""
    is_json = disk.suffix(path) == ".json"
    data, tree = disk.read(path, MOST_JSON if is_json else MOST_YAML), trees.Tree()
    try:
        tree = trees.from_json(data) if is_json else trees.from_yaml(disk.decoded(data))
        data = data[: migration.OPENING]  # the rest may take much room
        if not isinstance(tree.root, dict):
            raise InputError("this is not a certificate, which starts with the line `symcert: 1`")
        if tree.doubt and not migration.is_as_saved(tree.root, data):
            raise tree.doubt
        try:
            return build(tree.root)
        except InputError:
            if (respelled := migration.migrated(tree.root, data)) is None:
                raise
        return build(respelled)
    except InputError as error:
        line = tree.line(error.path) or tree.line(error.path[1:])  # a bare solution has no key of its own
        if line and not error.source:
            error.source = f":{line}"
        error.source = f"{path}{error.source}"
        if not is_json and (advice := trees.slip_in(_culprit(tree.root, error))):
            error.message += f"; {advice}"
        raise
    except UndecidedError as error:
        raise UndecidedError(f"{path}: {error}") from None


def _culprit(node: Any, error: InputError) -> str:
    """The text at an error's place, if there is any."""
    for key in error.path:
        try:
            node = node if isinstance(node, str) else node[key]
        except LookupError, TypeError:
            return ""
    first = node[0] if isinstance(node, list) and node else node
    return first if isinstance(first, str) else ""


def _problem(root: dict[str, Any]) -> Problem:
    given = require_keys(root, _KEYS, ["problem"])["problem"]
    with inside("problem"):
        if not isinstance(given, dict) or "kind" not in given:  # `kind` itself may be misspelt
            every = dict.fromkeys(key for kind in KINDS.values() for key in kind.keywords())
            require_keys(given, ["kind", *_OBLIGED, *every], ["kind"])
        with inside("kind"):
            kind: Any = KINDS[one_of(given["kind"], KINDS, "kind")]
        keys = kind.keywords()
        require_keys(given, ["kind", *_OBLIGED, *keys], [key for key, required in keys.items() if required])
        problem: Problem = kind(**{key: item for key, item in given.items() if key in keys})
        problem = problem.obliged(**{key: given[key] for key in _OBLIGED if key in given})
    return _labelled(problem, root)


def _labelled(problem: Problem, root: dict[str, Any]) -> Problem:
    """The problem with the names of its columns and its symbols."""
    if "column_names" in root:
        problem = problem.with_column_names(root["column_names"])
    with inside("symbols"):
        return problem.in_symbols(root["symbols"]) if "symbols" in root else problem
