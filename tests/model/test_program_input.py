"""The ways into a program, and what is said of its answer."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
import sympy
from scipy import sparse

from symcert import InputError, Isotonic, Program, Regression, audit, check, load, save, solve
from symcert.explain.summaries import summary
from symcert.kernel.comparisons import same_problem

u, v = sympy.symbols("u v")


def chain(n):
    """Σ (x_k − k)² with x falling has every x_k at the mean."""
    x = [f"x{k}" for k in range(n)]
    objective = " + ".join(f"({name} - {k})^2" for k, name in enumerate(x))
    return Program(x, minimize=objective, constraints=[f"{a} >= {b}" for a, b in pairwise(x)])


def test_many_variables(tmp_path):
    best = solve(chain(301))
    assert set(best.values.values()) == {150}
    save(best, tmp_path / "c.json")
    assert check(load(tmp_path / "c.json"), best.problem).proved
    lines = list(summary(best))
    assert len(lines) < 15
    assert lines[4].split()[1] == str(2 * sum(range(151)))


def test_sides_that_are_two_infinite_or_trivial():
    constraints = ["-1 <= u <= 1", "3 >= v >= 2", "-inf <= u <= 5", u <= sympy.oo, 0 * u <= 1, (u >= -7) & (v <= 7)]
    best = solve(Program([u, v], minimize="u^2 - 4u + v", constraints=constraints))
    assert best.values == {"u": 1, "v": 2}
    rows = ["c1.lower", "c1.upper", "c2.lower", "c2.upper", "c3", "c4", "c5", "c6.1", "c6.2"]
    assert best.multipliers == dict.fromkeys(rows, 0) | {"c1.upper": 2, "c2.lower": 1}
    assert same_problem(best.problem.replace(), best.problem).holds
    assert solve(Program([u], minimize=u**2, constraints=[0 * u <= -1])).outcome == "infeasible"


def test_one_program_in_every_notation():
    names, P, G = ["v1", "v2"], np.array([[2, 1], [1, 4]]), np.array([[1, 0.5]])
    rows = {"G1": "v1 + v2/2 <= 3", "A1": "v1 - v2 == 1"}
    typed = Program(names, minimize="(v1 + 1)^3 - v1^3 - 2v1^2 - 1 + v1*v2 + 2v2^2", constraints=rows)
    mapped = Program(
        names,
        minimize={"quadratic": {"v1": {"v1": 1, "v2": 1}, "v2": {"v2": 2}}, "linear": {"v1": 3}},
        constraints={
            "G1": {"linear": {"v1": -1, "v2": "-0.5"}, "min": -3},
            "A1": {"linear": {"v1": 1, "v2": -1}, "equals": 1},
        },
    )
    dense = Program.from_arrays(P.astype(float), [3, 0], [1, "1/2"], [3], [[1, -1]], 1, ub=np.inf)
    thin = Program.from_arrays(sparse.csc_array(P), [3, 0], sparse.csr_matrix(G), [3], [[1, -1]], [1], decimals=True)
    assert all(same_problem(typed, other).holds for other in (mapped, dense, thin))
    assert not same_problem(typed, typed.replace(bounds={"v1": [0, None]})).holds


@pytest.mark.parametrize("objective", ["u^2", "u^4", "-u^2"])
def test_constraints_from_a_generator_are_kept(objective):
    problem = Program(iter(["u"]), minimize=objective, constraints=(row for row in ["u >= 1", "u <= 2"]))
    assert list(problem.constraints) == ["c1", "c2"]


def test_bounds_with_a_parameter():
    family = solve(Program([u], minimize="(u - 1)^2", bounds={u: [0, "t"]}, parameters=["t"], assume=["t >= 0"]))
    assert [family.subs(t=t).values["u"] for t in ("1/2", 3)] == [Fraction(1, 2), 1]
    assert check(family.subs(t="1/2")).proved


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"constraints": ["u >= inf"]}, "c1.*infinite side"),
        ({"constraints": {"c": "0 <= u <= 1", "c.lower": "v >= 0"}}, "c.lower: .*repeated"),
        ({"constraints": [{"linear": {"w": 1}, "max": 1}]}, "c1.linear.w: unknown variable"),
        ({"constraints": [{"linear": {"u": "v"}, "max": 1}]}, "c1.linear.u: .*free of the variables"),
        ({"constraints": [{"linear": {"u": 1}}]}, "equals"),
        ({"constraints": [{"linear": {"u": 1}, "equals": None}]}, "equals"),
        ({"bounds": {"v": ["t", 1]}, "parameters": ["t"]}, "bounds.v: .*exceed"),
        ({"bounds": {"v": ["t", "-t"]}, "parameters": ["t"], "assume": ["t >= 0"]}, "bounds.v: .*exceed"),
        ({"bounds": [[0, 1], [0, 1]]}, "bounds: expected variables"),
        ({"bounds": {u: [0, 1], "u": [0, 2]}}, "bounds: .*twice"),
        ({"constraints": ["inf <= inf"]}, "infinite side"),
        ({"constraints": ["inf >= inf"]}, "infinite side"),
        ({"constraints": [{"linear": {"u": 1}, "min": 0, "maximum": 1}]}, "unknown key 'maximum'"),
        ({"minimize": {"linear": {"u": 1}, "quadratics": {}}}, "unknown key 'quadratics'"),
        ({"minimize": "u + w"}, "unknown name 'w'"),
        ({"minimize": 0.5}, "float"),
        ({"minimize": sympy.Symbol("u", positive=True)}, "two different sympy symbols"),
        ({"variables": ["u", ""]}, "expected a name"),
        ({"bounds": {"u": [0, 0.5]}}, "bounds.u: .*float"),
        ({"bounds": {"u": 0}}, "bounds.u: expected a lower"),
        ({"variables": ["u", "e1"], "minimize": "2e1 + u"}, "ambiguous"),
        ({"minimize": "(u + v + 1)^9999"}, "degree"),
        ({"variables": [f"x{k}" for k in range(300)], "minimize": "x1^3"}, "degree two"),
    ],
)
def test_unusable_programs(fields, message):
    with pytest.raises(InputError, match=message):
        Program(**{"variables": [u, v], "minimize": "u"} | fields)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"P": [[1, 1], [0, 1]]}, r"P\[1\]\[2\]: P must be symmetric"),
        ({"P": np.eye(2) / 2}, r"P\[1\]\[1\]: .*decimals=True"),
        ({"G": sparse.coo_array([[0, np.nan]]), "h": [1]}, r"G\[1\]\[2\]: .*missing"),
        ({"G": [[1, 2, 3]], "h": [1]}, "G: its shape is 1 × 3, but must be 1 × 2"),
        ({"A": [[1, 2]]}, "both of A and b"),
        ({"A": [[1, 2]], "b": [None]}, r"b\[1\]"),
        ({"G": [[1, 2]], "h": []}, "G: its shape is 1 × 2, but must be 0 × 2"),
        ({"q": []}, "q: "),
        ({"lb": [0, 0, 0]}, "lb: it has 3 bounds"),
        ({"ub": [1, -np.inf]}, r"ub\[2\]: nothing can meet"),
    ],
)
def test_unusable_arrays(arrays, message):
    with pytest.raises(InputError, match=message):
        Program.from_arrays(**{"P": None, "q": [1, 1]} | arrays)


@pytest.mark.parametrize("method", ["symbolic", "fast"])
def test_crossed_bounds_are_infeasible(method, tmp_path):
    problem = Program([u, v], minimize="u^2 + v", constraints=["u + v <= 9"], bounds={u: [0, 5], v: [2, 1]})
    best = solve(problem, method)
    assert (best.outcome, best.multipliers) == ("infeasible", {"c1": 0, "v.upper_bound": 1})
    assert list(summary(best))[-1] == "the conflict also uses 1 bound: v >= 2"
    save(best, tmp_path / "c.yaml")
    assert check(load(tmp_path / "c.yaml"), problem).proved
    assert solve(problem.replace(bounds={v: [2, 3]}), method).values == {"u": 0, "v": 2}
    assert solve(Program.from_arrays(None, [1, 1], lb=[1, 0], ub=0), method).outcome == "infeasible"


def test_crossed_bounds_in_a_family_and_in_other_formulas():
    family = solve(Program([u, v], minimize="t*u", bounds={u: ["t + 1", "t"], v: ["t", "t + 1"]}, parameters=["t"]))
    assert check(member := family.subs(t=3)).proved
    assert (member.outcome, list(member.multipliers)) == ("infeasible", ["u.upper_bound"])
    assert solve(Program([u], minimize="u^4", bounds={u: [2, 1]})).outcome == "infeasible"


@pytest.mark.parametrize("objective", ["u", "u^4"])
def test_bounds_that_cross_for_every_allowed_value_are_infeasible(objective, tmp_path):
    problem = Program([u], minimize=objective, bounds={u: ["t", 1]}, parameters=["t"], assume=["t > 2"])
    save(family := solve(problem), tmp_path / "c.yaml")
    assert check(load(tmp_path / "c.yaml"), problem).proved
    assert check(member := family.subs(t=3)).proved
    assert (family.outcome, member.outcome) == ("infeasible", "infeasible")


def test_bounds_that_meet_for_one_value_and_cross_for_the_others_are_refused():
    with pytest.raises(InputError, match=r"bounds\.u: its lower bound must not exceed"):
        Program([u], minimize="u", bounds={u: ["t", 1]}, parameters=["t"], assume=["t >= 1"])


def test_frames_in_different_orders_are_refused():
    import pandas as pd

    risk, gain = pd.DataFrame([[2, 0], [0, 4]], ["a", "b"], ["a", "b"]), pd.Series([-2, -8], ["a", "b"])
    assert solve(Program.from_arrays(risk, gain, risk, -2 * gain)).values == {"v1": 1, "v2": 2}
    for key, arrays in {"P": [risk, gain[::-1]], "G": [None, gain, risk[["b", "a"]], [1, 1]]}.items():
        with pytest.raises(InputError, match=f"{key}: .* in another order"):
            Program.from_arrays(*arrays)
    with pytest.raises(InputError, match=r"h: .* in another order"):
        Program.from_arrays(None, [1, 1], risk, gain[::-1])
    with pytest.raises(InputError, match=r"b: .* in another order"):
        Program.from_arrays(None, [1, 1], A=risk, b=gain[::-1])


def test_a_conflict_names_its_bounds():
    best = solve(Program([u, v], minimize=u, constraints={"sum": "u + v >= 3"}, bounds={u: [0, 1], v: [0, 1]}))
    assert list(summary(best))[-1] == "the conflict also uses 2 bounds: u <= 1, v <= 1"


def test_the_audit_of_a_program():
    problem = Program([u, v], maximize="u + v", constraints={"line": "u + 2v == 2"}, bounds={v: [0, None]})
    short, low, off = (audit(problem, values) for values in ({"v": 0.25, u: 1.5}, [2.2, -0.1], [1, 0]))
    assert (short.feasible, short.gap, short.error) == (True, Fraction(1, 4), None)
    assert (low.violation, low.gap, low.breach) == (Fraction(1, 10), Fraction(-1, 10), "the lower bound of 'v'")
    assert (off.violation, off.breach) == (1, "constraint 'line'")
    assert "unbounded" in repr(audit(problem.replace(bounds=None), [2, 0]))


def test_the_audit_of_other_models():
    """The tent 0, 2, 0 is within 1 of the constant 1, and of no nearer convex fit."""
    x, y = [0, 1, 2], [0, 2, 0]
    median = audit(Regression(x, y, quantile="1/2"), y)
    assert (median.violation, median.loss, median.gap, median.error) == (1, 0, -1, None)
    ridge = audit(Regression(x, y, ridge=2), x)  # the slopes can only be 1, but for the first, which may be 0
    assert (ridge.feasible, ridge.loss) == (True, Fraction(5, 2) + 2)
    capped = audit(Isotonic(x, x, height_max=1), x)
    assert (capped.violation, capped.violation_row, capped.error) == (1, 3, 1)
