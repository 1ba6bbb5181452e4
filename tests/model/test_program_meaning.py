"""A program holds the numbers that were meant, in any notation. Python's own arithmetic is the judge."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest
from scipy import sparse

from symcert import InputError, Program
from symcert.exact import limits
from symcert.kernel.comparisons import same_problem

NAMES = ["a", "b", "c"]
POINT = np.array([Fraction(3, 7), Fraction(-11, 13), Fraction(17, 5)])


def exact(values):
    return np.array([Fraction(int(value.p), int(value.q)) for value in values])


def objective_and_rows(program):
    """At POINT: the objective as it was given, and each row's g with whether it is an equality."""
    hessian, matrix = (np.array([exact(row) for row in m.dense()]) for m in (program.hessian, program.matrix))
    assert (hessian == hessian.T).all()
    f = POINT @ hessian @ POINT / 2 + exact(program.linear) @ POINT + exact([program.constant])[0]
    g = matrix @ POINT + exact(program.constants) if program.row_names else []
    return f * program.sign, dict(zip(program.row_names, zip(g, program.equalities, strict=True), strict=True))


def bounds_of(program):
    own = program.bounds
    sides = (np.where(own.has_low, exact(own.low), None), np.where(own.has_high, exact(own.high), None))
    return [list(pair) for pair in zip(*sides)]


def formula(random, degree, depth=3):
    """Text of at most that degree, and its value at POINT."""
    if not depth:
        k, number = random.randrange(3), random.randint(0, 3)
        return (NAMES[k], POINT[k]) if degree and random.random() < 0.8 else (str(number), Fraction(number))
    (one, x), (other, y) = (formula(random, degree, depth - 1) for _ in range(2))
    (left, p), (right, q) = (formula(random, d, depth - 1) for d in (degree // 2, degree - degree // 2))
    return random.choice(
        [
            (f"({one} + {other})", x + y),
            (f"({one} - {other})", x - y),
            (f"(-{one}/(a - a + 3))", -x / 3),
            (f"({left}*{right})", p * q),
            (f"({left}^2)", p * p),
            (f"({one}^1 + (a + 2)^0 + 2^3*abs(-1))", x + 9),
        ]
    )


@pytest.mark.parametrize("seed", range(12))
def test_formulas(seed):
    random, sense = Random(seed), ("minimize", "maximize")[seed % 2]
    (objective, f), (one, x), (other, y) = (formula(random, degree) for degree in (2, 1, 1))
    rows = {"p": f"{one} <= {other}", "q": f"{one} >= {other}", "r": f"{one} == {other}", "s": f"1 <= {one} <= 2"}
    rows |= {"t": f"inf >= {one} >= 2", "u": f"1 <= {one} >= {other}", "v": f"1 == {one} == 2", "w": "a >= -inf"}
    rows |= {"x": "1 <= a <= b <= 2", "y": "a <= 1 and b <= 2", "z": {"linear": {"c": 1}, "max": 0}}
    wanted = {"p": (x - y, False), "q": (y - x, False), "r": (x - y, True), "t": (2 - x, False), "w": (0, False)}
    wanted |= {"s.lower": (1 - x, False), "s.upper": (x - 2, False), "u.1": (1 - x, False), "u.2": (y - x, False)}
    wanted |= {"v.1": (1 - x, True), "v.2": (x - 2, True)}
    a, b, c = POINT
    inequalities = {"x.1": 1 - a, "x.2": a - b, "x.3": b - 2, "y.1": a - 1, "y.2": b - 2, "z": c}
    wanted |= {name: (g, False) for name, g in inequalities.items()}
    program = Program(NAMES, **{sense: objective}, constraints=rows)
    assert program.sense == sense
    assert objective_and_rows(program) == objective_and_rows(program.replace()) == (f, wanted)


@pytest.mark.parametrize(("sense", "bend"), [("minimize", 9), ("maximize", -9)])
def test_coefficients(sense, bend):
    a, b, c = POINT
    quadratic = {"a": {"a": bend, "c": 5}, "c": {"a": 7, "c": bend}}
    objective = {"quadratic": quadratic, "linear": {"b": "1/2", "c": 1}, "constant": 11}
    sides = {"r": {"min": 1, "max": 2}, "e": {"equals": 3}, "l": {"min": 4, "max": "inf"}, "f": {"max": None}}
    sides |= {"u": {"min": "-inf", "max": 5}, "same": {"min": 6, "max": 6}}
    rows = {name: {"linear": {"c": 2, "a": -3}, **own} for name, own in sides.items()}
    bounds = {"c": [None, 4], "a": [1, 2], "b": [-3, "inf"]}
    program, x = Program(NAMES, **{sense: objective}, constraints=rows, bounds=bounds), 2 * c - 3 * a
    wanted = {"r.lower": (1 - x, False), "r.upper": (x - 2, False), "e": (x - 3, True), "l": (4 - x, False)}
    wanted |= {"f": (0, False), "u": (x - 5, False), "same": (x - 6, True)}
    for built in program, program.replace(), program.subs():
        assert objective_and_rows(built) == (bend * (a * a + c * c) + 12 * a * c + b / 2 + c + 11, wanted)
        assert list(built.row_names) == list(wanted)
        assert bounds_of(built) == [[1, 2], [-3, None], [None, 4]]


@pytest.mark.parametrize("stored", [np.array, sparse.coo_array, lambda rows: np.array(rows, float)])
def test_arrays(stored):
    P, G, A = [[2, 1, 0], [1, 4, -3], [0, -3, 9]], [[1, 2, 3], [0, -4, 5]], [[6, 0, 7]]
    program = Program.from_arrays(
        stored(P), [1, 2, 3], stored(G), [np.inf, 8], stored(A), [9], [0, -np.inf, 1], [2, 3, None]
    )
    rows = {"G1": (0, False), "G2": (G[1] @ POINT - 8, False), "A1": (A[0] @ POINT - 9, True)}
    assert objective_and_rows(program) == (POINT @ P @ POINT / 2 + POINT @ [1, 2, 3], rows)
    assert (program.sense, program.names) == ("minimize", ("v1", "v2", "v3"))
    assert bounds_of(program) == [[0, 2], [None, 3], [1, None]]
    assert program.bounds.low[1] == program.bounds.high[2] == 0


def test_only_bounds_that_cross_become_rows():
    bounds = {"a": ["t", "t"], "b": ["t", "t + 1/2"], "c": ["t", "t - 1/2"]}
    assert Program(NAMES, minimize="a", bounds=bounds, parameters=["t"]).row_names == ("c.upper_bound",)


def test_names_of_coefficients_are_kept_as_they_are():
    names = ["x²", "x^2", "a−b", "a-b"]
    assert Program(names, minimize={"linear": dict.fromkeys(names, 1)}).names == tuple(names)


@pytest.mark.parametrize(
    ("fields", "is_quadratic"),
    [
        ({"minimize": "a^2 + sqrt(2)*a"}, False),
        ({"minimize": "a^2 + sqrt(4)*a"}, True),
        ({"minimize": "a*b"}, True),
        ({"minimize": "a*b", "bounds": {"a": [0, None]}}, False),
        ({"minimize": "a^2 + 2a*b + b^2", "constraints": ["a <= 1"]}, True),
        ({"minimize": "a^2 + 3a*b + b^2", "constraints": ["a <= 1"]}, False),
    ],
)
def test_which_programs_are_taken_as_nonlinear(fields, is_quadratic):
    assert isinstance(Program(NAMES, **fields), Program) == is_quadratic


def test_expanding_has_limits(monkeypatch):
    names = [f"x{k}" for k in range(300)]
    total = " + ".join(names)
    with pytest.raises(InputError, match="degree two"):
        Program(names, minimize=f"({total})^2*({total})")
    monkeypatch.setattr(limits, "TERM_PRODUCTS", 1000)
    with pytest.raises(InputError, match="1,000 products"):
        Program(names, minimize=f"({total})^2")


@pytest.mark.parametrize("number", [0.5, 2.0**53, -(2.0**53), np.inf])
def test_a_float_that_may_have_been_rounded_is_refused(number):
    with pytest.raises(InputError, match="float"):
        Program.from_arrays(None, [number])


@pytest.mark.parametrize("objective", ["a*b*c", "a^-1", "a^(1/2)", "2^a", "1/a", "abs(a)", "a^t", "a^3"])
def test_other_formulas_are_not_taken_for_quadratic(objective):
    with pytest.raises(InputError, match="degree two"):
        Program(NAMES, minimize=objective, constraints=[{"linear": {"a": 1}, "min": 1}], parameters=["t"])


@pytest.mark.parametrize("name", ["a", "not a plain name"])
def test_programs_that_differ_in_one_number_are_not_the_same(name):
    def program(sense="minimize", square=1, product=2, cost=3, constant=4, entry=5, side=6, way="max", low=7, high=8):
        quadratic = {name: {name: square, "b": product}}
        objective = {"quadratic": quadratic, "linear": {name: cost}, "constant": constant}
        rows = [{"linear": {name: entry}, way: side}]
        return Program([name, "b"], **{sense: objective}, constraints=rows, bounds={name: [low, high]})

    changes = [{key: 0} for key in ("square", "product", "cost", "constant", "entry", "side", "low", "high")]
    changes += [{"sense": "maximize"}, {"way": "min"}, {"way": "equals"}, {"low": None}, {"high": None}]
    assert same_problem(program(), program()).holds
    assert not any(same_problem(program(), program(**change)).holds for change in changes)
