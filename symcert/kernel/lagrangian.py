"""The conditions under which (D3) proves what a solution claims of a program in any formulas.

With multipliers λ >= 0 on the constraints g <= 0, and of any sign on equalities, let L = f + Σ λ g.
- Optimal: the point v is feasible, λ g(v) = 0, and L(x) >= L(v) for every competitor x. So f(x) >= L(x) >= f(v).
- Within a gap: v is feasible, and L(x) >= f(v) − gap for every competitor.
- Infeasible: Σ λ g is positive throughout the domain.
- Unbounded: a ray from v stays feasible, and f falls along it without end.

Each of these is the sign of a value for all x, which `judge.py` decides like any other. No convexity is assumed, and no
verdict rests on stationarity: that is required only so that wrong multipliers are not passed as right.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain

from symcert.exact.column import Column
from symcert.exact.functions import Extreme, log
from symcert.exact.reading import Reader
from symcert.exact.region import Region
from symcert.exact.relations import Relation, domain
from symcert.exact.values import ONE, ZERO, Value, derivative, functions, names, symbol
from symcert.kernel.argument import Argument, Named, Requirements
from symcert.kernel.convexity import Reason, why_convex
from symcert.kernel.families import defined
from symcert.kernel.judge import decide
from symcert.kernel.rates import NoRateError, Rates
from symcert.model.atoms import Interval
from symcert.model.blocks import Block
from symcert.model.formulas import Assignment, Formulas, value_at
from symcert.model.requirement import Requirement, named
from symcert.model.simplifying import simplified
from symcert.model.solution import LeftOutError, Solution

STEP = "step′"
"""The distance along a ray. No parameter or variable can have this name."""

ON_DOMAIN = "The variables range over the domain."
ON_EQUALITIES = "The variables range over the part of the domain that meets the affine equalities."
ON_FEASIBLE = "The variables range over the feasible set."
"""The `lemma` of a requirement for all x: the set over which x ranges."""

BY_CONVEXITY = "The Lagrangian is convex, and so lies above its tangents."
BY_TANGENTS = "Each convex term with a root, a logarithm or an exponential is replaced by its tangent at the point."

_DIRECTLY = "the point is shown to be optimal by comparison with every feasible point, not by its multipliers alone"


class Lagrangian(Argument):
    """For a form in any formulas."""

    def __init__(self, form: Formulas, solution: Solution, region: Region) -> None:
        self.form, self.solution, self.region = form, solution, region
        self.inequalities = [k for k, constraint in enumerate(form.constraints) if not constraint.equality]
        self.places = named([form.constraints[k].name for k in self.inequalities])

    def signed(self) -> Named:
        if self.inequalities:
            yield "multiplier-sign", self.multiplier_sign()

    def optimal(self) -> Named:
        if self.inequalities:
            yield "complementarity", self.complementarity()
        yield "stationarity", self.stationarity()
        yield "convexity", self.least()

    def infeasible(self) -> Named:
        yield "contradiction", self.contradiction()

    @cached_property
    def point(self) -> Assignment:
        return self.form.point(self.solution)

    @cached_property
    def pull(self) -> Value:
        """Σ λ g."""
        pairs = zip(self.form.multipliers(self.solution), self.form.constraints, strict=True)
        return sum((multiplier * constraint.side for multiplier, constraint in pairs), ZERO)

    @cached_property
    def lagrangian(self) -> Value:
        return self.form.function + self.pull

    def feasible(self) -> Named:
        yield "feasibility", self._feasible_point()

    def _feasible_point(self) -> Requirements:
        """A generator, so that values which are left out are missed only when it is judged."""
        yield from self._met_at(self.point)

    def _met_at(self, point: Assignment) -> Requirements:
        """Everything has a value at a point, which is in the domain and meets the constraints."""
        yield from self._obligations_at(point)
        for relation in self.form.domain:
            values, at = self._column([relation.value], point), named([f"the domain {relation}"])
            yield Requirement("feasibility", "", "the left side minus the right", values, relation.operator, at)
        for equality, letter, operator in (False, "g_k", "<="), (True, "h_k", "=="):
            if own := [constraint for constraint in self.form.constraints if constraint.equality == equality]:
                values, at = self._column((one.side for one in own), point), named([one.name for one in own])
                yield Requirement("feasibility", "(7)", letter, values, operator, at)
        yield Requirement("feasibility", "", "", Column.of([]), "==")  # so that it is named even with nothing to meet

    def _obligations_at(self, point: Assignment) -> Requirements:
        for obligation in self.form.obligations:
            (rule,) = defined([obligation])
            yield replace(rule, condition="feasibility", values=self._column([obligation.value], point))

    def multiplier_sign(self) -> Requirements:
        multipliers = self.form.multipliers(self.solution)
        amounts = Column.of(multipliers[k] for k in self.inequalities)
        yield Requirement("multiplier-sign", "(7)", "λ_k", amounts, ">=", self.places)

    def complementarity(self) -> Requirements:
        multipliers = self.form.multipliers(self.solution)
        products = self._column((multipliers[k] * self.form.constraints[k].side for k in self.inequalities), self.point)
        yield Requirement("complementarity", "(7)", "λ_k g_k", products, "==", self.places)

    def stationarity(self) -> Requirements:
        """L does not fall as x leaves the point. At a kink or an edge that is asked only if L is not simply least."""
        if not self._hold(self._obligations_at(self.point)):
            raise LeftOutError
        if self.first_order is not None:
            gradient, directions = self.first_order
            yield gradient
            if not self._is_candidate or not self._hold(self.simply_least):
                yield directions

    def gradient(self, block: Block) -> Interval:
        """Of L, in the variables that are at no kink or edge."""
        if self.first_order is None:
            raise LeftOutError
        return (slopes := self.first_order[0].values), slopes

    @cached_property
    def first_order(self) -> tuple[Requirement, Requirement] | None:
        """The gradient of L in the variables that are at no kink or edge, and its rate of change in the others."""
        rates = Rates(self.point, self.region)
        try:
            rate = rates.of(self.lagrangian)
            inward = [relation for own in self.form.within for relation in rates.staying_within(own)]
        except NoRateError:
            return None
        awkward = names(*map(symbol, functions(rate)), *(relation.value for relation in inward))
        smooth, where = [name for name in self.point if name not in awkward], tuple(rates.provisos)
        slopes = self._column((derivative(rate, name) for name in smooth), {})
        gradient = Requirement("stationarity", "", "∇f + Σ_k λ_k ∇g_k", slopes, "==", named(smooth), where=where)
        rest = self._column([rate], dict.fromkeys(smooth, ZERO))
        formula, origin = "the slope of the Lagrangian in a direction", {n: ZERO for n in self.point if n in awkward}
        return gradient, Requirement("stationarity", "", formula, rest, ">=", where=(*where, *inward), over=origin)

    def least(self) -> Requirements:
        """The point minimises L over the widest of three sets for which that is shown. Each holds all competitors."""
        if not self._is_candidate:
            raise LeftOutError  # it is not proved anyway, and this is the costly condition
        if self._hold(self.simply_least):
            yield from self.simply_least
            return
        excess, within = self.lagrangian - value_at(self.lagrangian, self.point), self.form.within
        affine = [c.relation for c in self.form.constraints if c.equality and self.form.is_affine(c.side)]
        narrower = [self._for_all("L(v') − L(v)", excess, (*within, *affine), ON_EQUALITIES)] if affine else []
        if narrower and self._are_true_multipliers and self._hold(narrower):
            yield from narrower
            return
        gain = self.form.function - value_at(self.form.function, self.point)
        direct = replace(self._for_all("f(v') − f(v)", gain, self.form.feasible, ON_FEASIBLE), remark=_DIRECTLY)
        check = decide(direct, self.region)
        if check.failures or (check.holds and self._are_true_multipliers):
            yield direct
        else:
            yield from narrower if narrower and self._are_true_multipliers else self.over_domain

    @cached_property
    def simply_least(self) -> list[Requirement]:
        """Requirements that also show the multipliers to be right."""
        tangent = self._above_tangent()
        return [tangent] if tangent and self._hold([tangent]) else self.over_domain

    def _above_tangent(self) -> Requirement | None:
        """If L is convex on a convex set, L(x) − L(v) is at least the slope of L at v in the direction x − v."""
        if self.first_order is None or not self._are_true_multipliers or self._convexity is None:
            return None
        within, reasons = self._convexity
        slope = self._towards_competitor(self.first_order[1].values[0])  # in the other variables it is zero
        return replace(self._for_all("the slope of L at v towards v'", slope, within, BY_CONVEXITY), subject=reasons)

    @cached_property
    def _convexity(self) -> tuple[tuple[Relation, ...], list[Reason]] | None:
        pairs = zip(self.form.multipliers(self.solution), self.form.constraints, strict=True)
        terms = [(ONE, self.form.tree), *((multiplier, one.tree) for multiplier, one in pairs)]
        return why_convex(self.form, self.region, terms)

    def _towards_competitor(self, rate: Value) -> Value:
        return self._column([rate], {name: symbol(name) - at for name, at in self.point.items()})[0]

    @cached_property
    def over_domain(self) -> list[Requirement]:
        """L(x) − L(v) is a sum of parts, one for each group of variables, and none of them is negative.

        A group's part has the other variables at the point. No relation of the domain links two groups, so the part
        has a value wherever L does.
        """
        least, parts = value_at(self.lagrangian, self.point), []
        for group in self._groups():
            others = {name: at for name, at in self.point.items() if name not in group}
            part = value_at(self.lagrangian, others) - least
            within = [relation for relation in self.form.within if names(relation.value).isdisjoint(others)]
            parts.append(self._for_all("L(v') − L(v)", part, within, ON_DOMAIN, group))
        if sum((part.values[0] for part in parts), ZERO) != self.lagrangian - least:
            return [self._for_all("L(v') − L(v)", self.lagrangian - least, self.form.within, ON_DOMAIN)]
        return parts

    def _groups(self) -> list[frozenset[str]]:
        """The variables in groups, of which no two share a term of L or a relation of the domain."""
        links = [names(relation.value) for relation in self.form.within]
        links += [names(self.lagrangian - value_at(self.lagrangian, {n: at})) | {n} for n, at in self.point.items()]
        groups: list[frozenset[str]] = []
        for link in (link.intersection(self.point) for link in links):
            groups = [g for g in groups if not g & link] + [link.union(*(g for g in groups if g & link))]
        return sorted(filter(None, groups), key=lambda group: min(map(self.form.names.index, group)))

    def within_gap(self, gap: Value) -> Requirements:
        """L(x) − f(v) + gap >= 0: with tangents for convex terms, in equal shares by group, or as it stands."""
        if not self._hold(self._met_at(self.point)):
            raise LeftOutError
        room = gap + value_at(self.pull, self.point)
        excess, formula = self.lagrangian - value_at(self.lagrangian, self.point) + room, "L(v') − f(v) + gap"
        parts = self.over_domain if len(self.over_domain) > 1 else []
        shares = [
            replace(part, formula=f"a part of {formula}", values=part.values + room / len(parts)) for part in parts
        ]
        ways = shares, self._with_tangents(formula, excess)
        whole = [self._for_all(formula, excess, self.form.feasible, ON_FEASIBLE)]
        chosen = next((way for way in ways if way and self._hold(way)), whole)
        yield from (replace(requirement, condition="gap") for requirement in chosen)

    def _with_tangents(self, formula: str, value: Value) -> list[Requirement]:
        """A value that has the terms of L, with the tangent at v for each convex one that has a root, log or exp."""
        within, reasons = self._convexity or ((), [])
        lower, reader = value, Reader(self.form.names, functions=True)
        for reason in reasons:
            term = sum((factor * reader.evaluate(tree) for factor, tree in reason.terms), ZERO)
            if not self.form.is_polynomial(term) and not any(isinstance(f, Extreme) for f in functions(term)):
                with suppress(NoRateError):  # a gap has no parameters, and so no provisos
                    rate = Rates(self.point, self.region).of(term)
                    lower += value_at(term, self.point) + self._towards_competitor(rate) - term
        return [self._for_all(f"a lower bound on {formula}", lower, within, BY_TANGENTS)] if lower != value else []

    def contradiction(self) -> Requirements:
        origin, pull = dict.fromkeys(self.form.names, ZERO), Column.of([self.pull])
        yield Requirement("contradiction", "", "Σ_k λ_k g_k", pull, ">", where=self.form.within, over=origin)

    def ray(self) -> Requirements:
        """For all t >= 0, v + t r is feasible and f there is at most f(v) + c t, or f(v) + c log(1 + t), with c < 0.

        Any such c would do. It is taken to be the slope of f along the ray at v.
        """
        t, ray = symbol(STEP), dict(zip(self.form.names, self.solution.column("ray"), strict=True))
        along = {name: at + t * ray[name] for name, at in self.point.items()}
        onward = {"condition": "ray", "where": (Relation(t, ">="),), "over": {STEP: ZERO}}
        yield from (replace(requirement, **onward) for requirement in self._met_at(along))  # type: ignore[arg-type]
        change = value_at(self.form.function, along) - value_at(self.form.function, self.point)
        slope = value_at(derivative(change, STEP), {STEP: ZERO})
        yield Requirement("ray", "", "r·∇f", Column.of([slope]), "<")
        yield from (replace(rule, condition="ray") for rule in defined(domain(slope)))
        fall = slope * (log(1 + t) if functions(change) else t)
        formula = "f along the ray, less the fall that its slope promises,"
        yield replace(Requirement("", "", formula, Column.of([change - fall]), "<="), **onward)  # type: ignore[arg-type]

    def _for_all(
        self, formula: str, value: Value, where: Iterable[Relation], lemma: str, group: Iterable[str] | None = None
    ) -> Requirement:
        over = {name: at for name, at in self.point.items() if group is None or name in group}
        return Requirement(
            "convexity", "(D3)", formula, Column.of([value]), ">=", lemma=lemma, where=(*where,), over=over
        )

    def _column(self, values: Iterable[Value], point: Assignment) -> Column:
        return Column.of(simplified(value_at(value, point), self.region) for value in values)

    def _hold(self, requirements: Iterable[Requirement]) -> bool:
        """Signs are remembered, so to decide one again costs little."""
        return all(decide(requirement, self.region).holds for requirement in requirements)

    @cached_property
    def _is_candidate(self) -> bool:
        """Whether the cheap conditions hold."""
        cheap = chain(self._feasible_point(), self.multiplier_sign(), self.complementarity())
        return self._hold(cheap) and (self.first_order is None or self._hold(self.first_order[:1]))

    @cached_property
    def _are_true_multipliers(self) -> bool:
        """Whether stationarity is stated for all parameters, and holds. Over a narrow set nothing else tests them."""
        if self.first_order is None:
            return False
        return all(map(self.region.proves, self.first_order[0].where)) and self._hold(self.first_order)
