"""A slow, plain second checker for numeric certificates, given as the trees of text that files hold.

It writes out every constraint, all m(m − 1) pairs included, as a linear form in fractions, and tests the textbook
KKT conditions on those. It shares no code with symcert.
"""

from collections import Counter
from fractions import Fraction
from itertools import permutations

import sympy


def exact(tree):
    return tuple(map(exact, tree)) if isinstance(tree, list | tuple) else Fraction(tree)


def rows_of(tree):
    return [row if isinstance(row, tuple) else (row,) for row in exact(tree)]


def value(form, at):
    return sum(coefficient * at.get(name, 1) for name, coefficient in form.items())


def kkt(at, gradient, inequalities, multipliers, equalities=()):
    """The conditions that fail, and the Lagrangian's gradient. Forms map names to coefficients, and None to 1."""
    failed, gradient = set(), Counter(gradient)
    for name, form in inequalities.items():
        g, lam = value(form, at), multipliers.get(name, 0)
        if name in equalities:
            failed |= {"feasibility"} if g else set()
        else:
            tests = {"feasibility": g > 0, "multiplier-sign": lam < 0, "complementarity": lam * g != 0}
            failed |= {condition for condition, broken in tests.items() if broken}
        for unknown, coefficient in form.items():
            gradient[unknown] += lam * coefficient
    return failed, {name: slope for name, slope in gradient.items() if slope and name is not None}


def fit_constraints(problem):
    """The points, and the form of each pair's constraint."""
    points = list(dict.fromkeys(rows_of(problem["x"])))
    forms = {}
    for (i, a), (j, b) in permutations(enumerate(points, 1), 2):
        form = {("height", i): 1, ("height", j): -1}
        if problem["kind"] == "regression":
            form |= {("slope", i, k): q - p for k, (p, q) in enumerate(zip(a, b))}
            forms[f"{i}->{j}"] = {n: -c if problem.get("shape") == "concave" else c for n, c in form.items()}
        else:
            ways = problem.get("directions", ["increasing"] * len(a))
            if all(p <= q if way == "increasing" else p >= q for p, q, way in zip(a, b, ways)):
                forms[f"{i}->{j}"] = form
    return points, forms


def _fit(problem, solution):
    points, forms = fit_constraints(problem)
    at = {("height", i): height for i, height in enumerate(exact(solution["heights"]), 1)}
    at |= {
        ("slope", i, k): z for i, row in enumerate(rows_of(solution.get("slopes", [])), 1) for k, z in enumerate(row)
    }
    gradient, loss = Counter(), 0
    for x, y, w in zip(rows_of(problem["x"]), exact(problem["y"]), exact(problem.get("weights", [1] * 10**4))):
        name = "height", points.index(x) + 1
        gradient[name] += w * (at[name] - y)
        loss += w * (at[name] - y) ** 2 / 2
    failed, left = kkt(at, gradient, forms, {pair: exact(lam) for pair, lam in solution["multipliers"].items()})
    for name in at:
        if name[0] == "height":
            failed |= {"height-stationarity"} if name in left else set()
            continue
        low, high = (problem[key][name[2]] if key in problem else "inf" for key in ("slope_min", "slope_max"))
        low, high = (None if "inf" in str(bound) else exact(bound) for bound in (low, high))
        if (low is not None and at[name] < low) or (high is not None and at[name] > high):
            failed.add("feasibility")
        if name in left and at[name] != (low if left[name] > 0 else high):
            failed.add("slope-stationarity")
    return failed | ({"loss"} if exact(solution.get("loss", loss)) != loss else set())


def _density(problem, solution):
    sample = Counter()
    for x, count in zip(exact(problem["x"]), exact(problem.get("counts", [1] * 10**4))):
        sample[x] += count
    edges = [exact(problem.get("origin", 0)), *sorted(sample)]
    q, m = dict(enumerate(exact(solution["heights"]), 1)), len(sample)
    forms = {k: {k: -1} | ({k + 1: 1} if k < m else {}) for k in q}
    gaps = {k: edges[k] - edges[k - 1] for k in q}
    gradient = {k: gaps[k] - sample[edges[k]] / sample.total() / q[k] for k in q if q[k]}
    failed, left = kkt(q, gradient, forms, dict(enumerate(exact(solution["multipliers"]), 1)))
    tests = {
        "feasibility": q[m] <= 0,
        "total-mass": value(gaps, q) != 1,
        "height-stationarity": left or not all(q.values()),
    }
    return failed | {condition for condition, broken in tests.items() if broken}


def _program(problem, solution):
    """Only for the tests' own text, which sympy may safely read."""
    names = sympy.symbols(problem["variables"])
    at = {name: exact(solution["values"][str(name)]) for name in names}
    written = sympy.sympify(problem.get("minimize", problem.get("maximize")), rational=True)
    f, forms, equalities = written if "minimize" in problem else -written, {}, set()
    for name, text in problem["constraints"].items():
        operator = next(operator for operator in ("<=", ">=", "==") if operator in text)
        left, right = (sympy.sympify(side, rational=True) for side in text.split(operator))
        g = sympy.expand(right - left if operator == ">=" else left - right)
        forms[name] = {None if n == 1 else n: exact(str(c)) for n, c in g.as_coefficients_dict().items()}
        equalities |= {name} if operator == "==" else set()
    gradient = {name: exact(str(f.diff(name).subs(at))) for name in names}
    failed, left = kkt(at, gradient, forms, {n: exact(lam) for n, lam in solution["multipliers"].items()}, equalities)
    wrong_loss = "loss" in solution and exact(solution["loss"]) != exact(str(written.subs(at)))
    tests = {
        "stationarity": left,
        "convexity": not sympy.hessian(f, names).is_positive_semidefinite,
        "loss": wrong_loss,
    }
    return failed | {condition for condition, broken in tests.items() if broken}


def failing(tree):
    """The names of the conditions that a certificate breaks."""
    check = {"density": _density, "program": _program}.get(tree["problem"]["kind"], _fit)
    return check(tree["problem"], tree["solution"])
