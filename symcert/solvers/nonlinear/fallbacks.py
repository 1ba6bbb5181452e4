"""What may still be proved of a program that has no optimum in closed form: a bound, or that it has no optimum."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

import numpy as np
from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact.column import Column
from symcert.exact.region import Region
from symcert.exact.relations import Relation
from symcert.exact.roots import Root
from symcert.exact.values import ZERO, Value, derivative, names, substitute, symbol
from symcert.model.formulas import Assignment, Constraint, Formulas
from symcert.model.solution import Solution
from symcert.solvers.nonlinear.local import Local, descend
from symcert.solvers.nonlinear.numbers import at, fraction

VIOLATION = "s′"
MOST_RAYS = 8
"""Each costs a check by the kernel."""


def least_violation(form: Formulas) -> Formulas:
    """Minimise s with each g <= s. If that is positive, the multipliers show the program to be infeasible.

    The other sides of the equalities come last.
    """
    s = symbol(VIOLATION)
    sides = [*(one.side for one in form.constraints), *(-one.side for one in form.constraints if one.equality), ZERO]
    rows = tuple(Constraint("", side - s) for side in sides)
    return replace(form, names=(*form.names, VIOLATION), function=s, constraints=rows)


def contradiction(form: Formulas, multipliers: list[Value]) -> Solution:
    """From the multipliers of `least_violation`."""
    others = iter(multipliers[len(form.constraints) :])
    amounts = (amount - (next(others) if one.equality else 0) for one, amount in zip(form.constraints, multipliers))
    return Solution.of(outcome="infeasible", multipliers=Column.of(amounts) if form.constraints else None)


def rays(form: Formulas, runaways: list[Local]) -> Iterator[Solution]:
    """Guesses at a ray, from descents that ran away."""
    starts: list[Assignment] = []
    with suppress(UndecidedError):
        point = Region(form.names, form.feasible).point()
        if point is not None and not any(isinstance(value, Root) for value in point.values()):
            starts.append(point)
    ends = (np.array([local.point[name] for name in form.names]) for local in runaways)
    directions = (tuple(fraction(x, most) for x in end / np.abs(end).max()) for end in ends for most in (1, 20))
    for start, ray, ahead in islice(product(starts, dict.fromkeys(directions), (0, 10)), MOST_RAYS):
        values = Column.of(start[name] + ahead * step for name, step in zip(form.names, ray))
        yield Solution.of(outcome="unbounded", values=values, ray=Column.of(ray))


def bound(form: Formulas, best: Local, gap: fmpq) -> Solution | None:
    """A feasible point and multipliers in short decimals, which should show that gap."""
    digits = len(str((1 / gap).ceil())) + 2
    amounts = best.multipliers()
    # If rounding the optimum leaves it infeasible, round that of tighter constraints, which costs a quarter of the gap.
    margin = gap / (4 * (1 + int(sum(map(abs, amounts.values())))))
    for room in ZERO, margin:
        rows = tuple(c if c.equality else replace(c, side=c.side + room) for c in best.form.constraints)
        inside = descend(replace(best.form, constraints=rows), best.point) if room else best
        for places in range(digits + 4):
            point = _on_equalities(form, {name: _decimal(inside.point[name], places) for name in form.names})
            floats = {name: at(value, {}) for name, value in point.items()}
            is_near = at(form.function, floats) <= best.value + float(gap) / 3
            if is_near and all(relation.holds(point) for relation in form.feasible):
                values = Column.of(point[name] for name in form.names)
                multipliers = Column.of(_decimal(amounts.get(k, 0), digits) for k in range(len(form.constraints)))
                return Solution.of(values=values, multipliers=multipliers, gap=gap)
    return None


def _decimal(number: float, places: int) -> fmpq:
    return fmpq(round(float(number) * 10 ** min(places, 17)), 10 ** min(places, 17))


def _on_equalities(form: Formulas, point: Assignment) -> Assignment:
    """The point with one variable changed for each equality that is linear in it, so as to meet it exactly."""
    solved: Assignment = {}
    for relation in form.feasible:
        side = substitute(relation.value, solved) if relation.operator == "==" else ZERO
        for name in sorted(names(side)):
            if name not in names(slope := derivative(side, name)) and Relation(slope, "!=").holds(point):
                new = {name: symbol(name) - side / slope}
                solved = {old: substitute(value, new) for old, value in solved.items()} | new
                break
    exact = {name: substitute(value, point) for name, value in solved.items()}
    return point | exact if all(isinstance(value, fmpq) for value in exact.values()) else point
