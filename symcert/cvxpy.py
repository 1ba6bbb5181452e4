"""A solver for cvxpy whose every answer is exact and proved. It needs the optional extra `cvxpy`."""

import time
from dataclasses import replace
from typing import Any

from symcert.errors import SymcertError
from symcert.exact.column import Column
from symcert.exact.decimals import decimals
from symcert.exact.reading import Reader
from symcert.model.certificate import Certificate
from symcert.model.program import Program
from symcert.model.program_arrays import read_arrays
from symcert.render.floats import nearest_floats
from symcert.solvers import solve

try:
    from cvxpy import settings
    from cvxpy.error import SolverError
    from cvxpy.reductions.solution import Solution, failure_solution
    from cvxpy.reductions.solvers.qp_solvers.qp_solver import QpSolver
    from cvxpy.reductions.solvers.utilities import extract_dual_value, get_dual_values
except ImportError as error:
    raise ImportError(
        "symcert.cvxpy needs cvxpy 1.10 or later. In symcert's folder, run: pip install '.[cvxpy]'"
    ) from error

_NOTE = "This is the program that cvxpy compiled, with its floats read as the decimals that they print as."


class Exact(QpSolver):  # type: ignore[misc]
    """Solves linear and quadratic programs: `problem.solve(solver=Exact())`.

    Values and duals are the nearest floats to the exact ones. The certificate is
    `problem.solver_stats.extra_stats["certificate"]`. It is about the program that cvxpy compiled, in which
    any arithmetic on constants has already been done in floats.

    >>> import cvxpy as cp
    >>> u = cp.Variable()
    >>> problem = cp.Problem(cp.Minimize(u), [3 * u >= 1])
    >>> _ = problem.solve(solver=Exact())
    >>> problem.solver_stats.extra_stats["certificate"].loss
    1/3
    """

    def name(self) -> str:
        return "SYMCERT"

    def import_solver(self) -> None:
        """It is already imported."""

    def cite(self, data: Any) -> str:
        return "@misc{symcert, title = {symcert}}"

    def apply(self, problem: Any) -> Any:
        data, inverse = super().apply(problem)
        return data | {settings.OFFSET: inverse[settings.OFFSET]}, inverse

    def solve_via_data(
        self, data: Any, warm_start: bool, verbose: bool, solver_opts: Any, solver_cache: Any = None
    ) -> tuple[Certificate, float]:
        if unknown := sorted(set(solver_opts) - {"use_quad_obj"}):
            raise SolverError(f"an exact solver has no options, such as {unknown[0]!r}")
        start, hessian = time.perf_counter(), data[settings.P]
        q, G, h, A, b = (data[key] for key in (settings.Q, settings.F, settings.G, settings.A, settings.B))
        lb, ub = data[settings.LOWER_BOUNDS], data[settings.UPPER_BOUNDS]  # None while cvxpy makes rows of them
        try:
            table = read_arrays((hessian + hessian.T) / 2, q, G, h, A, b, lb, ub, as_decimals=True)
            table = replace(table, constant=Reader().value(decimals(float(data[settings.OFFSET]))))
            return solve(Certificate(Program.from_coefficients(table), notes=_NOTE)), time.perf_counter() - start
        except SymcertError as error:
            raise SolverError(f"symcert has no proved answer: {error}") from error

    def invert(self, solution: tuple[Certificate, float], inverse_data: Any) -> Any:
        certificate, seconds = solution
        stats = {settings.SOLVE_TIME: seconds, settings.EXTRA_STATS: {"certificate": certificate}}
        if certificate.outcome == "unbounded":
            return failure_solution(settings.UNBOUNDED, stats)
        multipliers = nearest_floats(certificate.solution.column("multipliers"))
        first_equality = inverse_data[self.DIMS].nonneg
        duals = get_dual_values(multipliers[:first_equality], extract_dual_value, inverse_data[self.NEQ_CONSTR])
        duals |= get_dual_values(multipliers[first_equality:], extract_dual_value, inverse_data[self.EQ_CONSTR])
        if certificate.outcome == "infeasible":
            return failure_solution(settings.INFEASIBLE, stats, duals)
        loss: Any = certificate.problem.loss(certificate.solution)
        values = {inverse_data[self.VAR_ID]: nearest_floats(certificate.solution.column("values"))}
        return Solution(settings.OPTIMAL, nearest_floats(Column.of([loss]))[0], values, duals, stats)
