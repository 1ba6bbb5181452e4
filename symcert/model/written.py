"""A solution as a person writes it, in a file or in Python."""

from collections.abc import Iterable, Mapping
from typing import Any

from symcert.errors import InputError, inside, quoted, unknown
from symcert.exact.grammar import plain
from symcert.exact.reading import Reader
from symcert.exact.values import Value, names
from symcert.model.keys import one_of, require_keys
from symcert.model.problem import Problem
from symcert.model.solution import Solution


def solution_keys(problem: Problem) -> dict[str, str]:
    """Each key that a solution may have, in lower case, with the one that it stands for."""
    own = [*problem.layouts, "gap", "denominators", "obligations"]
    own += ["outcome"] if len(problem.outcomes) > 1 else []
    own += ["loss"] if problem.has_loss else []
    symbols = {symbol: name for name, layout in problem.layouts.items() for symbol in layout.symbols}
    return {key: key for key in own} | symbols


def folded(key: Any) -> str:
    """A key without its letter case or LaTeX's backslash."""
    return plain(str(key)).lower().removeprefix("\\").replace(" ", "_")


def read_solution(problem: Problem, given: Any) -> Solution:
    reader, meanings = Reader(problem.parameters, functions=True), solution_keys(problem)
    if not isinstance(given, Mapping):
        require_keys(given, dict.fromkeys(meanings.values()))
    for key in given:
        if folded(key) not in meanings:
            rule = problem.unavailable.get(folded(key))
            raise InputError(rule or unknown("key", key, list(dict.fromkeys(meanings.values()))), str(key))
    found: dict[str, Any] = {}
    for key, item in given.items():
        with inside(key):
            if (name := meanings[folded(key)]) in found:
                raise InputError(f"this gives {quoted(name)} a second time")
            if name == "outcome":
                found[name] = one_of(item, problem.outcomes, "outcome")
            elif name in ("loss", "gap"):
                found[name] = reader.value(item)
            elif name == "denominators":
                reader.oblige_nonzero(item)
            elif name == "obligations":
                reader.oblige_all(item)
            else:
                found[name] = problem.layouts[name].read(reader, item)
    return Solution.of(**found, obligations=tuple(dict.fromkeys(reader.obligations)))


def require_shape(problem: Problem, solution: Solution) -> None:
    """Refuse parts that the problem has no place for, or that have the wrong length."""
    if solution.outcome not in problem.outcomes:
        raise InputError(f"this problem cannot be {solution.outcome}", "outcome")
    if solution.outcome == "optimal":
        allowed = {*solution_keys(problem)} - {"ray"}
    else:
        allowed = {*problem.form.needs(solution.outcome)}
    stated = [key for key in ("loss", "gap") if getattr(solution, key) is not None]
    for name in [*solution.parts, *stated]:
        if name not in allowed:
            raise InputError(problem.unavailable.get(name, f"this solution has no place for {name}"), name)
    for name, part in solution.parts.items():
        with inside(name):
            problem.layouts[name].require(name, part)
    if solution.gap is not None and (problem.parameters or solution.formulas()):
        raise InputError("a gap needs a problem and a solution in rational numbers, without parameters", "gap")


def require_parameters(problem: Problem, values: Iterable[Value]) -> None:
    """Refuse values that were read for another problem, in names that this one does not have."""
    if stray := names(*values) - set(problem.parameters):
        raise InputError(f"{min(stray)} is no parameter of this problem")
