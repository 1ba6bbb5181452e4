"""Isotonic regression, against the min-max formula over upper and lower sets, SciPy and networkx."""

import random
from fractions import Fraction
from itertools import combinations

import networkx
import numpy as np
import pytest
from scipy.optimize import isotonic_regression, nnls

from symcert import Certificate, Isotonic, check, decimals
from symcert.solvers import isotonic
from symcert.solvers.isotonic import networks
from symcert.solvers.isotonic.networks import covers
from symcert.solvers.isotonic.transport import Order


def proved(problem):
    solution = isotonic.solve(problem)
    assert check(Certificate(problem, solution)).proved
    return solution.column("heights").values()


def order_graph(problem):
    every = np.arange(problem.m)
    return networkx.DiGraph(problem.pairs.has(every[:, None], every))


def by_min_max(problem):
    """θ_i is the greatest over upper sets, of the least over lower sets, of the mean of what they share."""
    graph, y, w = order_graph(problem), problem.points.y.values(), problem.points.weights.values()
    subsets = [set(chosen) for size in range(problem.m + 1) for chosen in combinations(graph, size)]
    uppers = [subset for subset in subsets if all(j in subset for i, j in graph.edges if i in subset)]

    def mean(points):
        return sum(w[i] * y[i] for i in points) / sum(w[i] for i in points)

    return [max(min(mean(u - v) for v in uppers if i not in v) for u in uppers if i in u) for i in graph]


def random_problem(rng, rows, d):
    x = [[rng.randint(0, 3) for _ in range(d)] for _ in range(rows)]
    y = [Fraction(rng.randint(-4, 4), rng.choice([1, 3])) for _ in x]
    weights = [rng.choice([1, 1, 2, Fraction(1, 10**30), 10**30]) for _ in x]
    return Isotonic(x, y, weights, directions=rng.choices(["increasing", "decreasing"], k=d))


@pytest.mark.parametrize("d", [1, 2, 3])
def test_small_problems_agree_with_the_min_max_formula(d):
    rng = random.Random(d)
    for _ in range(40):
        problem = random_problem(rng, rng.randint(1, 6), d)
        assert proved(problem) == by_min_max(problem)


@pytest.mark.parametrize("d", [2, 3, 5])
def test_covers_are_the_transitive_reduction(monkeypatch, d):
    monkeypatch.setattr(networks, "BLOCK", {2: 7, 3: 70, 5: 1024}[d])
    monkeypatch.setattr(networks, "_ARCS", 9)
    problem = random_problem(random.Random(d), 120, d)
    assert sorted(zip(*covers(problem.ranks))) == sorted(networkx.transitive_reduction(order_graph(problem)).edges)


@pytest.mark.parametrize(("d", "bits"), [(1, 40), (2, 5), (2, 200), (3, 40), (3, 200), (3, 2000)])
def test_transport_sends_as_much_as_networkx_and_finds_the_smallest_cut(d, bits):
    rng = random.Random(4)
    for _ in range(12):
        problem = random_problem(rng, 25, d)
        m, graph = problem.m, order_graph(problem)
        surplus = np.array([rng.choice([-1, 1]) * rng.getrandbits(rng.choice([3, bits])) for _ in range(m)], object)
        flow = Order(problem.ranks).transport(np.arange(m), surplus, np.zeros(m, np.intp))
        left, residual = surplus.copy(), graph.copy()
        for i, j, amount in zip(flow.sources, flow.sinks, flow.amounts.tolist()):
            assert amount > 0 and graph.has_edge(i, j)
            left[[i, j]] += np.array([-amount, amount], object)
            residual.add_edge(j, i)
        graph.add_weighted_edges_from((("from", k, max(s, 0)) for k, s in enumerate(surplus)), "capacity")
        graph.add_weighted_edges_from(((k, "to", max(-s, 0)) for k, s in enumerate(surplus)), "capacity")
        assert left[left > 0].sum() == surplus[surplus > 0].sum() - networkx.maximum_flow_value(graph, "from", "to")
        reachable = {j for i in np.flatnonzero(left > 0) for j in networkx.descendants(residual, i) | {i}}
        assert set(np.flatnonzero(flow.reached)) == reachable


def test_a_long_line_agrees_with_scipy():
    rng = np.random.default_rng(5)
    x, w = rng.permutation(3000), rng.uniform(0.1, 10, 3000)
    y = rng.standard_normal(3000) - x / 1000
    expected = isotonic_regression(y[np.argsort(x)], weights=w[np.argsort(x)], increasing=False).x[x]
    heights = proved(Isotonic(x, decimals(y), decimals(w), directions="decreasing"))
    assert np.array(heights, float) == pytest.approx(expected)


@pytest.mark.parametrize("d", [2, 4])
def test_seventeen_digits_agree_with_the_dual_in_floats(d):
    rng = np.random.default_rng(d)
    x = rng.uniform(size=(60, d))
    y = x.sum(axis=1) + rng.standard_normal(60)
    problem = Isotonic(decimals(x), decimals(y))
    incidence = -networkx.incidence_matrix(order_graph(problem), oriented=True).toarray()
    assert np.array(proved(problem), float) == pytest.approx(y - incidence @ nnls(incidence, y)[0], abs=1e-9)


def test_points_that_are_never_comparable_keep_their_responses():
    assert proved(Isotonic([[k, -k] for k in range(30)], range(30, 0, -1))) == list(range(30, 0, -1))


def test_very_long_weights_give_the_fit_of_their_ratios():
    rng = random.Random(6)
    for _ in range(10):
        problem = random_problem(rng, 25, 2)
        assert proved(Isotonic(**problem.fields() | {"weights": problem.weights * 10**400})) == proved(problem)


@pytest.mark.parametrize("short", [0, 1])
def test_a_flow_that_gathers_in_one_arc(short):
    """Twenty surpluses all pass from point 20 to point 21, which is more than one pass lets an arc carry."""
    each = 2**28 + 1
    surplus = np.array([each] * 20 + [0, 0] + [-each] * 19 + [short - each])
    i, j = np.array([*range(21), *[21] * 20]), np.array([*[20] * 20, *range(21, 42)])
    amounts, reached = networks.greatest_flow(surplus, i, j)
    assert amounts[20] == 20 * each - short
    assert reached.tolist() == [bool(short)] * 42
