"""A slow, plain second checker for numeric certificates, given as the trees of text that files hold.

It writes out every constraint, all m(m − 1) pairs included, as a linear form in fractions, and tests the textbook
KKT conditions on those. It shares no code with symcert.
"""

from collections import Counter
from fractions import Fraction
from itertools import pairwise, permutations
from math import inf, log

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


def loss(problem, e):
    """ℓ(e), and its slopes to the left and to the right."""
    if "quantile" in problem:
        tau = exact(problem["quantile"])
        return max(tau * e, (tau - 1) * e), tau - (e <= 0), tau - (e < 0)
    if "huber" in problem:
        slope = max(-exact(problem["huber"]), min(e, exact(problem["huber"])))
        return slope * e - slope * slope / 2, slope, slope
    share = exact(problem.get("expectile", "1/2"))
    share = share if e > 0 else 1 - share
    return share * e * e, 2 * share * e, 2 * share * e


def _conjugate(problem, s):
    """The greatest value of s e − ℓ(e)."""
    if "quantile" in problem:
        return 0 if exact(problem["quantile"]) - 1 <= s <= exact(problem["quantile"]) else inf
    if "huber" in problem:
        return s * s / 2 if abs(s) <= exact(problem["huber"]) else inf
    share = exact(problem.get("expectile", "1/2"))
    return s * s / (4 * (share if s > 0 else 1 - share))


def _each(given, count):
    """Bounds, with floats for the infinite ones."""
    listed = given if isinstance(given, list) else [given] * count
    return [float(one) if "inf" in str(one) else exact(one) for one in listed]


class Fit:
    """A certificate of a fit under any model, written out: `at` has the variables, and `box` their bounds."""

    def __init__(self, problem, solution):
        self.problem, self.solution = problem, solution
        points, self.forms = fit_constraints(problem)
        self.at = {("height", i): height for i, height in enumerate(exact(solution["heights"]), 1)}
        for i, row in enumerate(rows_of(solution.get("slopes", [])), 1):
            self.at |= {("slope", i, k): z for k, z in enumerate(row)}
        self.at |= {("delta", k): delta for k, delta in enumerate(exact(solution.get("coefficients", [])))}
        self.multipliers = {pair: exact(lam) for pair, lam in solution["multipliers"].items()}
        self.equalities = range(1, len(points) + 1) if problem.get("returns") == "constant" else ()
        for i in self.equalities:
            self.forms[i] = {("height", i): 1} | {("slope", i, k): -c for k, c in enumerate(points[i - 1])}
            self.multipliers[i] = exact(solution["returns_multipliers"][i - 1])
        count, self.ridge = len(problem["y"]), exact(problem.get("ridge", 0))
        heights = [("height", points.index(x) + 1) for x in rows_of(problem["x"])]
        covariates = rows_of(problem.get("covariates", [[]] * count))
        self.weights = exact(problem.get("weights", [1] * count))
        self.residuals = [
            {None: y, height: -1} | {("delta", k): -c for k, c in enumerate(z)}
            for y, height, z in zip(exact(problem["y"]), heights, covariates)
        ]
        self.box = dict.fromkeys(self.at, (-inf, inf))
        least, most = _each(problem.get("height_min", "-inf"), count), _each(problem.get("height_max", "inf"), count)
        for name, low, high in zip(heights, least, most):
            self.box[name] = max(low, self.box[name][0]), min(high, self.box[name][1])
        d = len(points[0])
        limits = list(zip(_each(problem.get("slope_min", "-inf"), d), _each(problem.get("slope_max", "inf"), d)))
        self.box |= {name: limits[name[2]] for name in self.at if name[0] == "slope"}

    def objective(self):
        rows = sum(w * loss(self.problem, value(e, self.at))[0] for w, e in zip(self.weights, self.residuals))
        return rows + sum(self.ridge * v * v / 2 for name, v in self.at.items() if name[0] == "slope")

    def failing(self):
        ridge = {name: self.ridge * v for name, v in self.at.items() if name[0] == "slope"}
        failed, pull = kkt(self.at, ridge, self.forms, self.multipliers, self.equalities)
        least, most = Counter(pull), Counter(pull)
        for r, (w, e) in enumerate(zip(self.weights, self.residuals)):
            slopes = [w * slope for slope in loss(self.problem, value(e, self.at))[1:]]
            if "subgradients" in self.solution:
                u = exact(self.solution["subgradients"][r])
                failed |= set() if slopes[0] <= u <= slopes[1] else {"subgradient"}
                slopes = [u]
            for name, c in e.items():
                least[name] += min(c * slope for slope in slopes)
                most[name] += max(c * slope for slope in slopes)
        for name, v in self.at.items():
            low, high = self.box[name]
            failed |= set() if low <= v <= high else {"feasibility"}
            if (least[name] > 0 and v != low) or (most[name] < 0 and v != high):
                failed.add(f"{name[0].replace('delta', 'coefficient')}-stationarity")
        return failed | ({"loss"} if exact(self.solution.get("loss", self.objective())) != self.objective() else set())

    def dual_value(self):
        """The least value of the Lagrangian within the bounds: with the stated subgradients, or else for squares."""
        linear, curvature = Counter(), Counter({name: self.ridge for name in self.at if name[0] == "slope"})
        for key, lam in self.multipliers.items():
            linear.update({name: lam * c for name, c in self.forms[key].items()})
        for r, (w, e) in enumerate(zip(self.weights, self.residuals)):
            if "subgradients" in self.solution:
                u = exact(self.solution["subgradients"][r])
                linear.update({name: u * c for name, c in e.items()})
                linear[None] -= w * _conjugate(self.problem, u / w)
            else:
                (_, y), (height, _) = e.items()
                linear.update({None: w * y * y / 2, height: -w * y})
                curvature[height] += w
        return linear[None] + sum(_least(curvature[name], linear[name], *box) for name, box in self.box.items())


def _least(a, b, low, high):
    """Of a v²/2 + b v, for low <= v <= high."""
    if a:
        v = max(low, min(-b / a, high))
        return a * v * v / 2 + b * v
    return min(b * low, b * high) if b else 0


def _mirrored(problem, solution):
    """An increasing density as a decreasing one."""
    if problem.get("shape") != "increasing":
        return problem, solution
    problem = problem | {"x": [-x for x in exact(problem["x"])], "origin": -exact(problem["end"])}
    return problem, {key: solution[key][::-1] for key in ("heights", "multipliers")}


def _steps(problem):
    """The masses and the gaps of a decreasing density."""
    sample = Counter()
    for x, count in zip(exact(problem["x"]), exact(problem.get("counts", [1] * len(problem["x"])))):
        sample[x] += count
    edges = [exact(problem.get("origin", 0)), *sorted(sample)]
    return [sample[x] / sample.total() for x in edges[1:]], [b - a for a, b in pairwise(edges)]


def _density(problem, solution):
    problem, solution = _mirrored(problem, solution)
    masses, gaps, q = (dict(enumerate(part, 1)) for part in (*_steps(problem), exact(solution["heights"])))
    m = len(q)
    forms = {k: {k: -1} | ({k + 1: 1} if k < m else {}) for k in q}
    gradient = {k: gaps[k] - masses[k] / q[k] for k in q if q[k]}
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
    problem, solution = tree["problem"], tree["solution"]
    check = {"density": _density, "program": _program}.get(problem["kind"])
    return check(problem, solution) if check else Fit(problem, solution).failing()


def least_gap(tree):
    """The smallest gap that the multipliers of a fit or a density show, which is infinite if they show none."""
    if failing(tree) & {"feasibility", "multiplier-sign", "total-mass"}:
        return inf
    if tree["problem"]["kind"] != "density":
        fit = Fit(tree["problem"], tree["solution"])
        return fit.objective() - fit.dual_value()
    problem, solution = _mirrored(tree["problem"], tree["solution"])
    (masses, gaps), eta = _steps(problem), [0, *exact(solution["multipliers"])]
    prices = [gap + before - own for gap, (before, own) in zip(gaps, pairwise(eta))]
    if min(prices) <= 0:
        return inf
    return sum(p * log(p / (c * q)) for p, c, q in zip(masses, prices, exact(solution["heights"])))
