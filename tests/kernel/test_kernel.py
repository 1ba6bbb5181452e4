"""The kernel against a naive oracle and z3, and each of its shortcuts against the check of all pairs."""

from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import oracle
import pytest
import sympy
import z3
from cases import SHAPES, UNEQUAL, broken, found, fractions, from_tree, random_problem, unequal
from changes import agrees, changed, leaves

from symcert import (
    Certificate,
    Density,
    InputError,
    Isotonic,
    NotProvedError,
    Program,
    Regression,
    UndecidedError,
    check,
    solve,
)
from symcert.exact import screen
from symcert.exact.column import Column
from symcert.files.saving import tree as as_tree
from symcert.kernel import require_proved
from symcert.kernel.optimum import against_optimum
from symcert.kernel.verdict import Verdict
from symcert.model import flow
from symcert.model.solution import Part, Solution


def optimal_tree(shape, seed, **size):
    while (fit := solve(random_problem(shape, seed, **size))).outcome != "optimal":
        seed += 101
    return as_tree(fit)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3))])
def test_every_single_change_breaks_what_the_oracle_says(shape, seed):
    tree = optimal_tree(shape, seed, rows=5)
    assert not agrees(tree)
    paths = leaves({key: tree[key] for key in ("problem", "solution")})
    if shape in SHAPES[:4]:
        paths += [("solution", "multipliers", pair) for pair in oracle.fit_constraints(tree["problem"])[1]]
    changes = [lambda v: v + Fraction(1, 10**30), lambda v: v - 1, lambda v: 0 * v]
    rejected = [agrees(changed(tree, path, change)) for path in paths for change in changes]
    assert sum(rejected) > len(paths)


@pytest.mark.parametrize(("shape", "d"), list(product(SHAPES[:4], [1, 2])))
@pytest.mark.slow
def test_shortcuts_agree_with_all_pairs(shape, d):
    tree, random = optimal_tree(shape, 0, rows=20, d=d, span=40 // d**2), Random(d)
    assert any(c.requirement.lemma for c in check(from_tree(tree)).checks)
    paths = leaves({"solution": {key: part for key, part in tree["solution"].items() if key in ("heights", "slopes")}})
    steps = [Fraction(s, q) for s in (1, -1) for q in (1, 10**40)]
    rejected = [agrees(changed(tree, path, lambda v: v + random.choice(steps))) for path in paths]
    assert not agrees(tree)
    assert any(rejected)


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("shape", ["convex", "concave"])
def test_each_pair_is_covered(d, shape, monkeypatch):
    """On a paraboloid, tilt each plane until it passes one neighbour by 10^-40."""
    x = [[k] for k in Random(0).sample(range(14), 14)] if d == 1 else [list(p) for p in product(range(4), repeat=2)]
    x = x[5:] + x[:5]
    monkeypatch.setattr(screen, "_BLOCK", 1)
    s, place = 1 if shape == "convex" else -1, {tuple(p): k for k, p in enumerate(x)}
    y = [s * sum(c * c for c in p) for p in x]
    problem = Regression(x, y, shape=shape)
    for (i, p), k, step in product(enumerate(x), range(d), (1, -1)):
        if (j := place.get((*p[:k], p[k] + step, *p[k + 1 :]))) is not None:
            slopes = [[s * 2 * c for c in q] for q in x]
            slopes[i][k] += s * step * (1 + Fraction(1, 10**40))
            expected = ("feasibility", f"{i + 1}->{j + 1}", f"1/{10**40}")
            assert found(Certificate(problem, heights=y, slopes=slopes, multipliers={})) == [expected]


def test_planes_with_one_slope_are_told_apart_by_their_heights():
    x = [list(p) for p in product(range(4), repeat=2)]
    for raised in range(16):
        y = [int(k == raised) for k in range(16)]
        failures = found(Certificate(Regression(x, y), heights=y, slopes=[[0, 0]] * 16, multipliers={}))
        assert failures == [("feasibility", f"{raised + 1}->{j + 1}", "1") for j in range(16) if j != raised]


def test_parallel_planes_at_opposite_heights_are_both_checked():
    """Beside a floor at height 0 stand the planes x_1 − 1 and x_1 + 1. Only the second is above any point."""
    x = [[-i, j] for i in range(4) for j in range(3)] + [[5, 0], [6, 0]]
    y, slopes = [0] * 12 + [4, 7], [[0, 0]] * 12 + [[1, 0]] * 2
    verdict = check(Certificate(Regression(x, y), heights=y, slopes=slopes, multipliers={}))
    assert {failure.at for failure in verdict.failures} == {"14->1", "14->2", "14->3", "14->13"}


def test_a_violation_of_order_behind_many_ties_is_found():
    """The origin is below 15 points, none of which is below another. Only the last has a lower height."""
    x, y = [[0, 0], *([k, 15 - k] for k in range(15))], [0] * 15 + [-1]
    verdict = check(Certificate(Isotonic(x, y), heights=y, multipliers={}))
    assert [failure.at for failure in verdict.failures] == ["1->16"]


def test_heights_of_unordered_points_need_no_order_among_themselves():
    x, y = [[k, -k] for k in range(14)], ["t"] + [0] * 13
    assert check(Certificate(Isotonic(x, y, parameters=["t"]), heights=y, multipliers={})).proved


def test_only_heights_and_finite_optima_are_compared_with_the_best():
    line, unbounded = Regression(**UNEQUAL), Program(["u"], minimize="u", constraints=["u <= 0"])
    bounded = unbounded.replace(minimize="u^2")
    for problem, parts, failed in (
        (line, {}, False),
        (line, {"heights": [0, 0, 0]}, True),
        (bounded, {}, False),
        (bounded, {"values": {"u": -7}}, True),
        (unbounded, {"outcome": "unbounded", "values": {"u": -7}}, False),
    ):
        assert any(found.failures for found in against_optimum(Certificate(problem, **parts), solve(problem))) == failed


def test_a_concave_failure_is_told_with_its_own_signs():
    parts = {"heights": [0, 0], "slopes": [-1, -1], "multipliers": {"1->2": 2}}
    assert list(map(str, check(Certificate(Regression([0, 1], [0, 0], shape="concave"), **parts)).failures)) == [
        "feasibility (7) at 1->2: −g_ij is 1, but must be <= 0",
        "complementarity (7) at 1->2: λ_ij · (−g_ij) is 2, but must be 0",
        "height-stationarity (8) at 1: w_i (θ_i − y_i) − outflow + inflow is -2, but must be 0",
        "height-stationarity (8) at 2: w_i (θ_i − y_i) − outflow + inflow is 2, but must be 0",
        "slope-stationarity (9) at 1: −Σ_j λ_ij (x_j − x_i) is -2, but must be 0",
    ]
    bounded = check(Certificate(Regression([0, 1], [0, 0], slope_min=-4), **parts))
    assert [failure.value for failure in bounded.failures if failure.condition == "slope-stationarity"] == [2]


def test_a_violation_in_the_last_of_many_blocks_is_found():
    x = [list(p) for p in product(range(34), repeat=2)]
    y, slopes = [a * a + b * b for a, b in x], [[2 * a, 2 * b] for a, b in x]
    slopes[-1][0] -= 2
    assert found(Certificate(Regression(x, y), heights=y, slopes=slopes, multipliers={}))[0][1] == "1156->1122"


def test_a_violation_behind_many_tight_pairs_is_found():
    x = [[k, 0] for k in range(150)]
    slopes = [[0, k] for k in range(149)] + [["-1e-30", 0]]
    assert broken(Certificate(Regression(x, [0] * 150), heights=[0] * 150, slopes=slopes, multipliers={})) == {
        "feasibility"
    }


@pytest.mark.parametrize("d", [1, 2])
def test_each_ordered_pair_is_covered(d):
    x = [[k, k][:d] for k in Random(0).sample(range(14), 14)]
    for low in range(13):
        y = [p[0] + (2 if p[0] == low else 0) for p in x]
        i, j = ([p[0] for p in x].index(k) + 1 for k in (low, low + 1))
        fit = Certificate(Isotonic(x, [2 * v - (p[0] == low) for v, p in zip(y, x)]))
        fit = fit.replace(solution={"heights": fit.problem.y, "multipliers": {}})
        assert found(fit) == [("feasibility", f"{i}->{j}", "1")]


def test_only_ordered_pairs_are_constrained_in_the_plane():
    def failures(x, y):
        return found(Certificate(Isotonic(x, y), heights=y, multipliers={}))

    assert failures([[k, -k] for k in range(14)], [k % 3 for k in range(14)]) == []
    assert failures([[k, k % 2] for k in range(14)], [k % 2 for k in range(14)]) == []
    assert failures([[k, k % 2] for k in range(14)], [0] + [k % 2 for k in range(1, 13)] + ["1/2"])[0][1] == "2->14"


@pytest.mark.parametrize("shape", ["convex", "concave"])
@pytest.mark.parametrize(
    ("low", "high"), [(0, None), (None, 0), (0, 1), (-1, 0), (0, 0), (-1, 1), (-1, None), (None, 1)]
)
def test_a_bound_absorbs_9_only_where_it_is_met_and_from_its_own_side(shape, low, high):
    """Two points at one height, with zero slopes. The bound at 0 holds back data that fall, or that rise."""
    for rise, holds in (-2, low == 0), (2, high == 0):
        problem = Regression([[5, 0], [5, 1]], [0, rise], shape=shape, slope_min=[None, low], slope_max=[None, high])
        i, j = (1, 2) if (rise < 0) == (shape == "convex") else (2, 1)
        fit = Certificate(problem, heights=[rise // 2] * 2, slopes=[[0, 0]] * 2, multipliers={(i, j): 1})
        assert found(fit) == ([] if holds else [("slope-stationarity", f"{i}, coordinate 2", str(-rise // 2))])


@pytest.mark.parametrize("edges", [0, 30])
def test_the_graph_and_the_columns_give_one_balance(edges, monkeypatch):
    monkeypatch.setattr(flow, "GRAPH_EDGES", edges)
    amounts = np.random.default_rng(0).integers(1, 99, (6, 6)) * (1 - np.eye(6, dtype=int))
    net = flow.net_outflow(6, amounts.nonzero(), Column(amounts[amounts.nonzero()]))
    assert net.values() == (amounts.sum(axis=1) - amounts.sum(axis=0)).tolist()


def test_a_few_long_multipliers_do_not_lengthen_all_the_others(monkeypatch):
    m, long, scaled, lengths = 100, 7**5000, Column.scaled, []
    monkeypatch.setattr(Column, "scaled", lambda column, *spare: lengths.append(len(column)) or scaled(column, *spare))
    pairs = np.triu_indices(m, 1)
    into_the_last = Fraction(long + 1, long)
    multipliers = Column([long + 1 if j == m - 1 else 1 for j in pairs[1]], [3, long], pairs[1] // (m - 1))
    net = fractions(flow.net_outflow(m, pairs, multipliers))
    assert net == [*(Fraction(m - 2 - 2 * i, 3) + into_the_last for i in range(m - 1)), (1 - m) * into_the_last]
    assert max(lengths) <= 2 * m


def test_a_long_list_of_failures_is_cut_but_counted():
    m = 1200
    verdict = check(Certificate(Density(range(1, m + 1)), heights=[f"1/{m}"] * m, multipliers=[-1] * m))
    (signs, _) = (c for c in verdict.checks if c.condition == "multiplier-sign")
    assert (len(signs.failures), signs.failed) == (1000, m - 1)
    assert "multiplier-sign: and at least 1,195 more" in verdict.lines()


@pytest.mark.parametrize(("shape", "seed"), list(product(SHAPES[:2], range(4))))
@pytest.mark.slow
def test_8_and_9_are_the_derivatives_of_the_lagrangian(shape, seed):
    problem, random = random_problem(shape, seed, rows=4), Random(seed)
    at = {v: random.randint(-5, 5) for v in problem.variables}
    flow = {pair: random.randint(0, 5) for pair in problem.constraints}
    lagrangian = problem.objective + sum(lam * problem.constraints[pair].lhs for pair, lam in flow.items())
    theta, zeta = problem.variables[: problem.m], np.reshape(problem.variables[problem.m :], (-1, problem.d))
    parts = {"heights": [at[v] for v in theta], "slopes": [[at[v] for v in z] for z in zeta]}
    checks = check(Certificate(problem, **parts, multipliers=flow)).checks
    values = [v for c in checks if c.condition.endswith("stationarity") for v in c.requirement.values]
    unknowns = [*theta, *(z[k] for k in range(problem.d) for z in zeta)]
    assert fractions(values) == fractions(sympy.diff(lagrangian, v).subs(at) for v in unknowns)


def z3_finds_better(problem_tree, heights):
    """Whether the heights are infeasible, or some feasible point lies downhill of them."""
    points, forms = oracle.fit_constraints(problem_tree)
    unknowns = {name: z3.Real(str(name)) for form in forms.values() for name in form}
    theta = [unknowns.setdefault(("height", i + 1), z3.Real(f"h{i}")) for i in range(len(points))]
    solver = z3.Solver()
    solver.add([z3.Sum([z3.RealVal(c) * unknowns[name] for name, c in form.items()]) <= 0 for form in forms.values()])
    for name, z in unknowns.items():
        for key, s in ("slope_min", 1), ("slope_max", -1):
            if name[0] == "slope" and "inf" not in (bound := problem_tree.get(key, ["inf"] * 3)[name[2]]):
                solver.add(s * (z - z3.RealVal(Fraction(bound))) >= 0)
    rows = zip(map(points.index, oracle.rows_of(problem_tree["x"])), oracle.exact(problem_tree["y"]))
    weights = oracle.exact(problem_tree.get("weights", [1] * 99))
    slope = z3.Sum(
        [z3.RealVal(w * (heights[i] - y)) * (theta[i] - z3.RealVal(heights[i])) for (i, y), w in zip(rows, weights)]
    )
    feasible = solver.check([a == z3.RealVal(b) for a, b in zip(theta, heights)]) == z3.sat
    return not feasible or solver.check(slope < 0) == z3.sat


@pytest.mark.parametrize(("shape", "seed"), list(product(SHAPES[:4], range(4))))
@pytest.mark.slow
def test_z3_agrees_on_small_optima(shape, seed):
    tree = optimal_tree(shape, seed)
    assert not z3_finds_better(tree["problem"], oracle.exact(tree["solution"]["heights"]))
    wrong = changed(tree, ("solution", "heights", 0), lambda v: v + Fraction(1, 10**9))
    assert z3_finds_better(tree["problem"], oracle.exact(wrong["solution"]["heights"]))
    assert check(from_tree(wrong)).status == "rejected"


@pytest.mark.parametrize(
    ("changes", "failures"),
    [
        ({"chord_multipliers": {2: "12/19"}}, set()),
        ({"chord_multipliers": {2: 1}}, {"height-stationarity"}),
        ({"chord_multipliers": {2: "12/19"}, "multipliers": {}}, {"height-stationarity"}),
        ({"chord_multipliers": {2: "12/19"}, "multipliers": {}, "slopes": None}, {"height-stationarity"}),
        ({"chord_multipliers": {2: "12/19"}, "multipliers": None, "slopes": [5, "-4/19", "-4/19"]}, {"feasibility"}),
        ({"loss": "36/19"}, set()),
        ({"loss": "72/19"}, {"loss"}),
        ({"loss": 0}, {"loss"}),
    ],
)
def test_everything_written_is_checked(changes, failures):
    verdict = check(unequal(**changes))
    assert (broken(verdict), verdict.proved) == (failures, not failures)


@pytest.mark.parametrize(
    ("shape", "y", "heights", "mu", "failures"),
    [
        ("convex", [0, -1, 0], ["-1/3"] * 3, "-1/3", [("multiplier-sign", "3", "-1/3")]),
        ("concave", [0, -1, 0], ["-1/3"] * 3, "1/3", []),
        ("convex", [0, 2, 0], [1, 0, 1], 1, [("complementarity", "3", "-2")]),
        ("concave", [0, -1, 0], [0, -1, 0], 0, [("feasibility", "3", "2")]),
    ],
)
def test_chord_conditions_on_unsorted_points(shape, y, heights, mu, failures):
    problem = Regression([2, 0, 1], [y[2], y[0], y[1]], shape=shape)
    assert found(Certificate(problem, heights=[heights[k] for k in (2, 0, 1)], chord_multipliers={3: mu})) == failures


@pytest.mark.parametrize("shape", SHAPES)
def test_a_part_left_out_is_never_proved(shape):
    tree = optimal_tree(shape, 1)
    for part in set(tree["solution"]) - {"loss"}:
        verdict = check(from_tree(tree | {"solution": {k: v for k, v in tree["solution"].items() if k != part}}))
        assert (verdict.status, bool(verdict), "complete" in verdict.passed) == ("undecided", False, False)
        assert part in str(verdict)
    with pytest.raises(TypeError, match="only the kernel"):
        Verdict(())


def test_the_parts_present_are_still_checked():
    assert broken(unequal(slopes=None, multipliers={"2->1": 1})) == {"height-stationarity", "slope-stationarity"}
    assert broken(unequal(multipliers=None, slopes=[0, 0, 0])) == {"feasibility"}
    assert broken(Certificate(Isotonic([0, 1], [1, 0]), heights=[1, 0])) == {"feasibility"}
    assert check(unequal(heights=None, chord_multipliers={2: 1})).status == "undecided"
    assert broken(Certificate(Density([1, 2]), heights=[1, 1])) == {"total-mass"}


def test_only_a_proved_certificate_is_handed_on():
    right, wrong = unequal(), unequal(loss=1)
    assert require_proved(right) is require_proved(right) is right
    check(wrong)
    with pytest.raises(NotProvedError, match="loss"):
        require_proved(wrong)
    with pytest.raises(UndecidedError, match="slopes"):
        require_proved(unequal(slopes=None))
    with pytest.raises(InputError, match="expected a certificate"):
        check(right.problem)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"heights": [1]}, "1 heights for 3 points$"),
        ({"slopes": [0, 0]}, "2 slopes for 3 points"),
        ({"slopes": [[0, 0]] * 3}, "each of these needs 1 coordinate"),
        ({"multipliers": {"1->0": 1}}, "1->0: points are numbered from 1 to 3"),
        ({"multipliers": {"0->1": 1}}, "0->1: points are numbered from 1"),
        ({"multipliers": {"4->1": 1}}, "4->1: points are numbered from 1"),
        ({"multipliers": {(1, 4): 1}}, "1->4: points are numbered from 1"),
        ({"multipliers": {"2->2": 1}}, "two different points"),
        ({"multipliers": {"2->1": 1, "1->2": 1, "2 → 1": 1}}, "2->1: this pair is repeated"),
        ({"multipliers": {"2-1": 1}}, "not a pair"),
        ({"multipliers": {(1, 2, 3): 1}}, "not a pair"),
        ({"multipliers": {(1.5, 2): 1}}, "not a pair"),
        ({"multipliers": {"2->1": "x"}}, "multipliers.2->1: cannot read"),
        ({"multipliers": [1, 2]}, "expected keys with values"),
        ({"chord_multipliers": {1: 1}}, "point 1 is an end"),
        ({"chord_multipliers": {3: 1}}, "point 3 is an end"),
        ({"chord_multipliers": {0: 1}}, "numbered from 1"),
        ({"chord_multipliers": {4: 1}}, "numbered from 1"),
        ({"chord_multipliers": {2: 1, "02": 1}}, "repeated"),
        ({"height": [1]}, "did you mean 'heights'"),
    ],
)
def test_unusable_solutions(changes, message):
    with pytest.raises(InputError, match=message):
        unequal(**changes)


def test_parts_that_the_problem_has_no_place_for():
    for problem in Regression(**UNEQUAL, slope_max=[5]), Regression([[0, 0], [1, 0], [2, 0]], [0, 0, 0]):
        with pytest.raises(InputError, match="the chord form needs"):
            Certificate(problem, heights=[0, 0, 0], chord_multipliers={})
    for x in [1, 0], [[0, 1], [1, 0]]:
        with pytest.raises(InputError, match="no such constraint"):
            Certificate(Isotonic(x, [1, 0]), heights=["1/2", "1/2"], multipliers={"1->2": "1/2"})
    one, ends = Column([1]), (np.array([0]), np.array([1]))
    for solution in [
        Solution.of(values=one),
        Solution.of(multipliers=one),
        Solution.of(multipliers=Part.keyed(ends, Column([1, 1]))),
        Solution.of(multipliers=Part.keyed((ends[0], np.array([1, 2])), one)),
        Solution.of(heights=Column([1, 1, 1]), outcome="infeasible"),
    ]:
        with pytest.raises(InputError):
            Certificate(Regression(**UNEQUAL), solution)


@pytest.mark.parametrize("none", ["+inf", ".inf", "oo", sympy.oo, float("inf")], ids=str)
def test_every_way_to_write_no_bound(none):
    assert not Regression([0, 1], [0, 1], slope_max=[none]).bounded


def test_pairs_of_large_numbers():
    y = [0] * 99 + [1, -1]
    assert check(Certificate(Isotonic(range(101), y), heights=[0] * 101, multipliers={(100, 101): 1})).proved
