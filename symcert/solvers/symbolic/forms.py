"""Each kind of problem as a quadratic program in sympy, with the way back to its own solution."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sympy

from symcert.errors import InputError
from symcert.exact.column import Column
from symcert.exact.reading import Reader
from symcert.exact.values import ZERO, Value
from symcert.model.density import Density
from symcert.model.flow import chords, pairwise
from symcert.model.formulas import chord_gap, squared_error
from symcert.model.isotonic import Isotonic
from symcert.model.least_squares import LeastSquares
from symcert.model.points import ranks
from symcert.model.problem import Problem
from symcert.model.program import Program
from symcert.model.regression import Regression
from symcert.model.solution import Solution
from symcert.solvers.symbolic.lagrangian import System, kkt_system
from symcert.solvers.symbolic.sizes import require_size


@dataclass(frozen=True)
class Form:
    system: System
    solution: Callable[[list[Value]], Solution]
    """From the variables followed by the multipliers."""


def form(problem: Problem) -> Form:
    match problem:
        case Program():
            return _program(problem)
        case Density():
            return _density(problem)
        case Regression() if problem.d == 1 and not problem.bounded:
            return _chords(problem)
        case Regression() | Isotonic():
            return _pairs(problem)
    raise InputError(f"there is no solver for a {type(problem).__name__}")


def _system(problem: Problem, objective: Any, variables: Sequence[Any], constraints: Sequence[Any]) -> System:
    return kkt_system(objective, variables, constraints, Reader(problem.parameters))


def _program(problem: Program) -> Form:
    n = len(problem.names)
    require_size(problem, n + len(problem.rows), [row.gradient for row in (*problem.slopes, *problem.rows)])
    system = _system(problem, problem.sign * problem.objective, problem.variables, [*problem.constraints.values()])
    return Form(system, lambda z: Solution(values=Column.of(z[:n]), multipliers=Column.of(z[n:])))


def _chords(problem: Regression) -> Form:
    """Heights alone, under the chord constraints (11)."""
    require_size(problem, 2 * problem.m - 2, [*problem.points.x, problem.points.weights])
    line, theta, m = np.argsort(ranks(problem.points.x[0], problem.region)), problem.theta, problem.m
    before, middle, after, *gaps = chords(problem, line)
    triples = zip(*map(problem.expressions, gaps), *([theta[i] for i in points] for points in (before, middle, after)))
    constraints = [sympy.Le(problem.sign * chord_gap(*triple), 0, evaluate=False) for triple in triples]

    def solution(z: list[Value]) -> Solution:
        mu = dict(zip(middle.tolist(), z[m:]))
        return Solution(Column.of(z[:m]), chord_multipliers=Column.of(mu.get(i, ZERO) for i in range(m)))

    return Form(_system(problem, _merged_loss(problem), theta, constraints), solution)


def _pairs(problem: Regression | Isotonic) -> Form:
    """The program (3) itself, or its isotonic counterpart. On a line, neighbours are enough."""
    m, d = problem.m, problem.d if isinstance(problem, Regression) else 0
    place = None if problem.line is None else np.argsort(problem.line)
    count = (m * (m - 1) if place is None else 2 * (m - 1)) // (1 if d else 2)
    bounds = (
        sum(b is not None for b in (*problem.slope_min, *problem.slope_max)) if isinstance(problem, Regression) else 0
    )
    require_size(problem, m * (1 + d + bounds) + count, [*problem.points.x, problem.points.weights])
    named = problem.constraints
    keys = [key for key in named if place is None or len(key) == 3 or abs(place[key[0] - 1] - place[key[1] - 1]) == 1]

    def solution(z: list[Value]) -> Solution:
        used = [(key, lam) for key, lam in zip(keys, z[m * (1 + d) :]) if len(key) == 2 and lam != 0]
        i, j = np.array([key for key, _ in used], np.intp).reshape(-1, 2).T - 1
        slopes = tuple(Column.of(z[m + k : m * (1 + d) : d]) for k in range(d))
        return Solution(Column.of(z[:m]), slopes or None, (i, j), Column.of(lam for _, lam in used))

    return Form(_system(problem, _merged_loss(problem), problem.variables, [named[key] for key in keys]), solution)


def _merged_loss(problem: LeastSquares) -> Any:
    return _squares(problem, problem.points.weights, problem.theta, problem.points.y)


def _squares(problem: Problem, weights: Column, variables: Sequence[Any], targets: Column) -> Any:
    return sympy.Add(*map(squared_error, problem.expressions(weights), variables, problem.expressions(targets)))


def _density(problem: Density) -> Form:
    """By (G2) the heights are the decreasing least-squares fit to p_j/Δ_j with weights Δ_j. Then (G3) gives η."""
    require_size(problem, 2 * problem.m - 1, [problem.gaps])
    objective = _squares(problem, problem.gaps, problem.variables, problem.masses / problem.gaps)

    def solution(z: list[Value]) -> Solution:
        q = Column.of(z[: problem.m])
        return Solution(q, multipliers=(problem.gaps - problem.masses / q).cumulative())

    constraints = [problem.constraints[k] for k in range(1, problem.m)]
    return Form(_system(problem, objective, problem.variables, constraints), solution)


def in_pairs(problem: Problem, solution: Solution) -> Solution:
    """The solution in the pairwise form alone."""
    return replace(pairwise(problem, solution), chord_multipliers=None)
