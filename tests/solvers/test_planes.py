"""The solver for any dimension: worked examples, an independent float solver, and awkward data through the kernel."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from itertools import islice, permutations, product

import numpy as np
import pytest
from flint import ctx, fmpq
from scipy.optimize import minimize

from symcert import Certificate, Regression, UndecidedError, check, decimals, progress, solve
from symcert.exact.column import Column
from symcert.kernel import duality
from symcert.model.solution import Part
from symcert.solvers import planes
from symcert.solvers.algebra import lifting, room
from symcert.solvers.planes import active_set, doubles, newton, pool, search
from symcert.solvers.planes.heights import Heights
from symcert.solvers.planes.search import hints

SQUARE = [(0, 0), (1, 0), (0, 1), (1, 1)]
TINY = Fraction(1, 10**400)


def proved(problem, guesses=hints):
    solution = planes.solve(problem, guesses)
    assert check(Certificate(problem, solution)).proved
    return solution


def heights(problem, guesses=hints):
    return proved(problem, guesses).column("heights").values()


def noisy(m, d, seed=0, places=3):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, (m, d)).round(places)
    return x, ((x**2).sum(axis=1) + 0.3 * rng.standard_normal(m)).round(places)


def regression(x, y, **options):
    return Regression(decimals(x), decimals(y), **options)


def no_hint(objective):
    hint = next(hints(objective))
    nothing = {name: getattr(hint, name)[:0] for name in ("cuts", "signs", "multipliers")}
    return [replace(hint, **nothing, bases=0 * hint.bases, values=0 * hint.values, limited=0 * hint.limited)]


def wrong_hint(objective):
    hint, rng, sites = next(hints(objective)), np.random.default_rng(0), objective.shape.sites
    size = len(sites.frame)
    cuts = np.column_stack([rng.integers(sites.m, size=99), rng.integers(len(sites.y), size=(99, size))])
    bases = rng.integers(len(sites.y), size=(sites.m, size))
    return [replace(hint, cuts=cuts, signs=np.ones(99, int), multipliers=rng.random(99), bases=bases)]


def nan_hint(objective):
    hint = next(hints(objective))
    return [replace(hint, multipliers=np.resize([np.nan, np.inf, -1, 1e19], len(hint.cuts)))]


@pytest.mark.parametrize(
    "x",
    [
        [0, 1, 3],
        [(0, 0), (1, 2), (3, 6)],
        [(0, 5, 0), (TINY, 5, -TINY), (3 * TINY, 5, -3 * TINY)],
        [(10**400, 1), (10**400 + 1, 1), (10**400 + 3, 1)],
    ],
)
@pytest.mark.parametrize("sign", [1, -1])
def test_unequal_spacing_wherever_its_line_lies(x, sign):
    solution = proved(Regression(x, [0, 2 * sign, 0], [1, 2, 1], shape="convex" if sign == 1 else "concave"))
    assert solution.column("heights").values() == [sign * fmpq(n, 19) for n in (24, 20, 12)]
    assert dict(zip(zip(*solution.part("multipliers").keys), solution.column("multipliers"))) == {
        (1, 0): fmpq(24, 19),
        (1, 2): fmpq(12, 19),
    }


def test_square_and_centre():
    solution = proved(Regression([*SQUARE, ("1/2", "1/2")], [0, 0, 0, 0, 2]))
    assert solution.column("heights").values() == [fmpq(2, 5)] * 5
    assert solution.column("multipliers").values() == [fmpq(2, 5)] * 4
    assert not any(column.signs().any() for column in solution.part("slopes").columns)


def test_points_in_convex_position_are_interpolated():
    assert heights(Regression([(0, 0), (1, "1e-30"), (2, 0)], [0, 1, 0])) == [0, 1, 0]
    assert heights(Regression([(1, 2, 3), (0, 0, 1)], [7, -1])) == [7, -1]


def test_one_point_gets_the_flattest_slope_allowed():
    solution = proved(Regression([(1, 2, 3)], ["7/3"], slope_min=[2, -9, None], slope_max=[None, 9, -1]))
    assert [solution.column("heights")[0], *(column[0] for column in solution.part("slopes").columns)] == [
        fmpq(7, 3),
        2,
        0,
        -1,
    ]


def test_fixed_slopes_leave_the_mean_residual():
    x, y = noisy(40, 2)
    problem = regression(x, y, slope_min=[1, -2], slope_max=[1, -2])
    trend = problem.points.x[0] - 2 * problem.points.x[1]
    assert heights(problem) == (trend + (problem.points.y - trend).total() / 40).values()


@pytest.mark.parametrize("d", [1, 2, 3])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("low, high", [(None, None), (0, None), (-1, 1)])
def test_agrees_with_scipy_on_the_full_program(d, sign, low, high):
    m = 10
    x, y = noisy(m, d, seed=d)
    w, g = np.arange(1, m + 1), np.zeros((m * (m - 1), m * (d + 1)))
    for row, (i, j) in zip(g, permutations(range(m), 2)):
        row[[i, j]], row[m + d * i : m + d * (i + 1)] = (1, -1), x[j] - x[i]
    result = minimize(
        lambda v: (w @ (v[:m] - y) ** 2 / 2, np.append(w * (v[:m] - y), np.zeros(m * d))),
        np.zeros(m * (d + 1)),
        jac=True,
        bounds=[(None, None)] * m + [(low, high)] * (m * d),
        constraints={"type": "ineq", "fun": lambda v: -sign * g @ v, "jac": lambda v: -sign * g},
        options={"ftol": 1e-14, "maxiter": 999},
    )
    problem = regression(x, y, weights=w, shape="convex" if sign == 1 else "concave", slope_min=low, slope_max=high)
    assert list(map(float, heights(problem))) == pytest.approx(result.x[:m], abs=1e-5)


@pytest.mark.parametrize("seed", range(30))
def test_hints_cannot_change_the_heights(seed):
    rng = random.Random(seed)
    m, d = rng.randint(2, 12), rng.randint(1, 3)
    bounds = [rng.choice([(None, None), (None, None), (0, None), (-1, 1), (1, 1), (None, -2)]) for _ in range(d)]
    problem = Regression(
        [[rng.randint(0, 3) for _ in range(d)] for _ in range(m)],
        [rng.randint(0, 3) for _ in range(m)],
        [rng.choice([1, 1, 2, 10**9]) for _ in range(m)],
        shape=rng.choice(["convex", "concave"]),
        slope_min=[low for low, _ in bounds],
        slope_max=[high for _, high in bounds],
    )
    assert heights(problem) == heights(problem, no_hint) == heights(problem, wrong_hint) == heights(problem, nan_hint)


def test_a_larger_fit_from_no_hint():
    problem = regression(*noisy(36, 2), slope_max=1)
    assert heights(problem, no_hint) == heights(problem)


def test_an_unlucky_prime_only_costs_time(monkeypatch):
    monkeypatch.setattr(active_set, "FIRST_PRIME", 2)
    problem = Regression(list(product(range(0, 24, 6), repeat=2)), [k * k % 5 for k in range(16)])
    assert heights(problem, no_hint) == heights(problem)


def awkward():
    x, y = noisy(40, 2)
    rng, grid = np.random.default_rng(1), np.array(list(product(range(7), repeat=2)), float)
    tails, line = rng.standard_cauchy((40, 2)).round(2), range(40)
    yield "ties on a grid", regression(grid, rng.integers(2, size=49))
    yield "a saddle", regression(grid, grid.prod(axis=1))
    yield "the wrong shape", regression(grid, (grid**2).sum(axis=1), shape="concave")
    yield "17 digits", regression(*noisy(40, 2, places=17), weights=decimals(rng.random(40)))
    yield "heavy tails", regression(tails, (np.abs(tails).sum(axis=1) + y).round(2))
    yield "uneven weights", regression(x, y, weights=[10 ** (k % 8) for k in line])
    yield "nearly collinear", Regression([(k, 2 * k + Fraction(k * k % 7, 10**30)) for k in line], decimals(y))
    yield "flat and bounded", Regression([(k, 2 * k) for k in line], decimals(y), slope_min=0, slope_max="0.01")
    yield "beyond floats", Regression(grid.astype(int).astype(object) * TINY, [k * k % 5 / TINY for k in range(49)])
    yield "eight dimensions", regression(*noisy(40, 8), slope_min=0)
    yield "three dimensions", regression(*noisy(120, 3), slope_min=-1)
    yield "many points", regression(*noisy(300, 2))


@pytest.mark.parametrize("problem", [pytest.param(problem, id=name) for name, problem in awkward()])
def test_ordinary_floats_are_enough_for(problem, monkeypatch):
    monkeypatch.setattr(active_set._ActiveSet, "_spend", lambda *_: pytest.fail("the hint needed a correction"))
    proved(problem)


def beyond_doubles():
    x, y = noisy(25, 2)
    grid = np.array(list(product(range(5), repeat=2)))
    yield "a grid bent by rounding", regression(grid @ [[0.1, 0.7], [0.3, 0.1]], y)
    yield "a crease bent by rounding", regression(x, np.abs(x @ [1 / 3, 1 / 7]))
    yield "a grid that is standardised", regression((grid - grid.mean(axis=0)) / 7, y, slope_min=0)
    yield "a crease along a bent grid", regression(grid * 0.1 + 0.7, np.abs(grid[:, 0] * 0.1 - 0.15))
    yield "a line bent by rounding, under bounds", regression(x[:, :1] * [1, 3] + [0, 0.1], y, slope_min=0)
    yield "wild weights", regression(x, y, weights=[10 ** (k % 4 * 10) for k in range(25)])
    yield "an outlier", regression(x, np.append(y[:-1], 1e20))


@pytest.mark.parametrize("problem", [pytest.param(problem, id=name) for name, problem in beyond_doubles()])
def test_wide_floats_are_enough_for(problem, monkeypatch):
    monkeypatch.setattr(active_set._ActiveSet, "_advance", lambda *_: pytest.fail("the hint needed a correction"))
    proved(problem, lambda objective: islice(hints(objective), 1, 2))


@pytest.mark.parametrize("surface", [lambda a, b: a * a + b * b, lambda a, b: max(a, 2 * b, 5), lambda a, b: a - b])
def test_convex_data_are_their_own_fit(surface):
    x = list(product(range(9), repeat=2))
    y = [surface(*point) for point in x]
    solution = proved(Regression(x, y))
    assert solution.column("heights").values() == y
    assert not len(solution.column("multipliers"))


def test_slopes_at_the_rim_are_no_steeper_than_the_trend():
    x = np.random.default_rng(0).integers(-1000, 1001, (150, 2))
    solution = proved(Regression(x, (x**2).sum(axis=1)))
    assert (
        max(abs(slope) for column in solution.part("slopes").columns for slope in column) < 3000
    )  # the gradient reaches 2000


def test_points_of_a_face_share_its_plane():
    x = list(product(range(-3, 4), repeat=2))
    solution = proved(Regression(x, [abs(a) for a, _ in x]))
    assert set(zip(*solution.part("slopes").columns)) == {(-1, 0), (1, 0)}


def test_reports_progress_and_repeats_itself():
    problem, reports = regression(*noisy(60, 2)), []
    token = progress.listener.set(reports.append)
    first = planes.solve(problem)
    progress.listener.reset(token)
    assert {text.split()[0] for text in reports} == {"search", "exact"}
    assert first.column("multipliers").values() == planes.solve(problem).column("multipliers").values()


def test_a_gap_on_a_rescaled_grid_needs_neither_the_exact_hull_nor_an_exact_solve(monkeypatch):
    monkeypatch.setattr(Heights, "wider", lambda *_: pytest.fail("the first search was not enough"))
    grid = np.array(list(product(range(5), repeat=3)), float)
    y = np.random.default_rng(0).integers(5, size=len(grid))
    exact = Regression(grid.astype(int), y)
    near = solve(regression((grid - 2.1) / 1.3, y), gap="1e-9")
    assert near.solution.gap is not None
    assert float(near.loss) == pytest.approx(float(exact.loss(proved(exact))), rel=1e-8)


def test_the_points_of_a_face_share_a_plane_within_a_gap(monkeypatch):
    monkeypatch.setattr(search, "_MANY", 10)
    grid = np.array(list(product(range(14), repeat=2))) / 7
    near = solve(regression(grid, noisy(196, 2)[1]), gap="1e-9").solution
    assert near.gap is not None
    assert len(set(zip(*near.part("slopes").columns))) < 100


@pytest.mark.parametrize("model", [{}, {"expectile": "1/4"}])
def test_an_answer_that_would_not_fit_is_not_begun(model, monkeypatch):
    monkeypatch.setattr(room, "MOST_BITS", 10**5)
    monkeypatch.setattr(lifting, "_expansion", lambda *_: pytest.fail("the exact solve was begun"))
    problem = regression(*noisy(80, 2, places=17), **model)
    with pytest.raises(UndecidedError, match="--gap"):
        solve(problem)
    assert solve(problem, gap="1e-9").solution.gap is not None


def test_a_cut_that_is_slack_is_sifted_out(monkeypatch):
    """The hint has one cut too many, and is otherwise right. No exact correction may be needed."""
    monkeypatch.setattr(active_set, "MANY", 1)
    monkeypatch.setattr(active_set._ActiveSet, "_advance", lambda *_: pytest.fail("the hint needed a correction"))

    def too_many(objective):
        hint = next(hints(objective))
        cuts, multipliers = np.vstack([hint.cuts, [3, 2, 4]]), np.append(hint.multipliers, 1e-9)
        return [replace(hint, cuts=cuts, signs=np.append(hint.signs, 1), multipliers=multipliers)]

    assert heights(Regression(range(5), [0, 3, 0, 3, 9]), too_many) == [1, 1, 1, 3, 9]


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        ([0, 7, 0, 7, 0], [fmpq(14, 5)] * 5),  # the mean
        ([0, 1, 0, 10, 6], [0, 1, fmpq(7, 3), fmpq(16, 3), fmpq(25, 3)]),  # the best line for the last three
    ],
)
def test_cuts_that_the_hint_lacks_are_sifted_in(y, expected, monkeypatch):
    """The hint has one cut, which in the second case is slack. No exact correction may be needed."""
    monkeypatch.setattr(active_set, "MANY", 1)
    monkeypatch.setattr(active_set._ActiveSet, "_advance", lambda *_: pytest.fail("the hint needed a correction"))

    def too_few(objective):
        one = {"cuts": np.array([[1, 0, 2]]), "signs": np.array([1]), "multipliers": np.array([1e-3])}
        return [replace(next(hints(objective)), **one)]

    assert heights(Regression(range(5), y), too_few) == expected


def test_a_gap_needs_no_exact_solve_on_a_grid_that_single_precision_has_bent(monkeypatch):
    monkeypatch.setattr(planes, "minimise", lambda *_: pytest.fail("the exact solve was needed"))
    rng = np.random.default_rng(75)
    x = rng.integers(1, 8, (300, 3))
    bent = ((x - x.mean(axis=0)) / x.std(axis=0)).astype(np.float32).astype(float)
    y = ((x - 4) ** 2).sum(axis=1) / 9 + rng.normal(size=300).round(1)
    assert check(solve(regression(bent, y), gap="1e-9")).status == "bounded"


@pytest.mark.parametrize("loss", [{}, {"quantile": "3/4"}, {"ridge": "1/100"}])
def test_the_ways_of_a_large_search_reach_the_same_optimum(loss, monkeypatch):
    problem = regression(*noisy(60 if "ridge" in loss else 150, 2), **loss)
    optimum = problem.loss(proved(problem))
    monkeypatch.setattr(doubles, "_QHULL_POINTS", 0)
    monkeypatch.setattr(newton, "_OVERRUN", 150)
    monkeypatch.setattr(pool, "_CUTS_PER_UNKNOWN", 2)
    monkeypatch.setattr(pool, "_LARGE_POOL", 0)
    near = solve(problem, gap="1e-8").cases[0].solution
    assert 0 < problem.loss(near) - optimum <= near.gap


def test_an_exact_search_takes_none_of_the_short_cuts_of_a_large_one(monkeypatch):
    monkeypatch.setattr(newton, "_OVERRUN", 10)
    monkeypatch.setattr(newton, "_WORTH_OVERRUNNING", 2)
    monkeypatch.setattr(newton, "_LONGEST_OVERRUN", 0)  # a step that overruns would stand still
    monkeypatch.setattr(pool, "_CUTS_PER_UNKNOWN", 0)
    monkeypatch.setattr(pool, "_LARGE_POOL", 0)
    monkeypatch.setattr(newton.Newton, "leverages", lambda _: pytest.fail("the pool was thinned by leverage"))
    monkeypatch.setattr(active_set._ActiveSet, "_spend", lambda *_: pytest.fail("the hint needed a correction"))
    proved(regression(*noisy(60, 2)))


def test_threads_in_wide_floats_disturb_neither_each_other_nor_flint():
    problems, before = [problem for _, problem in islice(beyond_doubles(), 2)], ctx.prec

    def wide(problem):
        return heights(problem, lambda objective: islice(hints(objective), 1, 2))

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(wide, problems)) == list(map(heights, problems))
    assert ctx.prec == before


def test_a_slack_pair_is_found_in_any_batch_of_the_check(monkeypatch):
    """Points 1 and 5 of these are not on one plane, so a flow between them breaks (7)."""
    monkeypatch.setattr(duality, "_BATCH", 2)
    problem = Regression(range(5), [0, 3, 0, 3, 9])
    solution = proved(problem)
    (i, j), amounts = solution.part("multipliers").keys, solution.column("multipliers")
    more = Part.keyed((np.append(i, 4), np.append(j, 0)), Column.joined(amounts, Column([1])))
    failures = check(Certificate(problem, solution.changed(multipliers=more))).failures
    assert "complementarity" in {failure.condition for failure in failures}
