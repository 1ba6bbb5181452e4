"""The sparse solver on degenerate, rank-deficient and badly scaled programs, against independent methods."""

from fractions import Fraction

import numpy as np
import pytest
from models import least_loss, problem_of, random_model
from scipy.optimize import linprog

from symcert import Certificate, Program, UndecidedError, check, solve
from symcert.exact.column import Column
from symcert.solvers import general
from symcert.solvers.algebra import room
from symcert.solvers.sparse import optimum, pivoting
from symcert.solvers.sparse.floats import Guess


def planted(seed, n, rank):
    """Arrays in whole numbers with a known optimal value: v and the multipliers are chosen first, and q to suit them.

    More rows are tight than there are variables, many without a multiplier, and some equalities are sums of others.
    """
    random = np.random.default_rng(seed)

    def sparse(height):
        return random.integers(-3, 4, (height, n)) * (random.random((height, n)) < 4 / n)

    v, root, G, A = random.integers(0, 3, n), sparse(rank), sparse(3 * n), sparse(n // 4)
    A = np.vstack([A, A[:2] + A[-2:]])
    slack = random.integers(0, 2, len(G))
    pulls = random.integers(0, 2, len(G)) * (slack == 0) * (random.random(len(G)) < 0.3)
    P = root.T @ root
    q = -P @ v - G.T @ pulls - A.T @ random.integers(-2, 3, len(A)) + (v == 0) * random.integers(0, 2, n)
    arrays = {"P": P, "q": q, "G": G, "h": G @ v + slack, "A": A, "b": A @ v, "lb": 0}
    return arrays, Fraction(int(v @ P @ v), 2) + int(q @ v)


def rescaled(arrays, seed, digits):
    """The same program, with each variable and row in units of its own."""
    random = np.random.default_rng(seed)
    of_v, of_g, of_a = (
        np.array([Fraction(10) ** int(k) for k in random.integers(-digits, digits + 1, len(arrays[key]))])
        for key in "qhb"
    )
    units = {"P": np.outer(of_v, of_v), "q": of_v, "G": np.outer(of_g, of_v), "h": of_g}
    units |= {"A": np.outer(of_a, of_v), "b": of_a}
    return arrays | {key: arrays[key].astype(object) * unit for key, unit in units.items()}


@pytest.mark.parametrize(("n", "rank"), [(12, 0), (12, 3), (40, 0), (40, 10), (40, 60)])
@pytest.mark.parametrize("seed", range(4))
def test_planted_optima_in_any_units(seed, n, rank):
    arrays, least = planted(seed, n, rank)
    assert solve(Program.from_arrays(**(rescaled(arrays, seed, 30) if seed % 2 else arrays))).loss == least


@pytest.mark.parametrize("rank", [0, 4])
@pytest.mark.parametrize("seed", range(3))
def test_pivots_alone_reach_the_optimum(seed, rank, monkeypatch):
    def useless(search, start):
        return Guess(np.random.default_rng(seed).integers(-1, 2, len(start.x)), True)

    for search in optimum.Simplex, optimum.Interior:
        monkeypatch.setattr(search, "first", useless)
        monkeypatch.setattr(search, "refined", lambda *_: None)
    arrays, least = planted(seed, 8, rank)
    assert solve(Program.from_arrays(**arrays), "fast").loss == least


@pytest.mark.parametrize("seed", range(6))
def test_differences_that_floats_cannot_see(seed):
    """A planted program is moved by 10^-40, which breaks its ties. Lemke's method in rationals is the judge."""
    (arrays, _), random = planted(seed, 8, seed % 3 * 3), np.random.default_rng(seed)
    for key in "qh":
        arrays[key] = arrays[key] + random.integers(-1, 2, len(arrays[key])).astype(object) * Fraction(1, 10**40)
    problem = Program.from_arrays(**arrays)
    ours, theirs = solve(problem, "fast"), solve(problem, "symbolic")
    assert (ours.outcome, ours.loss) == (theirs.outcome, theirs.loss)


@pytest.mark.parametrize("seed", range(20))
def test_outcomes_and_conflicts(seed):
    random = np.random.default_rng(seed)
    G, q = random.integers(-2, 3, (rows := 8 + seed, 7)), random.integers(-2, 3, 7)
    h = random.integers(-2, 4, rows)

    def status(cost, kept):
        return linprog(cost, G[kept], h[kept], bounds=(None, None), options={"presolve": False}).status

    best = solve(Program.from_arrays(None, q, G, h), "fast")
    assert best.outcome == {0: "optimal", 2: "infeasible", 3: "unbounded"}[status(q, slice(None))]
    if best.outcome == "infeasible":
        conflict = np.flatnonzero(list(best.multipliers.values()))
        assert {status(0 * q, np.setdiff1d(conflict, [k])) for k in conflict} == {0}


@pytest.mark.parametrize("seed", range(6))
def test_pivots_start_from_a_guess_far_outside_the_limits(seed, monkeypatch):
    def wild(search, start):
        program, random = search.balanced.program, np.random.default_rng(seed)
        near = program.point(*(Column(random.integers(-9, 9, count)) for count in (program.n, program.m)))
        return Guess(random.integers(-1, 2, len(start.x)), True, near)

    monkeypatch.setattr(optimum.Interior, "first", wild)
    monkeypatch.setattr(optimum.Interior, "refined", lambda *_: None)
    arrays, least = planted(seed, 8, 2)
    assert solve(Program.from_arrays(**arrays), "fast").loss == least
    monkeypatch.setattr(pivoting, "MOST_WORK", 0)
    with pytest.raises(UndecidedError, match="pivots"):
        solve(Program.from_arrays(**arrays), "fast")


def test_numbers_that_no_units_bring_together():
    best = solve(
        Program.from_arrays(None, [1, 1], [[-1, -(10**80)], [-(10**80), -1]], [-1, -1], lb=[10**90, 0]), "fast"
    )
    assert best.loss == 10**90


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", [13, 22, 33, 42])
def test_numbers_past_the_range_of_floats_are_solved_in_silence(seed, capfd):
    random = np.random.default_rng(seed)

    def wild(low, high, *shape):
        digits = random.integers(low, high, shape)
        sizes = [Fraction(10) ** int(random.choice([0, 0, 0, 0, 35, -35, 400, -400])) for _ in digits.flat]
        return digits.astype(object) * np.reshape(sizes, shape)

    lb = wild(-2, 2, 4)
    ub = [*(lb + wild(0, 2, 4))[:3], None]
    problem = Program.from_arrays(
        np.diag(wild(0, 3, 4)), wild(-2, 3, 4), wild(-2, 3, 3, 4), wild(-1, 4, 3), lb=lb, ub=ub
    )
    ours, theirs = solve(problem, "fast"), solve(problem, "symbolic")
    assert (ours.outcome, ours.loss) == (theirs.outcome, theirs.loss)
    assert capfd.readouterr() == ("", "")


def test_of_many_optima_one_has_short_numbers():
    best = solve(Program.from_arrays(np.ones((7, 7)), [-10] * 7, lb=0, ub=3))
    assert sum(best.values.values()) == 10
    assert all((100 * value).is_integer for value in best.values.values())


def test_a_ray_avoids_the_curvature():
    best = solve(Program.from_arrays([[1, -1], [-1, 1]], [-1, 0], lb=0), "fast")
    assert (best.outcome, best.ray) == ("unbounded", {"v1": 1, "v2": 1})


@pytest.mark.parametrize("seed", range(8))
def test_pairs_join_on_demand(seed, monkeypatch):
    monkeypatch.setattr(general, "ALL_ROWS", 0)
    model = random_model(seed, rows=14, d=2)
    problem = problem_of(model)
    monkeypatch.setattr(type(problem.pairs), "enough", None)
    best = Certificate(problem, general.solve(problem))
    assert check(best).proved
    assert (np.inf if best.loss is None else float(best.loss)) == pytest.approx(least_loss(model), abs=1e-6)


def test_an_answer_that_is_too_long_is_undecided(monkeypatch):
    monkeypatch.setattr(room, "MOST_BITS", 1000)
    with pytest.raises(UndecidedError, match="MB"):
        solve(Program.from_arrays(np.eye(30) * 9 + np.eye(30, k=1) + np.eye(30, k=-1), range(30)))
