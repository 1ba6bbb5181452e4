"""A problem's form as a KKT system in sympy, with the way back to its own solution."""

from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from typing import Any

import sympy
from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact.column import Column
from symcert.exact.reading import Reader
from symcert.exact.relations import Relation, is_linear
from symcert.exact.sparse import Matrix
from symcert.exact.values import RationalFunction, Value
from symcert.model.atoms import Losses
from symcert.model.problem import Problem
from symcert.model.solution import Solution
from symcert.solvers import density
from symcert.solvers.quadratic import Reduction, in_full
from symcert.solvers.symbolic.lagrangian import kkt_system
from symcert.solvers.symbolic.samples import Sample

UNKNOWNS = 2000
"""The most variables and constraints together."""
_AS_QUADRATIC: dict[str, tuple[Any, Any]] = {"density": (density.as_least_squares, density.with_multipliers)}
"""For a kind whose objective is not quadratic: a form with the same optimal values, and the way back from it."""


class Stated:
    """The `system` of a problem. Its unknowns are the `variables`, the rows' multipliers, and then the bounds'."""

    def __init__(self, problem: Problem) -> None:
        as_quadratic, self._back = _AS_QUADRATIC.get(problem.kind, (attrgetter("smallest_form"), in_full))
        self.problem, form = problem, as_quadratic(problem)
        _require_size(sum(block.size for block in form.blocks) * 2)  # before m² rows are built
        self.reduction = Reduction(form)
        program = self.reduction.program
        self.variables, self.rows = program.matrix.width, program.matrix.height
        unknowns = self.variables + self.rows + int(program.bounds.has_low.sum() + program.bounds.has_high.sum())
        _require_size(unknowns)
        v = sympy.symbols(f"v:{self.variables}", cls=sympy.Dummy)
        reader = Reader(problem.parameters, functions=True)
        self.system = kkt_system(self._objective(v), v, list(self._constraints(v)), reader)

    @cached_property
    def has_plain_conditions(self) -> bool:
        """Whether the signs in the system are just those that the kernel asks, and all are linear in the parameters.

        They are not with bounds or breaks, whose multipliers the kernel chooses for itself.
        """
        bounds, system = self.reduction.program.bounds, self.system
        if self.problem.kind in _AS_QUADRATIC or bounds.has_low.any() or bounds.has_high.any():
            return False
        if any(isinstance(entry, RationalFunction) for row in system.matrix for entry in row.values()):
            return False
        return all(isinstance(value, fmpq) or is_linear(Relation(value, ">=")) for value in system.constants)

    def _products(self, matrix: Matrix, v: Any) -> list[Any]:
        exact = self.problem.expression
        return [sympy.Add(*(exact(entry) * v[k] for k, entry in row.items())) for row in matrix.by_row()]

    def _objective(self, v: Any) -> Any:
        program, exact = self.reduction.program, self.problem.expression
        rows = zip(v, self._products(program.hessian, v), program.linear)
        return sympy.Add(*(variable * (row / 2 + exact(slope)) for variable, row, slope in rows))

    def _constraints(self, v: Any) -> Iterator[Any]:
        program, exact = self.reduction.program, self.problem.expression
        for row, constant, equality in zip(self._products(program.matrix, v), program.constants, program.equalities):
            yield (sympy.Eq if equality else sympy.Le)(row + exact(constant), 0, evaluate=False)
        bounds = program.bounds
        for sign, values, present in (-1, bounds.low, bounds.has_low), (1, bounds.high, bounds.has_high):
            for k in present.nonzero()[0]:
                yield sympy.Le(sign * (v[k] - exact(values[k])), 0, evaluate=False)

    def values(self, z: list[Value]) -> Column:
        return Column.of(z[: self.variables])

    def multipliers(self, z: list[Value]) -> Column:
        return Column.of(z[self.variables : self.variables + self.rows])

    def solution(self, values: Column | None, multipliers: Column | None, ray: Column | None = None) -> Solution:
        found: Solution = self._back(self.problem, self.reduction.solution(values, multipliers, ray))
        return found

    def sides(self, solution: Solution, sample: Sample) -> Iterator[Relation]:
        """That each residual stays on the side of each break of its loss on which it is at the sample."""
        for atom in self.problem.form.atoms if solution.outcome == "optimal" else ():
            for at in atom.loss.breaks if isinstance(atom, Losses) else ():
                for beyond in atom.argument.at(solution) - at:
                    yield Relation(beyond, {-1: "<=", 0: "==", 1: ">="}[sample.sign(beyond)])


def _require_size(unknowns: int) -> None:
    if unknowns > UNKNOWNS:
        raise UndecidedError(f"the symbolic solver has a limit of {UNKNOWNS:,} variables and constraints together")
