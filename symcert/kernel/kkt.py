"""The Karush–Kuhn–Tucker conditions on a point v and multipliers λ, for a program in any formulas.

The program minimises f under constraints g <= 0 or g = 0, and its Lagrangian is L = f + Σ λ g. These conditions speak
of the point alone, so they are cheap. They prove nothing until `minimum.py` shows that v minimises L.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from symcert.exact.column import Column
from symcert.exact.region import Region
from symcert.exact.values import ZERO, Value, derivative, functions, names, symbol
from symcert.kernel.argument import Requirements
from symcert.kernel.families import defined
from symcert.kernel.judge import decide
from symcert.kernel.rates import NoRateError, Rates
from symcert.model.formulas import Assignment, Formulas, value_at
from symcert.model.requirement import Requirement, named
from symcert.model.simplifying import simplified
from symcert.model.solution import Solution


class FirstOrder(NamedTuple):
    """That L does not fall as the variables leave v. Each part is for the parameters that meet its `where`."""

    gradient: Requirement
    """It is zero in the variables that are at no kink of L and no edge of the domain."""
    directions: Requirement
    """In the other variables the slope is not negative. Their names stand for the coordinates of a direction."""


class Candidate:
    """One solution of one form, throughout a region of the parameters. A part that is left out raises LeftOutError."""

    def __init__(self, form: Formulas, solution: Solution, region: Region) -> None:
        self.form, self.solution, self.region = form, solution, region
        self.inequalities = [k for k, constraint in enumerate(form.constraints) if not constraint.equality]
        self.places = named([form.constraints[k].name for k in self.inequalities])

    @cached_property
    def point(self) -> Assignment:
        return self.form.point(self.solution)

    @cached_property
    def multipliers(self) -> list[Value]:
        return self.form.multipliers(self.solution)

    @cached_property
    def weighted_constraints(self) -> Value:
        """Σ λ g."""
        pairs = zip(self.multipliers, self.form.constraints, strict=True)
        return sum((multiplier * constraint.side for multiplier, constraint in pairs), ZERO)

    @cached_property
    def lagrangian(self) -> Value:
        return self.form.function + self.weighted_constraints

    def feasibility(self) -> Requirements:
        """A generator, so that values which are left out are missed only when it is judged."""
        yield from self.feasible_at(self.point)

    def feasible_at(self, point: Assignment) -> Requirements:
        """Everything has a value at a point, which is in the domain and meets the constraints."""
        yield from self.defined_at(point)
        for relation in self.form.domain:
            values, at = self.values_at([relation.value], point), named([f"the domain {relation}"])
            yield Requirement("feasibility", "", "the left side minus the right", values, relation.operator, at)
        for equality, letter, operator in (False, "g_k", "<="), (True, "h_k", "=="):
            if own := [constraint for constraint in self.form.constraints if constraint.equality == equality]:
                values, at = self.values_at((one.side for one in own), point), named([one.name for one in own])
                yield Requirement("feasibility", "(7)", letter, values, operator, at)
        yield Requirement("feasibility", "", "", Column.of([]), "==")  # so that it is named even with nothing to meet

    def defined_at(self, point: Assignment) -> Requirements:
        for obligation in self.form.obligations:
            (rule,) = defined([obligation])
            yield replace(rule, condition="feasibility", values=self.values_at([obligation.value], point))

    def multiplier_sign(self) -> Requirements:
        amounts = Column.of(self.multipliers[k] for k in self.inequalities)
        yield Requirement("multiplier-sign", "(7)", "λ_k", amounts, ">=", self.places)

    def complementarity(self) -> Requirements:
        products = [self.multipliers[k] * self.form.constraints[k].side for k in self.inequalities]
        yield Requirement("complementarity", "(7)", "λ_k g_k", self.values_at(products, self.point), "==", self.places)

    @cached_property
    def stationarity(self) -> FirstOrder | None:
        """None if L has no slope at v that can be stated, as sqrt(x) has none at 0."""
        rates = Rates(self.point, self.region)
        try:
            slope = rates.of(self.lagrangian)
            inward = [relation for own in self.form.within for relation in rates.staying_within(own)]
        except NoRateError:
            return None
        provisos = tuple(rates.provisos)
        one_sided = names(*map(symbol, functions(slope)), *(relation.value for relation in inward))
        smooth = [name for name in self.point if name not in one_sided]

        # The slope is linear in the smooth variables, so it is the sum of these two parts.
        partials = self.values_at((derivative(slope, name) for name in smooth), {})
        rest = self.values_at([slope], dict.fromkeys(smooth, ZERO))
        formula = "the slope of the Lagrangian in a direction"
        origin = {name: ZERO for name in self.point if name in one_sided}
        return FirstOrder(
            Requirement("stationarity", "", "∇f + Σ_k λ_k ∇g_k", partials, "==", named(smooth), where=provisos),
            Requirement("stationarity", "", formula, rest, ">=", where=(*provisos, *inward), over=origin),
        )

    @cached_property
    def is_plausible(self) -> bool:
        """Whether all these conditions hold, but for the slopes at kinks and edges."""
        if not self.holds(chain(self.feasibility(), self.multiplier_sign(), self.complementarity())):
            return False
        return self.stationarity is None or self.holds([self.stationarity.gradient])

    @cached_property
    def is_stationary(self) -> bool:
        """Whether stationarity is stated for all parameters of the region, and holds."""
        if self.stationarity is None:
            return False
        return all(map(self.region.proves, self.stationarity.gradient.where)) and self.holds(self.stationarity)

    def values_at(self, values: Iterable[Value], point: Assignment) -> Column:
        return Column.of(simplified(value_at(value, point), self.region) for value in values)

    def holds(self, requirements: Iterable[Requirement]) -> bool:
        """Signs are remembered, so to decide one again costs little."""
        return all(decide(requirement, self.region).holds for requirement in requirements)
