"""The condition that a certificate is about a required problem."""

from collections.abc import Iterator
from typing import Any

from symcert.errors import InputError, UndecidedError
from symcert.exact.column import Column
from symcert.kernel.judge import doubt
from symcert.kernel.seal import decided, refuted
from symcert.kernel.verdict import Check, Failure
from symcert.model.problem import Problem
from symcert.model.requirement import Place


def same_problem(found: Problem, required: Problem) -> Check:
    """The same statement, row by row, under assumptions that exclude nothing that the required one allows."""
    if not isinstance(required, Problem):
        raise InputError("expected a problem, such as a certificate's .problem", "problem")
    ours, theirs = found.statement(), required.statement()
    differences = (d for key in ours | theirs for d in _differences(key, ours.get(key), theirs.get(key)))
    if first := next(differences, None):
        return refuted(Failure("problem", Place(name=first[0]), reason=first[1]))
    try:
        point = required.region.uncovered([found.assume])
    except UndecidedError as error:
        return doubt("problem", f"cannot compare the assumptions: {error}")
    if point is None:
        return decided("problem")
    reason = "it assumes more than the required problem does"
    return refuted(Failure("problem", Place(name="assume"), point=point, reason=reason))


def _differences(key: str, ours: Any, theirs: Any) -> Iterator[tuple[str, str]]:
    """Each place at which two values of a keyword differ, and how."""
    if isinstance(ours, Column) and isinstance(theirs, Column):
        if len(ours) != len(theirs):
            yield key, f"it has {len(ours)} rows, but {len(theirs)} are required"
        else:
            for k in (ours - theirs).tops.nonzero()[0].tolist():
                yield from _differences(f"{key}, row {k + 1}", ours[k], theirs[k])
    elif isinstance(ours, tuple) and isinstance(theirs, tuple):
        if len(ours) != len(theirs):
            yield key, f"it has {len(ours)} coordinates, but {len(theirs)} are required"
        for parts in zip(ours, theirs):
            yield from _differences(key, *parts)
    elif ours != theirs:
        yield key, f"it has {_described(ours)}, but {_described(theirs)} is required"


def _described(item: Any) -> str:
    if isinstance(item, Column | tuple):
        return "one for each row"
    return "none" if item is None else str(item)
