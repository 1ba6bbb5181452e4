"""Users' own programs: optimal, infeasible, unbounded, not convex, and with parameters."""

from itertools import product
from random import Random

import oracle
import pytest
import sympy
from cases import broken, found, fractions, random_problem
from scipy.optimize import linprog

from symcert import Certificate, InputError, Program, check, solve
from symcert.files.saving import tree

u, v, w = sympy.symbols("u v w")


def test_hock_and_schittkowski_35():
    """The published optimum is (4/3, 7/9, 4/9), with value 1/9."""
    objective = 9 - 8 * u - 6 * v - 4 * w + 2 * u**2 + 2 * v**2 + w**2 + 2 * u * v + 2 * u * w
    best = solve(Program([u, v, w], minimize=objective, constraints=[u + v + 2 * w <= 3, u >= 0, v >= 0, w >= 0]))
    assert fractions([*best.values.values(), best.loss]) == fractions(["4/3", "7/9", "4/9", "1/9"])
    assert best.problem.objective == objective


def test_signs_under_maximize_and_equalities():
    problem = Program([u, v], maximize=u * v - u**2 - v**2, constraints={"total": sympy.Eq(u + v, 2)})
    assert solve(problem).multipliers == {"total": -1}
    assert check(Certificate(problem, values={u: 1, v: 1}, multipliers={"total": -1}, loss=-1)).proved
    assert found(Certificate(problem, values={u: 1, v: 1}, multipliers={"total": 1})) == [
        ("stationarity", "u", "2"),
        ("stationarity", "v", "2"),
    ]
    assert found(Certificate(problem, values={u: 0, v: 0}, multipliers={})) == [("feasibility", "total", "-2")]


@pytest.mark.parametrize("seed", range(60))
def test_convexity_is_decided_as_by_the_principal_minors(seed):
    random = Random(seed)
    root = sympy.Matrix(random.randint(1, 3), 3, lambda *_: random.randint(-1, 1))
    form = (root * sympy.Matrix([u, v, w])).applyfunc(lambda e: e**2)
    objective = sum(form) + random.choice([0, u * v, v * w, u * w, -(w**2), -(v**2) / 10**30])
    hessian = sympy.hessian(objective, [u, v, w])
    convex = all(hessian[k, k].det() >= 0 for k in ([0], [1], [2], [0, 1], [0, 2], [1, 2], [0, 1, 2]))
    origin = Certificate(Program([u, v, w], minimize=objective), values={u: 0, v: 0, w: 0}, multipliers={})
    assert broken(origin) == (set() if convex else {"convexity"})
    assert check(origin).proved == convex


@pytest.mark.parametrize(
    ("objective", "assume", "convex"),
    [
        ("t*u^2 + v^2", "t >= 0", True),
        ("t*u^2 + v^2", "t >= -1e-30", False),
        ("u^2 + t*v^2", "t >= -1e-30", False),
        ("u^2 + 2*t*u*v + v^2", "t^2 <= 1", True),
        ("u^2 + 2*t*u*v + v^2", "t^2 <= 1.0001", False),
        ("(t*u + v)^2", "t > -5", True),
        ("t*u^2 + u*v + v^2/(4*t + 1)", "t == 0", False),
        ("t*u^2 + t*u*v + (2*t - 1)*v^2", "t*(t - 1) == 0", False),
        ("t*u^2 + t*u*v + (1 - t)*v^2", "t*(t - 1) == 0", False),
        ("t*u^2 - u*v + v^2", "t*(t - 1) == 0", False),
        ("t*u^2 + t*u*v + v^2", "t*(t - 1) == 0", True),
    ],
)
def test_convexity_with_a_pivot_that_can_vanish(objective, assume, convex):
    problem = Program([u, v], minimize=objective, parameters=["t"], assume=[assume])
    verdict = check(Certificate(problem, values={u: 0, v: 0}, multipliers={}))
    assert (verdict.proved, broken(verdict)) == (convex, set() if convex else {"convexity"})


def test_a_solution_is_not_handed_to_other_variables():
    best = solve(Program([u, v], minimize=u**2 + v**2, constraints=[u >= 1]))
    with pytest.raises(InputError, match="same variables"):
        best.replace(problem=best.problem.replace(variables=[v, u]))


def test_a_program_that_is_not_convex_is_not_solved():
    with pytest.raises(InputError, match="convexity"):
        solve(Program.from_arrays([[-2]], [0], lb=-1, ub=1))


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.slow
def test_outcomes_agree_with_highs(seed):
    random = Random(seed)
    cost, *rows = ([random.randint(-2, 2) for _ in range(3)] for _ in range(7))
    sides = [random.randint(-2, 3) for _ in rows]
    objective, *forms = (" + ".join(f"{c}*{n}" for c, n in zip(row, "uvw")) for row in (cost, *rows))
    constraints = [f"{form} {'<=' if k else '=='} {side}" for k, (form, side) in enumerate(zip(forms, sides))]
    best = solve(Program([u, v, w], minimize=objective, constraints=constraints))
    expected = linprog(cost, rows[1:], sides[1:], rows[:1], sides[:1], (None, None), options={"presolve": False})
    assert best.outcome == {0: "optimal", 2: "infeasible", 3: "unbounded"}[expected.status]
    assert best.loss is None if expected.status else float(best.loss) == pytest.approx(expected.fun)


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.slow
def test_semidefinite_programs(seed):
    best = solve(random_problem("program", seed))
    if best.outcome == "optimal":
        assert not oracle.failing(tree(best))
    else:
        assert check(best).proved


@pytest.mark.parametrize(
    ("multipliers", "failures"),
    [
        ({"low": 1, "high": 1}, set()),
        ({"low": 1, "fixed": 1}, set()),
        ({"high": 1, "fixed": -1}, {"contradiction"}),
        ({}, {"contradiction"}),
        ({"low": 2, "high": 1}, {"stationarity"}),
        ({"low": 1, "high": -1, "fixed": 2}, {"multiplier-sign"}),
    ],
)
def test_witnesses_of_infeasibility(multipliers, failures):
    problem = Program([u], minimize=u**2, constraints={"low": "u >= 2", "high": "u <= 1", "fixed": "u == 0"})
    verdict = check(Certificate(problem, outcome="infeasible", multipliers=multipliers))
    assert (broken(verdict), verdict.proved) == (failures, not failures)


@pytest.mark.parametrize(
    ("objective", "values", "ray", "failures"),
    [
        ("u^2 - v", [0, 0, 0], [0, 1, 0], set()),
        ("u^2 - v", [3, 0, 0], [0, 1, 0], set()),
        ("u^2 - v", [0, -1, 0], [0, 1, 0], {"feasibility"}),
        ("u^2 - v", [0, 0, 0], [0, 0, 0], {"ray"}),
        ("u^2 - v", [0, 0, 0], ["1/10", 1, 0], {"ray"}),
        ("u^2 - v", [9, 0, 0], [-1, 1, 0], {"ray"}),
        ("u^2 - v", [0, 0, 0], [0, 1, -1], {"ray"}),
        ("u^2 + v", [0, 0, 0], [0, -1, 0], {"ray"}),
        ("u^2 + v", [0, 0, 0], [0, 1, 0], {"ray"}),
    ],
)
def test_witnesses_of_unboundedness(objective, values, ray, failures):
    problem = Program([u, v, w], minimize=objective, constraints=["v >= 0", "w == 0"])
    parts = {"outcome": "unbounded", "values": dict(zip("uvw", values)), "ray": dict(zip("uvw", ray))}
    verdict = check(Certificate(problem, parts))
    assert (broken(verdict), verdict.proved) == (failures, not failures)


@pytest.mark.parametrize(
    "parts",
    [{"outcome": "infeasible"}, {"outcome": "unbounded", "values": {u: 0}}, {"outcome": "unbounded", "ray": {u: -1}}],
)
def test_an_outcome_without_its_witness_is_undecided(parts):
    assert check(Certificate(Program([u], minimize=u), parts)).status == "undecided"


def test_a_family_of_programs_changes_its_outcome():
    family = solve(Program([u], minimize="u^2", constraints=["(t^2 - 2)*u >= 1"], parameters=["t"]))
    assert sorted(case.outcome for case in family.cases) == ["infeasible", "optimal"]
    assert family.subs(t=2).values == {"u": sympy.Rational(1, 2)}
    family = solve(Program([u], minimize="a*u", constraints=["u >= 0", "b*u <= -1"], parameters=["a", "b"]))
    for a, b in product([-1, 0, 2], repeat=2):
        assert family.subs(a=a, b=b).outcome == ("infeasible" if b >= 0 else "unbounded" if a < 0 else "optimal")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"minimize": None}, "exactly one"),
        ({"maximize": "u"}, "exactly one"),
        ({"minimize": {"linear": {"u": 1}}, "constraints": {"c": "u*v <= 1"}}, "constraints.c: it must be linear"),
        ({"constraints": ["u < 1"]}, "<=, >= or =="),
        ({"constraints": [u + v == 2]}, "sympy.Eq"),
        ({"constraints": {1: "u <= 1", "1": "u >= 0"}}, "repeated"),
        ({"assume": ["u > 0"]}, "is a variable"),
        ({"variables": []}, "none"),
        ({"parameters": ["u"]}, "twice"),
        ({"variables": [sympy.Symbol("u", positive=True)]}, "plain symbol"),
    ],
)
def test_unusable_programs(fields, message):
    with pytest.raises(InputError, match=message):
        Program(**{"variables": [u, v], "minimize": "u"} | fields)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"values": {"u": 1}}, "'v' is missing"),
        ({"multipliers": {"lines": 1}}, "did you mean 'line'"),
        ({"ray": {"u": 1}}, "no place for ray"),
        ({"outcome": "infeasible", "loss": 0}, "no place for loss"),
        ({"outcome": "solved"}, "unknown outcome"),
    ],
)
def test_unusable_solutions(parts, message):
    with pytest.raises(InputError, match=message):
        Certificate(Program([u, v], minimize=u, constraints={"line": u >= 0}), parts)
