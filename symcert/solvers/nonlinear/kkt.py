"""The KKT system on an active set, and its solution in closed form."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import sympy

from symcert.exact.expressions import expression
from symcert.exact.reading import Reader
from symcert.exact.relations import Relation, domain, restricted
from symcert.exact.roots import Root
from symcert.exact.satisfy import Point
from symcert.exact.values import ZERO, Value, names, substitute, symbol
from symcert.model.formulas import Assignment, Formulas
from symcert.signs.probing import meets
from symcert.solvers.nonlinear.elimination import Elimination
from symcert.solvers.nonlinear.local import Local, descend, polished
from symcert.solvers.nonlinear.numbers import Floats, smallness
from symcert.solvers.nonlinear.radicals import simplest
from symcert.solvers.nonlinear.smoothing import without_tips

ROUNDING = 1e-9
"""Beside its terms, an identity is smaller than this in floats. Any other value is about as large as the move."""


@dataclass(frozen=True)
class System:
    """∇L = 0 and g = 0 on the active constraints of a smooth program, with a root in floats."""

    form: Formulas
    equations: list[Value]
    multipliers: dict[int, str]
    """The name of the multiplier of each constraint that has one."""
    root: Floats

    @property
    def unknowns(self) -> list[str]:
        return [*self.multipliers.values(), *self.form.names]


@dataclass(frozen=True)
class Formula:
    """A KKT point in closed form, for those parameters that meet the `conditions`."""

    values: Assignment
    multipliers: list[Value]
    conditions: list[Relation]


def system_at(local: Local) -> System | None:
    """None if the descent did not end near a KKT point."""
    if (form := without_tips(local.form, local.point)) is not local.form:
        local = descend(form, local.point)
    amounts = local.multipliers()
    multipliers = {k: f"λ′{k}" for k in amounts}
    equations = [*_gradient(form, multipliers), *(form.constraints[k].side for k in local.active())]
    start = local.point | {multipliers[k]: np.float64(amount) for k, amount in amounts.items()}
    root = polished(equations, [*multipliers.values(), *form.names], start)
    if root is None or not Local(form, root).is_feasible:
        return None
    return System(form, equations, multipliers, root)


def _gradient(form: Formulas, multipliers: dict[int, str]) -> list[Value]:
    """Of the Lagrangian, by sympy."""
    pulls = (sympy.Symbol(name) * expression(form.constraints[k].side) for k, name in multipliers.items())
    lagrangian, reader = sympy.Add(expression(form.function), *pulls), Reader(open_ended=True, functions=True)
    return [reader.value(lagrangian.diff(sympy.Symbol(name))) for name in form.names]


def closed_form(system: System, sample: Point) -> Formula | None:
    """One that holds at the sample of the parameters for which the system was set up."""
    elimination = Elimination(system.unknowns, system.root)
    for found in elimination.solutions(system.equations):
        with suppress(ZeroDivisionError):
            formula = _formula(system, found, elimination.roots)
            if any(isinstance(value, Root) for value in sample.values()) or meets((*formula.conditions,), sample):
                return formula
    return None


def _formula(system: System, found: Assignment, roots: list[str]) -> Formula:
    form = system.form
    amounts = {k: symbol(name) for k, name in system.multipliers.items()}
    signs = [Relation(amount, ">=") for k, amount in amounts.items() if not form.constraints[k].equality]
    signs += [Relation(symbol(name), ">=") for name in roots]
    slack = [c.relation for c in form.constraints if c.side not in system.equations]
    conditions = [relation for value in found.values() for relation in domain(value)]
    conditions += restricted([*form.domain, *slack, *signs], found)
    for relation in restricted((Relation(equation, "==") for equation in system.equations), found):
        if relation.operator != "==" or not _is_identity(relation.value, system.root):
            conditions.append(relation)
    conditions = [Relation(simplest(relation.value, system.root), relation.operator) for relation in conditions]
    multipliers = [substitute(amounts.get(k, ZERO), found) for k in range(len(form.constraints))]
    return Formula({name: found[name] for name in form.names}, multipliers, conditions)


def _is_identity(value: Value, point: Floats) -> bool:
    """Whether a value that is zero at some parameters seems to be so near them too."""
    random = np.random.default_rng(0)
    moved = {name: point[name] + 1e-2 * random.random() * (abs(point[name]) or 1) for name in sorted(names(value))}
    return smallness(value, moved) < ROUNDING
