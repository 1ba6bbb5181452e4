"""Solve at a sample of the parameters, see where that formula holds, and go on with what is left."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from random import Random
from typing import Any

import numpy as np
from flint import fmpq

from symcert import progress
from symcert.errors import UndecidedError
from symcert.exact.column import Column
from symcert.exact.constants import roughly
from symcert.exact.printing import brief, rounded
from symcert.exact.refutations import known_signs
from symcert.exact.region import Region, describe
from symcert.exact.relations import FALSE, Relation
from symcert.exact.roots import Root
from symcert.exact.satisfy import Point
from symcert.exact.values import ZERO, names, symbol
from symcert.kernel.certificates import conditions, judged
from symcert.kernel.verdict import Failure
from symcert.model.certificate import Case
from symcert.model.formulas import Formulas
from symcert.model.nonlinear import NonlinearProgram
from symcert.model.solution import Solution
from symcert.signs.floats import as_float
from symcert.signs.probing import meets
from symcert.solvers.nonlinear import fallbacks
from symcert.solvers.nonlinear.kkt import Formula, closed_form, system_at
from symcert.solvers.nonlinear.local import Local, descend, random_points, starts
from symcert.solvers.nonlinear.numbers import Floats, at, fraction
from symcert.solvers.nonlinear.smoothing import smooth_programs
from symcert.solvers.symbolic.regions import essential, inner_point, reduced, tidied, without

SIZE = 60
"""The most variables and constraints together."""
PIECES = 64
"""The most smooth programs into which kinks may split one."""
STARTS = 8
"""Descents from different points, which are shared among those programs."""
CASES = 40
"""The most cases of a family."""
RETRIES = 3
"""The most points that the kernel may find to be better before the search gives up."""
AS_GOOD = 1e-4
"""Descents whose values differ by less than this share may have reached the same optimum."""
USUAL_GAP = fmpq(1, 10**6)
"""The bound that is tried for the message, when none was asked for."""


def solve(problem: NonlinearProgram, gap: Any = None) -> list[Case]:
    """Cases that the kernel accepts. Without a closed form that may be a bound, if a `gap` allows it."""
    if isinstance(found := _attempt(problem, gap), str):
        raise UndecidedError(found)
    return found


@lru_cache(maxsize=1)  # a class is marked against one problem, and a search that fails takes longest
def _attempt(problem: NonlinearProgram, gap: Any) -> list[Case] | str:
    try:
        return _cases(problem, gap)
    except UndecidedError as error:
        return str(error)


def _cases(problem: NonlinearProgram, gap: Any) -> list[Case]:
    if (size := len(problem.names) + len(problem.comparisons)) > SIZE:
        raise UndecidedError(f"this program has {size} variables and constraints, past the solver's limit of {SIZE}")
    search, cases, left = Search(problem, gap), list[Case](), [problem.region]
    while left:
        if len(cases) == CASES:
            raise UndecidedError(f"the solution has over {CASES} cases; narrow the assumptions")
        progress.report(f"case {len(cases) + 1}")
        if (sample := _generic_point(left[0])) is None:
            del left[0]
            continue
        cases.append(case := search.case(left[0], sample))
        left = [piece for region in left for piece in without(problem.region, region, case.assume)]
    return tidied(problem.region, cases)


def with_multipliers(problem: NonlinearProgram, case: Case) -> Solution | None:
    """A solution with multipliers under which its own point is stationary, if some are found."""
    form, point = problem.form, problem.form.point(case.solution)
    if (sample := _generic_point(problem.region.where(*case.assume))) is None:
        return None
    floats = _in_floats(sample)
    floats |= {name: at(value, floats) for name, value in point.items()}
    if not np.isfinite([*floats.values()]).all():
        return None
    for smooth, there in islice(smooth_programs(form, floats), PIECES):
        if Local(smooth, there).is_feasible and (system := system_at(Local(smooth, there))):
            if not all(np.isclose(system.root[name], floats[name]) for name in point):
                continue
            pinned = [*(symbol(name) - value for name, value in point.items()), *system.equations]
            if formula := closed_form(replace(system, equations=pinned), sample):
                return case.solution.changed(multipliers=Column.of(formula.multipliers[: len(form.constraints)]))
    return None


class Search:
    """Finds the cases of one program, each of which the kernel has already accepted."""

    def __init__(self, problem: NonlinearProgram, gap: Any) -> None:
        self.problem, self.form, self.gap = problem, problem.form, gap

    def case(self, piece: Region, sample: Point) -> Case:
        """One that holds in some of a piece of the parameters: at the sample, or where its formula turned out wrong."""
        better: Floats = {}
        for _ in range(RETRIES + 1):
            optima = _local_optima(self.form, _in_floats(sample), better)
            if (formula := _best_formula(optima, sample)) is None:
                return self._without_formula(piece, sample, optima)
            solution = self._solution(formula)
            case, fault = self._widest(solution, formula.conditions, piece)
            if fault is None:
                return case
            if fault.point is None or fault.condition != "convexity":
                break
            better = _in_floats({name: value for name, value in fault.point.items() if name in self.form.names})
            if self.problem.parameters:
                sample = _generic_point(piece, {name: fault.point[name] for name in sample}) or sample
        if ray := self._ray(optima):
            return ray
        point = ", ".join(f"{name} = {brief(value)}" for name, value in self.form.point(solution).items())
        raise UndecidedError(f"the best KKT point that was found, {point}, is not proved optimal: {fault}")

    def _solution(self, formula: Formula) -> Solution:
        values = Column.of(formula.values[name] for name in self.form.names)
        return Solution.of(values=values, multipliers=Column.of(formula.multipliers[: len(self.form.constraints)]))

    def _widest(self, solution: Solution, needs: list[Relation], piece: Region) -> tuple[Case, Failure | None]:
        """The case where the KKT conditions hold, or only within the piece if they are not enough. And its fault."""
        whole = self.problem.region
        needs = _merged([reduced(whole, relation) for relation in needs if names(relation.value)])
        case = Case(essential(whole, needs), solution)
        if (fault := self._fault(case)) is not None and fault.point is not None and piece != whole:
            case = Case(essential(whole, [*needs, *piece.assumptions]), solution)
            fault = self._fault(case)
        return case, fault

    def _fault(self, case: Case, in_haste: bool = False) -> Failure | None:
        """The first thing that the kernel rejects or leaves open."""
        region = self.problem.region.where(*case.assume)
        region = region.in_haste() if in_haste else region
        for check in judged(conditions(self.problem, case.solution, region), region):
            if not check.holds:
                return [*check.failures, *check.doubts, Failure(check.condition, reason="it has no value there")][0]
        return None

    def _without_formula(self, piece: Region, sample: Point, optima: list[Local]) -> Case:
        """A case that is infeasible, unbounded or within the gap. Otherwise UndecidedError says what was found."""
        place = f" at {describe(sample)}" if sample else ""
        if not optima:
            if case := self._infeasible(piece, sample):
                return case
            raise UndecidedError(f"no feasible point was found{place}, nor a proof that there is none")
        if ray := self._ray(optima):
            return ray
        best = optima[0]
        near = ", ".join(f"{name} ≈ {best.point[name]:z.7g}" for name in self.form.names)
        if best.is_far or (system := system_at(best)) is None:
            raise UndecidedError(
                f"no KKT point was found{place}: the search ended at {near}. "
                "The optimum may not be attained, or have no multipliers"
            )
        message = f"no closed form was found for the optimum, which seems to be at {near}"
        if sample:
            raise UndecidedError(f"{message} if {describe(sample)}")
        gap = self.gap or USUAL_GAP
        solution = fallbacks.bound(self.form, Local(system.form, system.root), gap)
        if solution is None or self._fault(Case((), solution), in_haste=not self.gap) is not None:
            raise UndecidedError(message)
        if self.gap:
            return Case((), solution)
        raise UndecidedError(f"{message}. {self._range(solution, gap)}; --gap {brief(gap)} gives that certificate")

    def _range(self, solution: Solution, gap: fmpq) -> str:
        value = roughly(self.problem.loss(solution))  # type: ignore[arg-type]
        return f"It is proved that the optimum is within {brief(gap)} of that point's value, ≈{rounded(value, 9)}"

    def _infeasible(self, piece: Region, sample: Point) -> Case | None:
        optima = _local_optima(fallbacks.least_violation(self.form), _in_floats(sample), {})
        guesses: list[tuple[list[Any], list[Relation]]] = []
        if not optima:  # the domain itself seems empty, and then any multipliers will do
            guesses.append(([ZERO] * len(fallbacks.least_violation(self.form).constraints), []))
        if optima and not sample:
            amounts, count = optima[0].multipliers(), len(optima[0].form.constraints)
            guesses += [([fraction(amounts.get(k, 0), most) for k in range(count)], []) for most in (12, 10**6)]
        if formula := _best_formula(optima, sample):
            positive = Relation(formula.values[fallbacks.VIOLATION], ">")
            guesses.append((formula.multipliers, [*formula.conditions, positive]))
        for multipliers, needs in guesses:
            case, fault = self._widest(fallbacks.contradiction(self.form, multipliers), needs, piece)
            if fault is None and meets(case.assume, sample):
                return case
        return None

    def _ray(self, optima: list[Local]) -> Case | None:
        runaways = [] if self.problem.parameters else [local for local in optima if local.is_far]
        cases = (Case((), solution) for solution in (fallbacks.rays(self.form, runaways) if runaways else ()))
        return next((case for case in cases if self._fault(case, in_haste=True) is None), None)


def _merged(relations: list[Relation]) -> list[Relation]:
    """One relation for each value, such as t < 5 for t <= 5 and t != 5."""
    signs = {relation.value: known_signs(relation.value, relations) for relation in relations}
    return [Relation.among(value, own) if own else FALSE for value, own in signs.items()]


def _local_optima(form: Formulas, parameters: Floats, also: Floats) -> list[Local]:
    """Feasible ends of descents, the best first. One starts from the point `also`, in the names that it gives."""
    cloud = random_points(form, parameters)
    for name, number in also.items():
        cloud[name][0] = number
    pieces = list(islice(smooth_programs(form, cloud), PIECES + 1))
    if len(pieces) > PIECES:
        raise UndecidedError(f"its kinks split this program into over {PIECES} smooth ones")
    count = max(2, STARTS // len(pieces))
    ends = (descend(smooth, start) for smooth, points in pieces for start in starts(smooth, points, count))
    return sorted((local for local in ends if local.is_feasible), key=lambda local: local.value)


def _best_formula(optima: list[Local], sample: Point) -> Formula | None:
    """From the first of the descents that are as good as the best, and that ended near a KKT point."""
    for local in optima:
        if local.is_far or local.value > optima[0].value + AS_GOOD * (1 + abs(optima[0].value)):
            break
        with suppress(ZeroDivisionError):
            if (system := system_at(local)) is not None:
                return closed_form(system, sample)
    return None


def _in_floats(point: Point) -> Floats:
    exact = {name: value.roughly() if isinstance(value, Root) else roughly(value) for name, value in point.items()}
    return {name: np.float64(as_float(value)) for name, value in exact.items()}


def _generic_point(region: Region, near: Point | None = None) -> Point | None:
    """A point at which nothing is equal by chance, as far as the region allows, so that its formula holds nearby."""
    point, random = inner_point(region) if near is None else near, Random(0)
    if point is None or any(isinstance(value, Root) for value in point.values()):
        return point
    for name in list(point):  # move it by an odd fraction, as far as stays in the region
        steps = (sign * fmpq(random.randint(40, 90), 101) / 4**k for k in range(8) for sign in (1, -1))
        moved = (point | {name: point[name] + step} for step in steps)
        point = next((other for other in moved if meets(region.assumptions, other)), point)
    return point
