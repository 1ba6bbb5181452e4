"""Every loss, covariates, bounds, returns and ridge, on a line and under an order, against cvxpy on all the pairs."""

import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import cvxpy
import numpy as np
import pytest
from flint import fmpq

from symcert import InputError, Isotonic, Regression, check, decimals, solve
from symcert.model.losses import LOSSES as FAMILIES
from symcert.model.losses import Loss, LossFamily, Piece
from symcert.solvers import barrier
from symcert.solvers.isotonic import blocks
from symcert.solvers.isotonic.transport import Order
from symcert.solvers.line import knots, witness
from symcert.solvers.restricted import finish, floats, search

LOSSES = [{}, {"quantile": Fraction(1, 2)}, {"quantile": Fraction(1, 5)}, {"expectile": Fraction(4, 5)}, {"huber": 1}]


def random_model(rng, rows, d=None):
    """Keywords for a regression on a line, or with `d` for an isotonic fit. Small ranges give many ties."""
    size = rng.choice([1, 3, 40])
    x = [[rng.randint(-size, size + rows // 4) for _ in range(d or 1)] for _ in range(rows)]
    y = [rng.randint(-size, size) + rng.choice([0, abs(row[0])]) for row in x]
    model = {"x": x, "y": y, "weights": [rng.choice([1, 1, 2, Fraction(1, 3)]) for _ in x], **rng.choice(LOSSES)}
    if p := rng.choice([0, 0, 1, 2]):
        model["covariates"] = [[rng.randint(0, size) for _ in range(p)] for _ in x]
    for key, side in ("height_min", -1), ("height_max", 1):
        each = [rng.choice([None, value + side * rng.randint(0, 2 * size)]) for value in y]
        model[key] = rng.choice([None, None, None, side * rng.randint(0, size), each])
    if d:
        return model | {"directions": rng.choices(["increasing", "decreasing"], k=d)}
    low, high = sorted(Fraction(rng.randint(-3, 3), 2) for _ in range(2))
    return model | {
        "shape": rng.choice(["convex", "concave"]),
        "slope_min": rng.choice([None, None, low]),
        "slope_max": rng.choice([None, None, high]),
        "ridge": rng.choice([0, 0, Fraction(1, 2)]),
        "returns": rng.choice(["constant", *["variable"] * 4]),
    }


def least_loss(model):
    """Infinite if the bounds cannot be met."""
    x, y, w = (np.array(model[key], float) for key in ("x", "y", "weights"))
    points, of_row = np.unique(x, axis=0, return_inverse=True)
    theta, zeta = cvxpy.Variable(len(points)), cvxpy.Variable(len(points))
    e = y - theta[of_row.ravel()]
    if "covariates" in model:
        z = np.array(model["covariates"], float)
        e -= z @ cvxpy.Variable(z.shape[1])
    if tau := float(model.get("quantile", 0)):
        losses = cvxpy.maximum(tau * e, (tau - 1) * e)
    elif tau := float(model.get("expectile", 0)):
        losses = tau * cvxpy.square(cvxpy.pos(e)) + (1 - tau) * cvxpy.square(cvxpy.neg(e))
    else:
        losses = (cvxpy.huber(e, model["huber"]) if "huber" in model else cvxpy.square(e)) / 2
    rules = []
    for key, values in ("height", theta[of_row.ravel()]), ("slope", zeta):
        for end, side in ("min", 1), ("max", -1):
            bounds = np.broadcast_to(np.array(model.get(f"{key}_{end}"), float), values.shape)
            if len(given := np.flatnonzero(~np.isnan(bounds))):
                rules.append(side * (values[given] - bounds[given]) >= 0)
    if "directions" in model:
        turned = points * [1 if way == "increasing" else -1 for way in model["directions"]]
        i, j = np.nonzero((turned[:, None] <= turned).all(axis=2))
        rules.append(theta[i] <= theta[j])
    else:
        i, j = np.indices((len(points), len(points))).reshape(2, -1)
        above = theta[i] + cvxpy.multiply(zeta[i], points[j, 0] - points[i, 0]) - theta[j]
        rules.append(above <= 0 if model["shape"] == "convex" else above >= 0)
        if model["returns"] == "constant":
            rules.append(theta == cvxpy.multiply(zeta, points[:, 0]))
    ridge = float(model.get("ridge", 0)) / 2 * cvxpy.sum_squares(zeta)
    return cvxpy.Problem(cvxpy.Minimize(w @ losses + ridge), rules).solve(cvxpy.CLARABEL)


def posed(model):
    return (Isotonic if "directions" in model else Regression)(**model)


def loss(certificate):
    solution = certificate.solution
    return certificate.problem.loss(solution) if solution.outcome == "optimal" else np.inf


def random_problems(seed, count, rows):
    """Each model with its problem, but for those that bound one point's height from the wrong sides."""
    rng = random.Random(seed)
    for _ in range(count):
        model = random_model(rng, rng.choice(rows), rng.choice([None, None, None, 1, 2, 3]))
        with suppress(InputError):
            yield model, posed(model)


@pytest.fixture
def from_nothing(monkeypatch):
    """Small problems would otherwise start with every knot, block and constraint, and never use the chord form."""
    monkeypatch.setattr(knots, "_FIRST_KNOTS", 2)
    monkeypatch.setattr(blocks, "_FIRST_BLOCKS", 1)
    monkeypatch.setattr(blocks, "_LIKELY", 0)
    monkeypatch.setattr(witness, "GRAPH_EDGES", 8)


@pytest.mark.usefixtures("from_nothing")
def test_every_combination_agrees_with_cvxpy():
    outcomes = Counter()
    for model, problem in random_problems(0, 60, [1, 2, 5, 12, 20]):
        exact, near = solve(problem, "fast"), solve(problem, "fast", gap="1e-9")
        assert float(loss(exact)) == pytest.approx(least_loss(model), rel=1e-6, abs=1e-6)
        assert loss(near) == loss(exact) or 0 < loss(near) - loss(exact) <= near.solution.gap
        outcomes[exact.solution.outcome, near.solution.gap is None] += 1
    assert outcomes["infeasible", True] and outcomes["optimal", False] > 15


@pytest.mark.usefixtures("from_nothing")
@pytest.mark.parametrize("fault", ["early", "not a number"])
def test_floats_that_fail_only_cost_time(monkeypatch, fault):
    problems = [problem for _, problem in random_problems(1, 10, [15])]
    expected = [loss(solve(problem, "fast")) for problem in problems]
    monkeypatch.setattr(search, "_ROUNDS", 1)
    monkeypatch.setattr(barrier, "_STEPS", 2)
    if fault == "not a number":
        monkeypatch.setattr(barrier, "_TO_BOUNDARY", np.nan)
        monkeypatch.setattr(floats, "_typical", lambda values: np.nan)
    assert [loss(solve(problem, "fast", gap="1e-30")) for problem in problems] == expected


def many_rows(kind, **model):
    rng = np.random.default_rng(2)
    x, z = rng.uniform(-1, 1, 1500).round(6), rng.integers(0, 3, 1500)
    y = 2 * np.maximum(x, 0) + z + rng.normal(size=1500) / 3
    return kind(decimals(x), decimals(y.round(model.pop("places", 17))), covariates=z[:, None], **model)


@pytest.mark.parametrize("kind", [Regression, Isotonic])
@pytest.mark.parametrize(
    "model", [{"quantile": "0.5", "places": 0}, {"quantile": "0.9", "height_max": 1}, {"huber": "0.2", "height_min": 0}]
)
def test_many_rows_need_only_a_small_program_and_a_gap_none(monkeypatch, kind, model):
    sizes, solve_exactly = [], finish.sparse.solve
    monkeypatch.setattr(finish.sparse, "solve", lambda program: sizes.append(program.n) or solve_exactly(program))
    near = solve(problem := many_rows(kind, **model), gap="1e-9")
    assert not sizes
    assert 0 <= loss(near) - loss(solve(problem)) <= near.solution.gap
    assert max(sizes) < 750


_X = np.linspace(0, 1, 400)
_WAVE = _X**2 + np.sin(np.arange(400)) / 9
_AT_ONE_ROW = ["1/3" if k == 150 else None for k in range(400)]


@pytest.mark.parametrize(
    ("y", "model"),
    [
        (_X**2, {"expectile": "0.9"}),
        (_WAVE, {"quantile": "0.9", "height_min": _AT_ONE_ROW, "height_max": _AT_ONE_ROW}),
        (_WAVE, {"huber": "0.01", "covariates": [[10**9 + k % 7] for k in range(400)]}),
    ],
    ids=["no noise", "a pinned height", "a covariate far from 0"],
)
def test_a_gap_needs_no_exact_solve(monkeypatch, y, model):
    monkeypatch.delattr(finish, "finish")
    assert solve(Regression(decimals(_X), decimals(y), **model), gap="1e-9").solution.gap < fmpq(1, 10**7)


@pytest.mark.parametrize("kind", [Regression, Isotonic])
def test_scales_beyond_floats(kind):
    x, y, z, big = [0, 1, 3, 4, 6, 7, 9], [3, 1, 2, 0, 4, 1, 5], [[0], [1], [1], [0], [0], [1], [0]], 10**400
    plain = solve(kind(x, y, covariates=z, quantile="1/3"), "fast")
    wild = kind([Fraction(v, big) for v in x], [v * big for v in y], covariates=z, quantile="1/3")
    assert loss(solve(wild, "fast", gap="1e-9")) == loss(plain) * big


@pytest.mark.parametrize("d", [1, 2, 3])
def test_a_frontier_is_the_greatest_response_below_and_takes_few_cuts(monkeypatch, d):
    rng, cuts, transport = np.random.default_rng(d), [], Order.transport
    x = rng.permutation(300 * d).reshape(300, d)
    y = (x.sum(axis=1) + rng.integers(0, 9, 300)) ** 3
    monkeypatch.setattr(Order, "transport", lambda *arguments: cuts.append(1) or transport(*arguments))
    assert solve(Isotonic(x, y, height_min=y)).heights == [y[(x <= row).all(axis=1)].max() for row in x]
    assert len(cuts) < 20


@pytest.mark.parametrize("d", [1, 2])
def test_conflicting_bounds_on_an_order_are_shown_by_one_pair(d):
    x = [[k] * d for k in range(8)]
    low, high = ([bound if k == at else None for k in range(8)] for at, bound in ((2, 5), (6, 4)))
    certificate = solve(Isotonic(x, range(8), height_min=low, height_max=high))
    assert certificate.solution.outcome == "infeasible"
    assert list(certificate.multipliers) == [(3, 7)]


@pytest.mark.parametrize("kind", [Regression, Isotonic])
def test_a_new_loss_needs_no_solver_of_its_own(monkeypatch, kind):
    """Nothing within 1 of the fit, a kink at either side, and then linear below and quadratic above."""
    one = fmpq(1)
    pieces = Piece(slope=-one, offset=-one), Piece(), Piece(curvature=2 * one, offset=-one)
    monkeypatch.setitem(FAMILIES, "huber", LossFamily(lambda level: Loss((-one, one), pieces)))
    problem = kind([0, 1, 1, 2, 3, 5, 6], [9, 0, 7, 8, 1, 6, 2], huber=1)
    assert loss(solve(problem, "fast")) == loss(solve(problem, "symbolic")) > 0


TINY = Fraction(1, 10**305)


@pytest.mark.parametrize(
    ("across", "weight", "model"),
    [
        (TINY, 1, {}),
        (TINY**2, 1, {"quantile": "1/3"}),
        (1, 1, {"huber": 1 / TINY**2}),
        (1, 1, {"huber": TINY**2}),
        (1, TINY, {"height_max": 30}),
    ],
)
def test_scales_beyond_floats_are_solved_all_the_same(across, weight, model):
    y = [(k - 6) ** 2 + k % 3 * 4 for k in range(12)]
    problem = Regression([k * across for k in range(12)], y, [weight] * 12, **model)
    assert check(solve(problem, gap="1e-9"), gap="1e-9")
