"""That a point v minimises the Lagrangian L, exactly or within a gap. This is the costly condition of (D3).

There are several arguments. Each is a list of requirements which, with the conditions of `kkt.py`, is enough by itself.
Signs are tried here only to choose among the lists: the judge then decides the chosen one like any other.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from symcert.exact.column import Column
from symcert.exact.functions import Extreme
from symcert.exact.reading import Reader
from symcert.exact.relations import Relation
from symcert.exact.satisfy import in_groups
from symcert.exact.values import ONE, ZERO, Value, functions, names, symbol
from symcert.kernel.argument import Requirements
from symcert.kernel.convexity import Reason, why_convex
from symcert.kernel.judge import decide
from symcert.kernel.kkt import Candidate
from symcert.kernel.rates import NoRateError, Rates
from symcert.model.formulas import value_at
from symcert.model.requirement import Requirement
from symcert.model.solution import LeftOutError

ON_DOMAIN = "The variables range over the domain."
ON_EQUALITIES = "The variables range over the part of the domain that meets the affine equalities."
ON_FEASIBLE = "The variables range over the feasible set."
"""The `lemma` of a requirement for all x: the set over which x ranges. Each of these holds every competitor."""

BY_CONVEXITY = "The Lagrangian is convex, and so lies above its tangents."
BY_TANGENTS = "Each convex term with a root, a logarithm or an exponential is replaced by its tangent at the point."

_DIRECTLY = "the point is shown to be optimal by comparison with every feasible point, not by its multipliers alone"
_EXCESS = "L(v') − L(v)"


class Minimum:
    def __init__(self, candidate: Candidate) -> None:
        self.candidate, self.form, self.region = candidate, candidate.form, candidate.region

    def exactly(self) -> Requirements:
        """The point is least over the widest set for which that is shown.

        Over a set narrower than the domain, wrong multipliers might do as well, so there they must be stationary.
        """
        candidate = self.candidate
        if not candidate.is_plausible:
            raise LeftOutError  # it is not proved anyway
        if candidate.holds(self.on_domain):
            yield from self.on_domain
            return
        on_equalities = self._on_equalities()
        if on_equalities and candidate.holds(on_equalities):
            yield from on_equalities
            return
        gain = self.form.function - value_at(self.form.function, candidate.point)
        direct = replace(self._for_all("f(v') − f(v)", gain, self.form.feasible, ON_FEASIBLE), remark=_DIRECTLY)
        check = decide(direct, self.region)
        if check.failures or (check.holds and candidate.is_stationary):
            yield direct
        else:
            yield from on_equalities or self._by_groups

    @cached_property
    def on_domain(self) -> list[Requirement]:
        """Requirements that also show the multipliers to be right."""
        tangent = self._above_tangent()
        return tangent if tangent and self.candidate.holds(tangent) else self._by_groups

    def _on_equalities(self) -> list[Requirement]:
        affine = [one.relation for one in self.form.constraints if one.equality and self.form.is_affine(one.side)]
        if not affine or not self.candidate.is_stationary:
            return []
        return [self._for_all(_EXCESS, self._excess, (*self.form.within, *affine), ON_EQUALITIES)]

    @cached_property
    def _excess(self) -> Value:
        """L(x) − L(v)."""
        return self.candidate.lagrangian - value_at(self.candidate.lagrangian, self.candidate.point)

    def _above_tangent(self) -> list[Requirement]:
        """If L is convex on a convex set, L(x) − L(v) is at least the slope of L at v in the direction x − v."""
        stationarity = self.candidate.stationarity
        if stationarity is None or not self.candidate.is_stationary or self._convexity is None:
            return []
        within, reasons = self._convexity
        slope = self._towards_competitor(stationarity.directions.values[0])  # in the other variables it is zero
        return [replace(self._for_all("the slope of L at v towards v'", slope, within, BY_CONVEXITY), subject=reasons)]

    @cached_property
    def _convexity(self) -> tuple[tuple[Relation, ...], list[Reason]] | None:
        trees = [constraint.tree for constraint in self.form.constraints]
        return why_convex(self.form, self.region, [(ONE, self.form.tree), *zip(self.candidate.multipliers, trees)])

    def _towards_competitor(self, slope: Value) -> Value:
        """A slope in any direction, taken in the direction x − v."""
        direction = {name: symbol(name) - at for name, at in self.candidate.point.items()}
        return self.candidate.values_at([slope], direction)[0]

    @cached_property
    def _by_groups(self) -> list[Requirement]:
        """L(x) − L(v) is a sum of parts, one for each group of variables, and none of them is negative.

        A group's part has the other variables at the point. No relation of the domain links two groups, so the part
        has a value wherever L does.
        """
        parts = []
        for group in self._groups():
            others = {name: at for name, at in self.candidate.point.items() if name not in group}
            within = [relation for relation in self.form.within if names(relation.value).isdisjoint(others)]
            parts.append(self._for_all(_EXCESS, value_at(self._excess, others), within, ON_DOMAIN, group))
        if sum((part.values[0] for part in parts), ZERO) != self._excess:
            return [self._for_all(_EXCESS, self._excess, self.form.within, ON_DOMAIN)]
        return parts

    def _groups(self) -> list[frozenset[str]]:
        """The variables in groups, of which no two share a term of L or a relation of the domain."""
        lagrangian, point = self.candidate.lagrangian, self.candidate.point
        links = [names(relation.value) for relation in self.form.within]
        for name, at in point.items():
            links.append(names(lagrangian - value_at(lagrangian, {name: at})) | {name})
        groups = [group for group, _ in in_groups(links, frozenset(point).intersection) if group]
        return sorted(groups, key=lambda group: min(map(self.form.names.index, group)))

    def within_gap(self, gap: Value) -> Requirements:
        """L(x) − f(v) + gap >= 0: in equal shares by group, with tangents for convex terms, or as it stands."""
        candidate = self.candidate
        if not candidate.holds(candidate.feasibility()):
            raise LeftOutError
        room = gap + value_at(candidate.weighted_constraints, candidate.point)  # L(v) − f(v) + gap
        formula, value = "L(v') − f(v) + gap", self._excess + room
        ways = self._in_shares(formula, room), self._with_tangents(formula, value)
        as_it_stands = [self._for_all(formula, value, self.form.feasible, ON_FEASIBLE)]
        for requirement in next((way for way in ways if way and candidate.holds(way)), as_it_stands):
            yield replace(requirement, condition="gap")

    def _in_shares(self, formula: str, room: Value) -> list[Requirement]:
        if len(parts := self._by_groups) == 1:
            return []
        share = room / len(parts)
        return [replace(part, formula=f"a part of {formula}", values=part.values + share) for part in parts]

    def _with_tangents(self, formula: str, value: Value) -> list[Requirement]:
        """A value that has the terms of L, with the tangent at v for each convex one that has a root, log or exp."""
        within, reasons = self._convexity or ((), [])
        lower, reader, point = value, Reader(self.form.names, functions=True), self.candidate.point
        for reason in reasons:
            term = sum((factor * reader.evaluate(tree) for factor, tree in reason.terms), ZERO)
            if not self.form.is_polynomial(term) and not any(isinstance(f, Extreme) for f in functions(term)):
                with suppress(NoRateError):  # a gap has no parameters, and so no provisos
                    tangent = value_at(term, point) + self._towards_competitor(Rates(point, self.region).of(term))
                    lower += tangent - term
        return [self._for_all(f"a lower bound on {formula}", lower, within, BY_TANGENTS)] if lower != value else []

    def _for_all(
        self, formula: str, value: Value, where: Iterable[Relation], lemma: str, group: frozenset[str] | None = None
    ) -> Requirement:
        """A value is not negative wherever the variables, or those of one group, meet some relations."""
        over = {name: at for name, at in self.candidate.point.items() if group is None or name in group}
        values = Column.of([value])
        return Requirement("convexity", "(D3)", formula, values, ">=", lemma=lemma, where=tuple(where), over=over)
