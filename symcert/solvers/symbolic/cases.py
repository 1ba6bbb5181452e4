"""Cover the parameters with cases: solve at a sample, see where that formula holds, and go on with what is left.

The basis stays from one sample to the next, so with one parameter this follows the path of active sets.
"""

from collections.abc import Iterator
from dataclasses import replace

from symcert import progress
from symcert.errors import UndecidedError, substituting
from symcert.exact.limits import Effort
from symcert.exact.region import Region
from symcert.exact.relations import Relation
from symcert.exact.satisfy import Point
from symcert.exact.values import ZERO, RationalFunction
from symcert.kernel.duality import Duality
from symcert.model.certificate import Case
from symcert.model.problem import Problem
from symcert.model.solution import Solution
from symcert.solvers.symbolic.basis import cost
from symcert.solvers.symbolic.forms import Stated
from symcert.solvers.symbolic.pivoting import Answer, Lemke
from symcert.solvers.symbolic.regions import beyond_walls, essential, inner_point, reduced, tidied, tightest
from symcert.solvers.symbolic.samples import Sample

WORK = 100_000_000
"""Operations on small numbers, which take about two minutes. They are counted, so that any machine stops alike."""
FOR_A_CASE, FOR_A_CONDITION = 100_000, 15
"""What a case takes to describe and to check: in itself, and in operations on each of its conditions."""
_ALWAYS_MET = "convexity", "complementarity"
"""The first is checked before the search. For the second, a basis makes one factor of each product zero throughout."""


def solve(problem: Problem) -> list[Case]:
    """Cases that cover the problem's region, not yet checked. Raises UndecidedError once the `WORK` is spent."""
    advice = "use method auto"
    if problem.parameters:
        advice = f"narrow the assumptions, or use {substituting(problem.parameters)}"
    effort = Effort(WORK, f"operations in the symbolic solver; {advice}")
    stated, cases, lemke = Stated(problem), list[Case](), None
    leads = [inner_point(problem.region) or {}]
    while (point := _uncovered(problem.region, cases, leads)) is not None:
        progress.report(f"case {len(cases) + 1}")
        sample = Sample(point)
        if lemke is None or not lemke.reusable:
            lemke = Lemke(stated.system, sample, effort)
        answer = lemke.solve(sample)
        solution = _solution(stated, answer, sample, effort)
        if not problem.parameters:
            return [Case((), solution)]
        if answer.solved and stated.has_plain_conditions:
            needs = list(answer.conditions)
        else:
            needs = list(_conditions(problem, solution, list(stated.sides(solution, sample))))
        effort.spend(FOR_A_CASE + FOR_A_CONDITION * sum(cost(relation.value) for relation in needs))
        assume = essential(problem.region, (reduced(problem.region, relation) for relation in tightest(needs)))
        cases.append(Case(assume, solution))
        leads += beyond_walls(problem.region, assume)
    return tidied(problem.region, cases)


def _uncovered(region: Region, cases: list[Case], leads: list[Point]) -> Point | None:
    """A point that no case holds: one of the leads if possible, since the search for another is slow."""
    while leads:
        point = leads.pop()
        if not any(all(relation.holds(point) for relation in case.assume) for case in reversed(cases)):
            return point
    try:
        return region.uncovered([case.assume for case in cases])
    except UndecidedError as error:
        raise UndecidedError(f"cannot tell whether {len(cases)} cases cover the assumptions: {error}") from None


def _solution(stated: Stated, answer: Answer, sample: Sample, effort: Effort) -> Solution:
    """The formula that holds at the sample: an optimum, a ray, or multipliers that show that nothing is feasible."""
    if answer.solved:
        return stated.solution(stated.values(answer.z), stated.multipliers(answer.z))
    # The direction holds an improving ray or a contradiction. The constraints alone tell which.
    n, system = stated.variables, stated.system
    matrix = [{b: entry for b, entry in row.items() if max(a, b) >= n} for a, row in enumerate(system.matrix)]
    constraints = replace(system, matrix=matrix, constants=[ZERO] * n + system.constants[n:])
    alone = Lemke(constraints, sample, effort).solve(sample)
    if alone.solved:
        return stated.solution(stated.values(alone.z), None, ray=stated.values(answer.z))
    return stated.solution(None, stated.multipliers(alone.z))


def _conditions(problem: Problem, solution: Solution, sides: list[Relation]) -> Iterator[Relation]:
    """What the kernel will ask of the parameters, given the `sides` of the breaks."""
    region = problem.region
    for below in (relation.value for relation in solution.domain() if relation.operator == "!="):
        yield from (Relation(factor, "!=") for factor in below.factors[1])  # type: ignore[union-attr]
    yield from (side for side in sides if isinstance(side.value, RationalFunction))
    for name, requirements in Duality(problem.form, solution, region.where(*sides)).conditions():
        if name in _ALWAYS_MET:
            continue
        for requirement in requirements:
            values = (value for value in requirement.values if isinstance(value, RationalFunction))
            yield from (Relation(value, requirement.operator) for value in values)
