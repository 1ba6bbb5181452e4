"""The conditions under which (D3) proves what a solution claims of a program in any formulas.

With multipliers λ >= 0 on the constraints g <= 0, and of any sign on equalities, let L = f + Σ λ g.
- Optimal: the point v is feasible, λ g(v) = 0, and L(x) >= L(v) for every competitor x. So f(x) >= L(x) >= f(v).
- Within a gap: v is feasible, and L(x) >= f(v) − gap for every competitor.
- Infeasible: Σ λ g is positive throughout the domain.
- Unbounded: a ray from v stays feasible, and f falls along it without end.

Each of these is the sign of a value for all x, which `judge.py` decides like any other. No convexity is assumed, and no
verdict rests on stationarity alone: it is required so that wrong multipliers are not passed as right.
"""

from dataclasses import replace

from symcert.exact.column import Column
from symcert.exact.functions import log
from symcert.exact.region import Region
from symcert.exact.relations import Relation, domain
from symcert.exact.values import ZERO, Value, derivative, functions, symbol
from symcert.kernel.argument import Argument, Named, Requirements
from symcert.kernel.families import defined
from symcert.kernel.kkt import Candidate
from symcert.kernel.minimum import Minimum
from symcert.model.atoms import Interval
from symcert.model.blocks import Block
from symcert.model.formulas import Formulas, value_at
from symcert.model.requirement import Requirement
from symcert.model.solution import LeftOutError, Solution

STEP = "step′"
"""The distance along a ray. No parameter or variable can have this name."""


class Lagrangian(Argument):
    """For a form in any formulas."""

    def __init__(self, form: Formulas, solution: Solution, region: Region) -> None:
        self.form, self.solution = form, solution
        self.candidate = Candidate(form, solution, region)
        self.minimum = Minimum(self.candidate)

    def feasible(self) -> Named:
        yield "feasibility", self.candidate.feasibility()

    def signed(self) -> Named:
        if self.candidate.inequalities:
            yield "multiplier-sign", self.candidate.multiplier_sign()

    def optimal(self) -> Named:
        if self.candidate.inequalities:
            yield "complementarity", self.candidate.complementarity()
        yield "stationarity", self.stationarity()
        yield "convexity", self.minimum.exactly()

    def infeasible(self) -> Named:
        yield "contradiction", self.contradiction()

    def within_gap(self, gap: Value) -> Requirements:
        return self.minimum.within_gap(gap)

    def stationarity(self) -> Requirements:
        """The slopes at kinks and edges are not asked for if they follow from v's minimising L on the domain."""
        candidate = self.candidate
        if not candidate.holds(candidate.defined_at(candidate.point)):
            raise LeftOutError
        if candidate.stationarity is not None:
            yield candidate.stationarity.gradient
            if not candidate.is_plausible or not candidate.holds(self.minimum.on_domain):
                yield candidate.stationarity.directions

    def gradient(self, block: Block) -> Interval:
        """Of L, in the variables that are at no kink or edge."""
        if self.candidate.stationarity is None:
            raise LeftOutError
        partials = self.candidate.stationarity.gradient.values
        return partials, partials

    def contradiction(self) -> Requirements:
        origin, total = dict.fromkeys(self.form.names, ZERO), Column.of([self.candidate.weighted_constraints])
        yield Requirement("contradiction", "", "Σ_k λ_k g_k", total, ">", where=self.form.within, over=origin)

    def ray(self) -> Requirements:
        """For all t >= 0, v + t r is feasible and f there is at most f(v) + c t, or f(v) + c log(1 + t), with c < 0.

        Any such c would do. It is taken to be the slope of f along the ray at v.
        """
        t, point = symbol(STEP), self.candidate.point
        ray = dict(zip(self.form.names, self.solution.column("ray"), strict=True))
        along = {name: at + t * ray[name] for name, at in point.items()}
        yield from map(_for_all_steps, self.candidate.feasible_at(along))

        change = value_at(self.form.function, along) - value_at(self.form.function, point)
        slope = value_at(derivative(change, STEP), {STEP: ZERO})
        yield Requirement("ray", "", "r·∇f", Column.of([slope]), "<")
        yield from (replace(rule, condition="ray") for rule in defined(domain(slope)))

        fall = slope * (log(1 + t) if functions(change) else t)
        formula = "f along the ray, less the fall that its slope promises,"
        yield _for_all_steps(Requirement("ray", "", formula, Column.of([change - fall]), "<="))


def _for_all_steps(requirement: Requirement) -> Requirement:
    start: dict[str, Value] = {STEP: ZERO}
    return replace(requirement, condition="ray", where=(Relation(symbol(STEP), ">="),), over=start)
