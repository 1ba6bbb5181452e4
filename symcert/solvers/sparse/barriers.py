"""Interior points of a quadratic program in floats, from PIQP, and from Clarabel where PIQP fails."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from symcert import progress
from symcert.exact.column import Array

TOLERANCE, RELATIVE_TOLERANCE = 1e-10, 1e-12
"""On residuals and the gap. Often it is not reached, and then the last iterate serves as well."""
GOOD_ENOUGH = 1e-7
"""An error for which it is not worth asking a second solver."""
INFINITE = 1e20
"""Clarabel takes a limit of this size for none. PIQP does from 1e30, and prints a warning if a row has no other."""
DIVERGED = 1e100
"""An iterate with a larger entry says nothing, and products of its entries might overflow."""


@dataclass(frozen=True, eq=False)
class Iterate:
    """The variables v, and multipliers λ with hessian v + costs + matrixᵀ λ = 0 but where v is at a limit.

    `slacks` and their `duals` have a row for the lower limits of (v, matrix v) and one for the upper. Where there is
    no limit, or the two are equal, the slack is 1 and the dual 0.
    """

    values: Array
    multipliers: Array
    slacks: Array
    duals: Array
    residual: float

    @staticmethod
    def blank(n: int, m: int, residual: float) -> Iterate:
        """With arrays to be filled in."""
        return Iterate(np.zeros(n), np.zeros(m), np.ones((2, n + m)), np.zeros((2, n + m)), residual)

    def complementarity(self) -> float:
        return float((self.slacks * self.duals).max(initial=0))

    def error(self) -> float:
        return max(self.residual, self.complementarity())

    def has_diverged(self) -> bool:
        parts = self.values, self.multipliers, self.slacks, self.duals, self.residual
        return not all((np.abs(part) < DIVERGED).all() for part in parts)


def interior_point(
    hessian: sparse.csc_array, matrix: sparse.csr_array, costs: Array, low: Array, high: Array
) -> Iterate:
    """Minimise ½ vᵀ hessian v + costs·v with low <= (v, matrix v) <= high. A failure has an infinite residual.

    The solvers see neither the variables that are fixed, which leave no interior, nor the rows without limits.
    """
    m, n = matrix.shape
    is_fixed = low[:n] == high[:n]
    fixed_values = np.where(is_fixed, low[:n], 0)
    with np.errstate(all="ignore"):
        offsets = np.append(fixed_values, matrix @ fixed_values)
        low, high, costs = low - offsets, high - offsets, np.nan_to_num(costs + hessian @ fixed_values)
    low = np.where(low > -INFINITE, np.minimum(low, INFINITE), -np.inf)
    high = np.where(high < INFINITE, np.maximum(high, -INFINITE), np.inf)
    free, rows = np.flatnonzero(~is_fixed), np.flatnonzero(np.isfinite(low[n:]) | np.isfinite(high[n:]))
    kept = np.append(free, n + rows)

    best = _best_iterate(hessian[free][:, free], matrix[rows][:, free], costs[free], low[kept], high[kept])
    whole = Iterate.blank(n, m, best.residual)
    whole.values[:] = fixed_values
    whole.values[free], whole.multipliers[rows] = best.values, best.multipliers
    whole.slacks[:, kept], whole.duals[:, kept] = best.slacks, best.duals
    return whole


def _best_iterate(
    hessian: sparse.csc_array, matrix: sparse.csr_array, costs: Array, low: Array, high: Array
) -> Iterate:
    """The solvers' statuses are not read: an iterate is judged by its error alone."""
    m, n = matrix.shape
    if not n:
        return Iterate.blank(n, m, residual=0.0)
    best = Iterate.blank(n, m, residual=np.inf)
    for method in _piqp, _clarabel:
        with progress.native_call():
            found = method(hessian, matrix, costs, low, high)
        if not found.has_diverged() and found.error() < best.error():
            best = found
        if best.error() < GOOD_ENOUGH:
            break
    return best


def _piqp(hessian: sparse.csc_array, matrix: sparse.csr_array, costs: Array, low: Array, high: Array) -> Iterate:
    """It takes equalities, two-sided rows and bounds apart, and stops by itself after 250 steps."""
    import piqp

    m, n = matrix.shape
    equal, unequal = np.flatnonzero(low[n:] == high[n:]), np.flatnonzero(low[n:] != high[n:])
    solver = piqp.SparseSolver()
    settings = solver.settings
    settings.eps_abs = settings.eps_duality_gap_abs = TOLERANCE
    settings.eps_rel = settings.eps_duality_gap_rel = RELATIVE_TOLERANCE
    # By default it takes a program without interior for infeasible.
    settings.eps_primal_inf = settings.eps_dual_inf = RELATIVE_TOLERANCE
    equalities = sparse.csc_matrix(matrix[equal]), low[n + equal]
    inequalities = sparse.csc_matrix(matrix[unequal]), low[n + unequal], high[n + unequal]
    solver.setup(sparse.csc_matrix(hessian), costs, *equalities, *inequalities, low[:n], high[:n])
    solver.solve()

    result = solver.result
    found = Iterate.blank(n, m, max(result.info.primal_res, result.info.dual_res))
    found.values[:] = result.x
    found.multipliers[equal], found.multipliers[unequal] = result.y, result.z_u - result.z_l
    found.duals[:, :n], found.duals[:, n + unequal] = (result.z_bl, result.z_bu), (result.z_l, result.z_u)
    found.slacks[:, :n], found.slacks[:, n + unequal] = (result.s_bl, result.s_bu), (result.s_l, result.s_u)
    found.slacks[found.duals == 0] = 1  # it gives a missing limit a huge slack
    return found


def _clarabel(hessian: sparse.csc_array, matrix: sparse.csr_array, costs: Array, low: Array, high: Array) -> Iterate:
    """It takes rows v + s = sides, with s = 0 and then s >= 0, and stops by itself after 200 steps."""
    import clarabel

    m, n = matrix.shape
    equal = np.flatnonzero(low == high)
    lows, highs = (np.flatnonzero(np.isfinite(limit) & (low != high)) for limit in (low, high))
    every = sparse.vstack([sparse.eye_array(n), matrix], "csr")
    rows = sparse.csc_matrix(sparse.vstack([every[equal], -every[lows], every[highs]]))
    sides = np.concatenate([low[equal], -low[lows], high[highs]])
    cones = [clarabel.ZeroConeT(len(equal)), clarabel.NonnegativeConeT(len(lows) + len(highs))]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads = False, 1
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = RELATIVE_TOLERANCE
    settings.tol_infeas_abs = settings.tol_infeas_rel = RELATIVE_TOLERANCE
    upper_triangle = sparse.csc_matrix(sparse.triu(hessian))
    result = clarabel.DefaultSolver(upper_triangle, costs, rows, sides, cones, settings).solve()

    values, z, s = np.array(result.x), np.array(result.z), np.array(result.s)
    slacks, duals = np.ones((2, n + m)), np.zeros((2, n + m))
    inequalities = np.repeat([0, 1], [len(lows), len(highs)]), np.append(lows, highs)
    slacks[inequalities], duals[inequalities] = s[len(equal) :], z[len(equal) :]
    with np.errstate(all="ignore"):
        multipliers = duals[1] - duals[0]
        residuals = np.append(rows @ values + s - sides, hessian @ values + costs + rows.T @ z)
    multipliers[equal] = z[: len(equal)]
    return Iterate(values, multipliers[n:], slacks, duals, abs(residuals).max())
