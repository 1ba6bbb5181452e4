"""The theorems that transcripts cite assume what the kernel checks: no less, and no more.

Each test changes one number of a certificate at a time, and compares the conditions that the kernel finds to fail with
the hypotheses that the same numbers break. The competitor is the solution itself, so that the hypotheses about a
competitor are about the solution's own feasibility.
"""

from fractions import Fraction

import pytest
from flint import fmpq

from symcert import Certificate, Density, Isotonic, Program, Regression, check, solve
from symcert.exact.syntax import Name
from symcert.explain import theorems
from symcert.kernel.theorems.instances import Evaluation, Instance


def evaluation(name, sizes, **arrays):
    """One of our theorems at some arrays. `_` in a name is a prime."""
    values = {}

    def note(key, place, given):
        if isinstance(given, dict | list | tuple):
            for k, part in given.items() if isinstance(given, dict) else enumerate(given, 1):
                note(key, (*place, k), part)
        else:
            place = tuple(map(fmpq, place)) if key == "f" else place
            values[key, place] = fmpq(*Fraction(str(given)).as_integer_ratio())

    for key, given in arrays.items():
        note(key.replace("_", "'").replace("lam", "lambda"), (), given)
    return Evaluation(theorems.stated(name).scope, Instance(sizes, values))


def breached(name, sizes, **arrays):
    """The hypotheses that the arrays break."""
    found = evaluation(name, sizes, **arrays)
    return {line.name for line in theorems.stated(name).hypotheses if found.breach(line.statement)}


def nudged(numbers):
    """Copies of a nest of lists and dicts, in each of which one number is 1 more or 5 less."""
    if not isinstance(numbers, dict | list | tuple):
        yield from (numbers + 1, numbers - 5)
    elif isinstance(numbers, dict):
        yield from (numbers | {key: other} for key, part in numbers.items() for other in nudged(part))
    else:
        yield from (
            [*numbers[:k], other, *numbers[k + 1 :]] for k, part in enumerate(numbers) for other in nudged(part)
        )


def compare(problem, parts, broken, conditions, idle=(), **stated):
    """`broken(**parts)` names the hypotheses that fail, and `conditions` has the kernel's name for each hypothesis.

    The kernel also checks the `idle` conditions, which the theorem does not need.
    """
    assert check(Certificate(problem, **parts, **stated)).status in ("proved", "bounded")
    seen = set()
    for variant in parts, *nudged(parts):
        failed = {failure.condition for failure in check(Certificate(problem, **variant, **stated)).failures}
        seen |= (hypotheses := broken(**variant))
        assert {conditions[name] for name in hypotheses} == failed - set(idle), variant
    assert seen == set(conditions)


def parts_of(certificate, *names):
    return {name: getattr(certificate, name) for name in names}


def positive_part(number):
    return max(number, 0)


KKT = {"sign": "multiplier-sign", "tight": "complementarity", "feasible": "feasibility"}
FLOW = KKT | {"balance": "height-stationarity"}
X, Y, W = [[0, 0], [2, 0], [0, 2], [1, 1]], [1, 1, 0, 3], [1, 2, 1, 3]
POINTS, SIZES = range(4), {"points": 4, "coordinates": 2}


def arrays_of_fit(heights, multipliers, slopes=()):
    flow = [[multipliers.get((i + 1, j + 1), 0) for j in POINTS] for i in POINTS]
    return {"w": W, "y": Y, "x": X, "lam": flow, "theta": heights, "theta_": heights, "zeta": slopes, "zeta_": slopes}


def test_identity_10():
    def broken(**parts):
        return breached("identity-10", SIZES, **arrays_of_fit(**parts))

    fit = solve(Regression(X, Y, W))
    parts = parts_of(fit, "heights", "slopes", "multipliers")
    compare(fit.problem, parts, broken, FLOW | {"centred": "slope-stationarity"})


def test_identity_10_isotonic():
    order = [[int(all(s <= t for s, t in zip(a, b))) for b in X] for a in X]

    def broken(**parts):
        return breached("identity-10-isotonic", SIZES, e=order, **arrays_of_fit(**parts))

    fit = solve(Isotonic(X, Y, W))
    compare(fit.problem, parts_of(fit, "heights", "multipliers"), broken, FLOW)


@pytest.mark.parametrize(("shape", "sigma"), [("convex", 1), ("concave", -1)])
def test_identity_10_bounded(shape, sigma):
    def broken(**parts):
        arrays = arrays_of_fit(**parts) | {"sigma": sigma, "l": [0, 0], "u": ["1/2", "1/2"]}
        flow = arrays["lam"]
        rest = [[sigma * sum(flow[i][j] * (X[j][k] - X[i][k]) for j in POINTS) for k in (0, 1)] for i in POINTS]
        alpha, beta = ([[positive_part(way * r) for r in row] for row in rest] for way in (1, -1))
        return breached("identity-10-bounded", SIZES, alpha=alpha, beta=beta, **arrays)

    fit = solve(Regression(X, Y, W, shape=shape, slope_min=0, slope_max="1/2"))
    bounds = {"above": "feasibility", "below": "feasibility"}
    bounds |= {"at_lower": "slope-stationarity", "at_upper": "slope-stationarity"}
    compare(fit.problem, parts_of(fit, "heights", "slopes", "multipliers"), broken, FLOW | bounds)


@pytest.mark.parametrize("way", [1, -1])
def test_density_chain(way):
    """The increasing density is the mirror image of the decreasing one."""

    def broken(heights, multipliers):
        q, eta = heights[::way], dict(enumerate([0, *multipliers[::way]]))
        return breached("density-chain", {"m": 4}, Delta=[1, 2, 1, 4], p=["1/4"] * 4, q=q, q_=[*q, 0], eta=eta)

    fit = solve(Density([1, 3, 4, 8]) if way == 1 else Density([-1, -3, -4, -8], shape="increasing", end=0))
    conditions = {"sign": "multiplier-sign", "balance": "height-stationarity", "mass": "total-mass"}
    conditions |= dict.fromkeys(["heights", "positive", "falling"], "feasibility")
    compare(fit.problem, parts_of(fit, "heights", "multipliers"), broken, conditions, idle=["complementarity"])


def test_weak_duality_under_a_loss_with_kinks():
    """An isotonic median. Its atoms are |e|/2 at e = y − θ, and its one row is θ_1 − θ_2 ≤ 0."""
    y = [2, 0]

    def broken(heights, multipliers, subgradients):
        arrays = {"M": [[-1, 0], [0, -1]], "b": [-2, 0], "A": [[1, -1]], "c": [0], "lam": [multipliers[1, 2]]}
        arrays |= {"v": heights, "u": subgradients}
        found = set()
        for step in -9, 0, 9:  # the tangents are tried on both sides
            others = [height + step for height in heights]
            f = [{str(e): abs(e) / 2 for e in (y[a] - heights[a], y[a] - others[a])} for a in (0, 1)]
            found |= breached("weak-duality", {"atoms": 2, "variables": 2, "rows": 1}, f=f, v_=others, **arrays)
        return found

    half, one = Fraction(1, 2), Fraction(1)
    parts = {"heights": [one, one], "multipliers": {(1, 2): half}, "subgradients": [half, -half]}
    conditions = KKT | {"stationary": "height-stationarity", "subgradient": "subgradient"}
    compare(Isotonic([1, 2], y, quantile="1/2"), parts, broken, conditions)


def program(objective, rows):
    """In the variables s and t, under the rows g = A v + c <= 0; and the theorems' arrays for those."""
    formulas = [f"({a})*s + ({b})*t + ({c}) <= 0" for a, b, c in rows]
    arrays = {"A": [row[:2] for row in rows], "c": [row[2] for row in rows]}
    return Program(["s", "t"], minimize=objective, constraints=formulas), arrays


PLANE = {"variables": 2, "rows": 2, "constraints": 2, "atoms": 2}
NEAREST, ITS_ROWS = program("(s + 1)^2 + (t - 3)^2", [[1, 1, -1], [-1, 0, 0]])
CORNER = {"values": {"s": 0, "t": 1}, "multipliers": {"c1": 4, "c2": 6}}


def test_identity_10_program():
    def broken(values, multipliers):
        v, lam = list(values.values()), list(multipliers.values())
        arrays = {"H": [[2, 0], [0, 2]], "b": [2, -6], "A": ITS_ROWS["A"], "e": ITS_ROWS["c"]}
        return breached("identity-10-program", PLANE, v=v, v_=v, lam=lam, **arrays)

    compare(NEAREST, CORNER, broken, KKT | {"stationary": "stationarity"})


@pytest.mark.parametrize("parts", [CORNER, *nudged(CORNER)])
def test_gap_bound_has_the_gap_that_the_kernel_accepts(parts):
    """The atoms are the two squares. Their slopes u are those that balance, and e² has the conjugate u²/4."""
    (s, t), lam = parts["values"].values(), list(parts["multipliers"].values())
    e, u = [s + 1, t - 3], [lam[1] - lam[0], -lam[0]]
    h = [Fraction(slope**2, 4) for slope in u]
    arrays = {"M": [[1, 0], [0, 1]], "b": [-1, 3], "f": [{one: one**2} for one in e], "v": [s, t], "v_": [s, t]}
    found = evaluation("gap-bound", PLANE, u=u, h=h, lam=lam, **arrays, **ITS_ROWS)
    gap = found.evaluate(found.scope.unfolded(Name("gap")))
    if hypotheses := breached("gap-bound", PLANE, u=u, h=h, lam=lam, **arrays, **ITS_ROWS):
        failures = check(Certificate(NEAREST, **parts, gap=1000)).failures
        assert {failure.condition for failure in failures} == {KKT[name] for name in hypotheses}
    else:
        assert check(Certificate(NEAREST, **parts, gap=str(gap))).status == "bounded"
        assert gap == 0 or check(Certificate(NEAREST, **parts, gap=f"{gap} - 1/1000")).status == "rejected"


def test_infeasible():
    problem, rows = program("s", [[1, 1, -1], [-2, -2, 3]])

    def broken(multipliers):
        return breached("infeasible", PLANE, lam=list(multipliers.values()), v=[0, 0], G=3, **rows)

    conditions = {"sign": "multiplier-sign", "cancel": "stationarity", "positive": "contradiction"}
    compare(problem, {"multipliers": {"c1": 2, "c2": 1}}, broken, conditions, outcome="infeasible")


def test_unbounded():
    problem, rows = program("s^2 - t", [[1, -1, 0], [-1, 0, 0]])

    def broken(values, ray):
        v, d = list(values.values()), list(ray.values())
        return breached("unbounded", PLANE, H=[[2, 0], [0, 0]], b=[0, -1], t=1, v=v, d=d, **rows)

    conditions = {"start": "feasibility", "recedes": "ray", "descends": "ray", "bends": "ray"}
    compare(problem, {"values": {"s": 1, "t": 1}, "ray": {"s": 0, "t": 1}}, broken, conditions, outcome="unbounded")
