"""Another tool's fitted values, or its values for a program, measured against the exact optimum."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from flint import fmpq

from symcert.errors import InputError, counted, inside, quoted
from symcert.exact.bounds import only_where
from symcert.exact.column import Column
from symcert.exact.decimals import decimals
from symcert.exact.printing import rounded
from symcert.exact.reading import Reader
from symcert.explain.auditing.distances import least_penalty, nearest_fit
from symcert.explain.terminal import exact_and_decimal
from symcert.explore.interpolation import interpolate
from symcert.model.certificate import Certificate
from symcert.model.fit import Fit
from symcert.model.labels import require_index
from symcert.model.problem import Problem
from symcert.model.program import Program
from symcert.model.solution import Solution
from symcert.solvers import solve


@dataclass(frozen=True, repr=False)
class Audit:
    """Exact measures, as sympy numbers. Rows are numbered from 1. `certificate` proves the optimum.

    `violation` is the most by which the values break a constraint, and is 0 if they are feasible. `breach` says
    which, and for a fit `violation_row` says where.
    `gap` is by how much their `loss` is worse than the optimal one; it can be negative only if they are not feasible.
    It is None for a program that has no optimum.
    `error` is their largest distance from the exact fit, at `error_row`. Both are None where optimal values may differ.
    """

    certificate: Certificate
    violation: Any
    violation_row: int | None
    breach: str
    loss: Any
    gap: Any
    error: Any = None
    error_row: int | None = None

    @property
    def feasible(self) -> bool:
        return bool(self.violation == 0)

    def is_within(self, tolerance: Any) -> bool:
        """Whether the error is at most this. Where there is none, the violation and the gap must be."""
        if self.error is not None:
            return bool(self.error <= tolerance)
        return self.gap is not None and bool(self.violation <= tolerance and abs(self.gap) <= tolerance)

    def lines(self, place: Any = "row {}".format) -> list[str]:
        """The report. `place` names a row, given its number."""
        at = "" if self.violation_row is None else f", at {place(self.violation_row)}"
        worst = f"no; the worst violation is {_about(self.violation)}{at}: {self.breach}"
        found = [f"feasible: {'yes' if self.feasible else worst}"]
        if self.gap is None:
            found.append(f"optimal loss: none, since the problem is {self.certificate.outcome}")
        else:
            found.append(f"optimal loss: {exact_and_decimal(_exact(self.certificate.loss))}")
        found.append(f"loss of these values: {_about(self.loss, 10)}")
        if self.gap is not None:
            remark = " (better than the optimum, which only infeasible values can be)" if self.gap < 0 else ""
            found.append(f"gap in loss: {_about(self.gap)}{remark}")
        if self.error is not None:
            where = f", at {place(self.error_row)}" if self.error else ""
            found.append(f"largest error: {_about(self.error)}{where}")
        return found

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def _exact(number: Any) -> fmpq:
    return fmpq(int(number.p), int(number.q))


def _about(number: Any, digits: int = 4) -> str:
    return f"≈{rounded(_exact(number), digits)}" if number else "0"


def audit(problem: Problem | Certificate, fitted: Any) -> Audit:
    """Measure a fitted value for each row, or a program's values by name or in order, against the exact optimum.

    Floats are read as the decimals that they print as.

    >>> from symcert import Regression
    >>> audit(Regression(x=[0, 1, 2], y=[0, 1, 0]), [0.33, 0.34, 0.33]).violation
    1/100
    """
    stated: Any = problem.problem if isinstance(problem, Certificate) else problem
    if getattr(stated, "kind", None) not in _AUDITS or stated.parameters:
        kinds = "a regression, an isotonic fit, or a linear or quadratic program"
        raise InputError(f"an audit needs {kinds}, without parameters")
    return _AUDITS[stated.kind](stated, fitted)  # type: ignore[no-any-return]


def _of_fit(problem: Fit, fitted: Any) -> Audit:
    require_index(problem.row_index, {"fitted": fitted})
    with inside("fitted"):
        values = Reader().column(decimals(fitted))
        if len(values) != len(problem.y):
            raise InputError(f"there are {len(values)} values for {len(problem.y)} rows; give one for each row")
    certificate = solve(problem)
    if certificate.outcome == "infeasible":
        raise InputError("no fit meets these bounds, so there is nothing to measure against")
    loss: Any = problem.row_losses.value(problem.y - values, problem.region)
    if problem.is_plain:
        row, violation, breach = _breach_of_shape(problem, values)
    else:
        violation, row, nearest = nearest_fit(problem, values)
        breach = "every feasible fit is at least this far from one of the values"
        loss += least_penalty(problem, nearest)
    found = Audit(
        certificate,
        violation=problem.expression(violation),
        violation_row=row + 1 if violation else None,
        breach=breach if violation else "",
        loss=problem.expression(loss),
        gap=problem.expression(loss - problem.loss(certificate.solution)),
    )
    if "fitted" not in problem.unique:
        return found
    error_row, error = _largest(_sizes(values - problem.fitted(certificate.solution)))
    return replace(found, error=problem.expression(error), error_row=error_row + 1)


def _breach_of_shape(problem: Fit, values: Column) -> tuple[int, Any, str]:
    """The row, size and wording of the worst. For least squares a breach is that of one inequality."""
    points = problem.points
    means = (problem.weights * values).sum_by(points.of_row, problem.m) / points.weights
    row, violation = _largest(_sizes(values - means[points.of_row]))
    if (jensen := interpolate(problem, means).violation) is not None and jensen.exact > violation:
        return points.of_row.tolist().index(jensen.point - 1), jensen.exact, str(jensen)
    return row, violation, "it differs from the mean of the rows that share its input"


def _of_program(problem: Program, given: Any) -> Audit:
    with inside("values"):
        values = _in_order(problem, given)
    certificate = solve(problem)
    violation, breach = _breach_of_constraints(problem, values)
    loss: Any = problem.loss(Solution.of(values=values))
    least = problem.loss(certificate.solution)
    return Audit(
        certificate,
        violation=problem.expression(violation),
        violation_row=None,
        breach=breach,
        loss=problem.expression(loss),
        gap=None if least is None else problem.expression(problem.sign * (loss - least)),
    )


def _breach_of_constraints(problem: Program, values: Column) -> tuple[Any, str]:
    """The size and the place of the worst. An equality is broken on either side."""
    sides, bounds = problem.matrix @ values + problem.constants, problem.bounds
    beyond = Column.joined(
        sides * Column(np.where(np.array(problem.equalities, bool), sides.signs(), 1)),
        only_where(bounds.has_low, bounds.low - values),
        only_where(bounds.has_high, values - bounds.high),
    )
    places = [f"constraint {quoted(name)}" for name in problem.row_names]
    places += [f"the {end} bound of {quoted(name)}" for end in ("lower", "upper") for name in problem.names]
    k, violation = _largest(beyond)
    return (violation, places[k]) if violation > 0 else (fmpq(0), "")


def _in_order(problem: Program, given: Any) -> Column:
    """A pandas series goes by its labels, unless they only count its rows."""
    if hasattr(given, "items") and (isinstance(given, Mapping) or not all(isinstance(k, int) for k in given.index)):
        if len(by_name := dict(given.items())) < len(given):
            raise InputError("a variable is given twice")
        return problem.layouts["values"].read(Reader(), decimals(by_name)).columns[0]
    values = Reader().column(decimals(given))
    if len(values) != len(problem.names):
        raise InputError(f"there are {len(values)} for {counted(len(problem.names), 'variable')}")
    return values


def _sizes(values: Column) -> Column:
    return values * Column(values.signs())


def _largest(values: Column) -> tuple[int, Any]:
    k = int(values.scaled()[0].astype(object).argmax())
    return k, values[k]


_AUDITS: dict[str, Any] = {"regression": _of_fit, "isotonic": _of_fit, "program": _of_program}
