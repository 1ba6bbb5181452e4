"""From an objective and constraints in sympy to their KKT system."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy

from symcert.exact.reading import Reader
from symcert.exact.values import Value


@dataclass(frozen=True)
class System:
    """w = matrix z + constants, where z lists the variables and then the multipliers.

    w_a is ∂L/∂v for a variable and −∂L/∂λ = −g for a multiplier, which makes the matrix positive semidefinite.
    The KKT conditions are: w_a = 0 where `free[a]`, and elsewhere w_a >= 0, z_a >= 0 and w_a z_a = 0.
    """

    matrix: list[dict[int, Value]]
    constants: list[Value]
    free: list[bool]


def kkt_system(objective: Any, variables: Sequence[Any], constraints: Sequence[Any], reader: Reader) -> System:
    """Differentiate L = objective + Σ λ_k g_k, for constraints `g_k <= 0` or `g_k == 0`."""
    multipliers = [sympy.Dummy(f"lambda_{k + 1}") for k in range(len(constraints))]
    lagrangian = sympy.Add(objective, *(lam * g.lhs for lam, g in zip(multipliers, constraints)))
    unknowns = [*variables, *multipliers]
    partials = defaultdict(list)
    for term in sympy.Add.make_args(lagrangian):  # each term has few unknowns, and there may be hundreds in all
        for unknown in term.free_symbols.intersection(unknowns):
            partials[unknown].append(term.diff(unknown))
    rows = [sympy.Add(*partials[v]) for v in variables] + [-sympy.Add(*partials[lam]) for lam in multipliers]
    coefficients, right = sympy.linear_eq_to_matrix(rows, unknowns)
    matrix: list[dict[int, Value]] = [{} for _ in unknowns]
    for (a, b), entry in sorted(coefficients.todok().items()):
        if (value := reader.value(entry)) != 0:
            matrix[a][b] = value
    free = [True] * len(variables) + [g.rel_op == "==" for g in constraints]
    return System(matrix, [-reader.value(entry) for entry in right], free)
