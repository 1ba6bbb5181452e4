"""Losses made of pieces, against their formulas."""

import pytest
import sympy
from flint import fmpq

from symcert import Certificate, Density, Regression, check
from symcert.exact.column import Column
from symcert.exact.expressions import expression
from symcert.exact.region import Region
from symcert.kernel import decide
from symcert.model.atoms import Losses
from symcert.model.linear import Linear
from symcert.model.losses import LOSSES, Loss, Piece
from symcert.model.requirement import by_row

Q = fmpq
FORMULAS = {
    "steep parabola": (Loss((), (Piece(curvature=Q(3)),)), lambda e: 3 * e * e / 2),
    "quantile": (LOSSES["quantile"].at(Q(1, 4)), lambda e: max(e / 4, -3 * e / 4)),
    "expectile": (LOSSES["expectile"].at(Q(1, 4)), lambda e: e * e / 4 if e > 0 else 3 * e * e / 4),
    "huber": (LOSSES["huber"].at(Q(2)), lambda e: e * e / 2 if abs(e) <= 2 else 2 * abs(e) - 2),
    "level in the middle": (
        Loss((Q(-1), Q(2)), (Piece(slope=Q(-1), offset=Q(-1)), Piece(), Piece(curvature=Q(1), offset=Q(-2)))),
        lambda e: max(-1 - e, 0) if e < 2 else e * e / 2 - 2,
    ),
}
GRID = [Q(k, 6) for k in range(-48, 49)]
"""It holds every break, and every point at which one of these losses has a slope in quarters from −3 to 3."""
WEIGHT = 3


def atom_of(name):
    return Losses(Linear(()), by_row, FORMULAS[name][0], Column([WEIGHT]))


@pytest.mark.parametrize("name", FORMULAS)
def test_the_value_is_that_of_the_formula(name):
    atom, formula, e = atom_of(name), FORMULAS[name][1], sympy.Symbol("e")
    in_sympy = atom.expression([e], expression)
    for at in Q(-3), Q(-3, 2), Q(-1), Q(0), Q(1), Q(3, 2), Q(2), Q(3):
        assert atom.value(Column.of([at]), Region()) == WEIGHT * formula(at)
        assert in_sympy.subs(e, expression(at)) == expression(WEIGHT * formula(at) + Q(0))


@pytest.mark.parametrize("name", FORMULAS)
@pytest.mark.parametrize("slope", [Q(k, 4) for k in (-12, -4, -3, -1, 0, 1, 4, 8, 12)], ids=str)
def test_the_gap_is_that_of_the_conjugate(name, slope):
    """A tangent of this slope exists unless the gain grows to the end of the grid."""
    formula = FORMULAS[name][1]
    grid = [t / 2 for t in GRID] + GRID
    gains = [slope * t - formula(t) for t in sorted(grid)]
    gap, needed = atom_of(name).gap(Column([1]), Column.of([WEIGHT * slope]))
    is_finite = max(gains) == max(gains[1:-1])
    assert all(decide(requirement, Region()).holds for requirement in needed) == is_finite
    assert not is_finite or gap == WEIGHT * (formula(Q(1)) + max(gains) - slope)


def test_a_logarithm_has_no_level_tangent():
    """η_1 = Δ_1 leaves q_1 free of charge, so the dual is infinite."""
    verdict = check(Certificate(Density([1, 2]), heights=["1/2", "1/2"], multipliers=[1, 0], gap=100))
    assert [(failure.condition, failure.at) for failure in verdict.failures] == [("subgradient", "1")]


def test_constraints_go_by_the_number_of_their_point():
    assert list(Regression([1], [1], returns="constant").constraints) == ["returns_1"]
