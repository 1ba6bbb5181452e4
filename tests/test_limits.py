"""The limits that the manual states, each from just past it and, where that is cheap, from just inside."""

import gzip
import inspect
import json
import re
import sys
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import pytest
import sympy

from symcert import InputError, Isotonic, Regression
from symcert.errors import UndecidedError
from symcert.exact import satisfy
from symcert.exact.constants import sign_of
from symcert.exact.reading import Reader
from symcert.exact.region import Region

MB = 2**20
PROVED, UNUSABLE, UNDECIDED = 0, 2, 3


def named(letter, count):
    return [f"{letter}{k}" for k in range(count)]


def file(**keys):
    """JSON is YAML too."""
    return json.dumps({"symcert": 1, **keys})


def point(y, parameters=(), **beside):
    """The fit of one row, which is that row."""
    problem = {"kind": "regression", "x": [0], "y": [y], "parameters": list(parameters)}
    return file(problem=problem, solution={"heights": [y], "slopes": [0], "multipliers": {}}, **beside)


def line(rows, last_x=None, width=1, **beside):
    """The fit of rows that are all 0."""
    x = [[k] * width for k in range(rows - 1)] + [[last_x or rows] * width]
    problem = {"kind": "regression", "x": x, "y": [0] * rows}
    problem |= {"parameters": ["t"], "assume": ["t > 1000"]} if last_x else {}
    solution = {"heights": [0] * rows, "slopes": [[0] * width] * rows, "multipliers": {}}
    return file(problem=problem, solution=solution, **beside)


def flat_density(rows):
    solution = {"heights": [f"1/{rows}"] * rows, "multipliers": [0] * rows}
    return file(problem={"kind": "density", "x": list(range(1, rows + 1))}, solution=solution)


def program(variables, constraints=0, term="{}^2", **more):
    """It is least where every variable is 0."""
    names = named("v", variables)
    problem = {"kind": "program", "variables": names, "minimize": " + ".join(map(term.format, names)), **more}
    problem["constraints"] = [f"v0 <= {k + 1}" for k in range(constraints)]
    return file(problem=problem, solution={"values": dict.fromkeys(names, 0), "multipliers": {}})


def theorem(show, **more):
    return file(theorem={"indices": {"rows": list("ijklmno")}, "show": show, **more})


def linked(letters):
    """A sum in which each letter is linked to the next is equal to itself."""
    total = "*".join(f"a[{i},{j}]" for i, j in pairwise(letters))
    for letter in letters:
        total = f"sum({letter}, {total})"
    return theorem({"same": f"2*{total} == {total} + {total}"})


def witness(steps):
    step = {"rule": "combination", "terms": [{"weight": -1, "facts": ["x^2 < 0"]}, {"weight": 1, "square": "x"}]}
    return file(inequality="x^2 >= 0", witness={k + 1: step for k in range(steps)})


def nested(levels):
    """A file of so many mappings and lists, one inside the other."""
    return point(0, notes="here").replace('"here"', "[" * (levels - 1) + "1" + "]" * (levels - 1))


def mps(*numbers):
    columns = "".join(f" v{k} cost {number}\n" for k, number in enumerate(numbers))
    return f"ROWS\n N cost\nCOLUMNS\n{columns}ENDATA\n"


def terms(count):
    """A product with 20,000 terms, and the rest beside it."""
    lengths = {"a": 20, "b": 10, "c": 10, "d": 10}
    sums = ("(" + " + ".join(f"{name}^{k}" for k in range(length)) + ")" for name, length in lengths.items())
    return point("*".join(sums) + "".join(f" + a^{20 + k}" for k in range(count - 20_000)), lengths)


def definitions(count):
    """Each stands for the one before it."""
    chain = {"d1": 1} | {f"d{k + 1}": f"d{k}" for k in range(1, count)}
    return theorem({"last": f"d{count} > 0"}, define=chain)


def hypotheses(count):
    return theorem({"step": "1 > 0"}, assume=dict.fromkeys(named("h", count), "t > 0"))


def table(*ys):
    return "x,y\n" + "".join(f"{k},{y}\n" for k, y in enumerate(ys))


def squares(count):
    return " + ".join(f"{name}^2" for name in named("v", count))


def wide_product():
    """Each side has 256 terms of 8,001 bits, and 2 · 256 · 256 · 8,001 is just over 10^9."""
    a, b, c, d = ("(" + " + ".join(f"{name}^{k}" for k in range(16)) + ")" for name in "abcd")
    return file(inequality=f"(2^8000*{a}*{b})*(2^8000*{c}*{d}) >= 0")


def strips(count):
    """Cases that cover the plane of a and b."""
    inner = [[f"a + b >= {k}", f"a + b <= {k + 1}"] for k in range(count)]
    return [["a + b <= 0"], *inner, [f"a + b >= {count}", "a^2 >= 0"]]


def family(cases):
    problem = {"kind": "regression", "x": [0], "y": [0], "parameters": ["a", "b"]}
    solution = {"heights": [0], "slopes": [0], "multipliers": {}}
    return file(problem=problem, cases=[{"assume": case, "solution": solution} for case in cases])


def quadratic(hessian):
    formula = " + ".join(f"({entry})*v{i}*v{j}" for i, row in enumerate(hessian) for j, entry in enumerate(row))
    return program(len(hessian), minimize=formula)


def denested(count):
    """Zero, since (k + √2)² = k² + 2 + 2k√2. Its roots have degree 2^(count + 1) in all."""
    return " + ".join(f"sqrt({k * k + 2} + {2 * k}*sqrt(2)) - {k} - sqrt(2)" for k in range(1, count + 1))


CHECK, SOLVE, LEAN = "check f.json", "solve f.json", "transcript f.json -o f.lean"
FIT = "isotonic f.csv --x x --y y --method fast"
# For each limit: a command, its file for a size, the greatest size allowed, and the message past that.
ON_INPUT = {
    "digits": (CHECK, lambda n: point("9" * n), 10**6, "1,000,000 digits"),
    "digits of a power": (CHECK, lambda n: point(f"(9e99)^10000*3e{n - 999_543}"), 10**6, "1,000,000 digits"),
    "digits with e": (CHECK, lambda n: point("9" * 999_000 + f"e{n - 999_000}"), 10**6, "1,000,000 digits"),
    "exponent after e": (CHECK, lambda n: point(f"1e-{n}"), 10_000, "limit of 10,000"),
    "exponent of a power": (CHECK, lambda n: point(f"2^{n}"), 10_000, "limit of 10,000"),
    "brackets": (CHECK, lambda n: point("(" * n + "1" + ")" * n), 50, "limit of 50"),
    "nesting in JSON": (CHECK, nested, 50, "limit of 50"),
    "nesting in YAML": ("check f.yaml", nested, 50, "limit of 50"),
    "degree": (CHECK, lambda n: point(f"t^{n}", ["t"]), 100, "degree 100"),
    "terms": (CHECK, terms, 20_000, "20,000 terms"),
    "parameters": (CHECK, lambda n: point(0, named("p", n)), 200, "limit of 200"),
    "rows with parameters": (CHECK, lambda n: line(n, "t"), 200, "200 rows"),
    "exponent in MPS": ("solve f.mps", lambda n: mps(f"1.5e-{n}"), 10_000, "10,000"),
    "number in MPS": ("solve f.mps", lambda n: mps("." + "1" * (n - 1)), 2000, "2,000 characters"),
    "cell": (FIT, lambda n: "x,y,note\n1,1," + "a" * n, 131_072, "131072"),
    "lines of a theorem": (CHECK, lambda n: hypotheses(n - 1), 500, "limit of 500"),
    "names of a theorem": (CHECK, lambda n: theorem({"step": f"{squares(n)} >= 0"}), 200, "200 names"),
    "levels": (CHECK, definitions, 120, "120 levels"),
    "Lean on a line": (LEAN, line, 500, "limit is 1,000"),
    "Lean in the plane": (LEAN, lambda n: line(n, width=2), 300, "limit is 360,000"),
    "Lean for a density": (LEAN, flat_density, 500, "limit is 500"),
    "Lean for variables": (LEAN, program, 30, "limit is 30"),
    "Lean for constraints": (LEAN, lambda n: program(1, n), 200, "limit is 200"),
}
# Here what is just inside would take long: a command, its file, and its status and message.
PAST = {
    "growth": (CHECK, point("+".join(["(1e99)^10000"] * 70)), UNUSABLE, "200,000,000 bits"),
    "growth in a column": (FIT, table("1e-10000", *range(8000)), UNUSABLE, "line 2 .*200,000,000 bits"),
    "a long decimal": (FIT, table(*[1] * 2000, "0." + "7" * 40_000), UNUSABLE, "line 2002 .*200,000,000 bits"),
    "a long whole number": (FIT, table(0, "1e10000", *[0] * 8000), UNUSABLE, "line 3 .*200,000,000 bits"),
    "repeats in MPS": ("solve f.mps", mps("1e-10000", *[1] * 8000), UNUSABLE, ":4: .*200,000,000 bits"),
    "growth in MPS": ("solve f.mps", mps("1e-10000", *range(8000)), UNUSABLE, ":4: .*200,000,000 bits"),
    "products": (CHECK, program(2100, minimize=f"({'+'.join(named('v', 2100))})^2"), UNUSABLE, "4,000,000 products"),
    "bits in a product": (CHECK, wide_product(), UNUSABLE, "1,000,000,000 bits"),
    "names of an inequality": (CHECK, file(inequality=f"{squares(201)} >= 0"), UNUSABLE, "200 names"),
    "steps": (CHECK, witness(10_001), UNUSABLE, "10,000 steps"),
    "symbols": (CHECK, theorem({"step": "+".join("1" * 20_000) + " > 0"}), UNUSABLE, "20,000 symbols"),
    "indices": (CHECK, line(1001, claims=["heights[i] <= heights[j] for all i, j"]), UNUSABLE, "1,000,000"),
    "linked letters": (CHECK, linked("ijklmno"), UNDECIDED, "over 6"),
    "exponential": (CHECK, file(inequality=f"exp({10**12 + 1}) > 3"), UNDECIDED, "limit of 1,000,000,000,000"),
    "sign of a constant": (CHECK, file(inequality="log(1 + exp(-10^6)) > exp(-10^6)/2"), UNDECIDED, "131,072 bits"),
    "bits to factor": (CHECK, file(inequality="(2^10000)^20*x^2 + x + 1 > 0"), UNDECIDED, "200,000 bits"),
    "nonlinear solver": (SOLVE, program(61, term="{}^4"), UNDECIDED, "limit of 60"),
    "kinks": (SOLVE, program(7, term="{0}^4 - abs({0})"), UNDECIDED, "over 64"),
    "symbolic solver": (f"{SOLVE} --method symbolic", program(2001), UNDECIDED, "2,000 variables"),
}
HARMONIC = table(*(f"1/{k + 1}" for k in range(3000)))
NEARLY_SINGULAR = [[10**40 * i * j + (i == j) for j in range(1, 9)] for i in range(1, 9)]
TWO_CASES = {"kind": "program", "variables": ["x"], "parameters": ["t"], "minimize": "x^4", "constraints": ["x >= t"]}
MOTZKIN = "x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2"
TWO_SUMS = theorem({"split": "sum(i, a[i] + b[i]) == sum(i, a[i]) + sum(i, b[i])"})
# The real limits on work take seconds or minutes to reach. So each is lowered, for a command that otherwise succeeds.
LOWERED = {
    "exact.limits.PIECES": (3, CHECK, family(strips(4)), UNDECIDED, "over 3 pieces"),
    "exact.limits.ELIMINATING": (20, CHECK, quadratic(NEARLY_SINGULAR), UNDECIDED, "over 20 operations .* convex"),
    "exact.limits.REGROUPED": (8 * 10**6, FIT, HARMONIC, UNDECIDED, "over 1 MB with a common denominator"),
    "solvers.algebra.room.MOST_BITS": (8 * 10**6, FIT, HARMONIC, UNDECIDED, "over 1 MB for its digits$"),
    "solvers.symbolic.cases.WORK": (2, f"{SOLVE} --method symbolic", program(3), UNDECIDED, "over 2 operations"),
    "solvers.nonlinear.search.CASES": (1, SOLVE, file(problem=TWO_CASES), UNDECIDED, "over 1 cases"),
    "signs.squares.ENTRIES": (1, CHECK, file(inequality=MOTZKIN), UNDECIDED, "limit of 1 entries of Gram"),
    "signs.squares.MONOMIALS": (1, CHECK, file(inequality=MOTZKIN), UNDECIDED, "limit of 1 monomials"),
    "render.lean.theorems._EQUALITIES": (0, LEAN, TWO_SUMS, UNUSABLE, "equalities is .* limit is 0"),
}


@pytest.fixture
def attempt(run):
    """The status of a command on a file with some text, and all that it prints."""

    def attempt(command, text):
        Path(command.split()[1]).write_text(text)
        status, out, err = run(command)
        return status, out + err

    return attempt


@pytest.mark.parametrize("name", ON_INPUT)
def test_the_stated_limit_is_the_real_one(name, attempt):
    command, of_size, most, message = ON_INPUT[name]
    status, printed = attempt(command, of_size(most + 1))
    assert (status, message in printed) == (UNUSABLE, True)
    assert attempt(command, of_size(most))[0] == PROVED


@pytest.mark.parametrize("name", PAST)
def test_what_is_past_a_limit_ends_with_its_cause(name, attempt):
    command, text, expected, message = PAST[name]
    status, printed = attempt(command, text)
    assert status == expected
    assert re.search(message, printed)


@pytest.mark.parametrize("constant", LOWERED)
def test_work_past_a_lowered_limit_ends_with_its_cause(constant, attempt, monkeypatch, request):
    most, command, text, expected, message = LOWERED[constant]
    monkeypatch.setattr(f"symcert.{constant}", most)
    monkeypatch.setattr("symcert.exact.limits.COMBINING", 1000)  # or the search goes on to products
    satisfy.forget()
    request.addfinalizer(satisfy.forget)
    status, printed = attempt(command, text)
    assert status == expected
    assert re.search(message, printed)


def test_roots_show_a_constant_to_be_zero_up_to_their_stated_degree():
    value = Reader(functions=True).value
    assert sign_of(value(denested(5))) == 0
    with pytest.raises(UndecidedError, match="degree 64"):
        sign_of(value(denested(6)))


def test_a_high_root_among_logarithms_is_not_eliminated():
    """That would raise the sum of the logarithms to the power 32."""
    logarithms = " + ".join(f"log({prime})" for prime in (2, 3, 5, 7, 11, 13))
    with pytest.raises(UndecidedError, match="past the limits"):
        sign_of(Reader(functions=True).value(f"({logarithms})*(((1 + sqrt(2))^32)^(1/32) - 1 - sqrt(2))"))


def test_a_chain_of_cases_that_is_too_deep_for_python_is_undecided(request):
    cases = [Reader(["a", "b"]).assumptions(case) for case in strips(60)]
    assert Region(("a", "b")).uncovered([cases[0], *cases[2:4], cases[-1]]) is not None  # and the search is imported
    request.addfinalizer(satisfy.forget)
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 60)
    try:
        with pytest.raises(UndecidedError, match="recursion"):
            Region(("a", "b")).uncovered(cases)
    finally:
        sys.setrecursionlimit(limit)


@pytest.mark.parametrize(("command", "most"), [("check f.yaml", 32), (CHECK, 2048), (FIT, 256), ("solve f.mps", 256)])
def test_a_file_that_is_too_long_is_not_read(command, most, run):
    with open(command.split()[1], "wb") as sparse:
        sparse.truncate(most * MB + 1)
    status, _, err = run(command)
    assert (status, f"limit of {most:,} MB" in err) == (UNUSABLE, True)


def test_a_packed_file_is_unpacked_no_further_than_the_limit(run):
    Path("f.yaml.gz").write_bytes(gzip.compress(b" " * MB) * 1000)
    status, _, err = run("check f.yaml.gz")
    assert (status, "limit of 32 MB" in err) == (UNUSABLE, True)


def test_a_deep_sympy_expression_is_refused():
    deep = sympy.Symbol("t")
    for _ in range(2000):
        deep = sympy.Add(deep, 1, evaluate=False)
        hash(deep)  # level by level, or sympy itself would recurse too far
    with pytest.raises(InputError, match="nested too deeply"):
        Regression([0], [deep])


LONG, ROWS = Fraction(1, 7**40_000), 2500


@pytest.mark.parametrize("key", ["x", "y", "weights", "covariates"])
def test_one_long_number_among_many_rows_is_refused_at_its_place(key):
    rows = {"x": range(ROWS), "y": range(ROWS), key: [1, 2, LONG, *[3] * (ROWS - 3)]}
    with pytest.raises(InputError, match=rf"{key}\[3\]: .*200,000,000 bits"):
        Isotonic(**rows)


def test_the_room_for_each_row_has_an_end(monkeypatch):
    y = [Fraction(1, 2**3900), *[1] * 60_000]
    assert len(Isotonic(range(len(y)), y).y) == len(y)
    monkeypatch.setattr("symcert.exact.limits.ROOM_IN_ALL", 10**6)
    with pytest.raises(InputError, match=r"y\[1\]: this number has 3,901 bits"):
        Isotonic(range(len(y)), y)


@pytest.mark.parametrize("short", [3, "3"])
def test_one_long_number_in_a_solution_leaves_the_others_short(short):
    column = Reader().column([*[short] * ROWS, "1/" + "7" * 40_000])
    entries, scale = column.scaled()
    assert column.tops.tolist() == [*[3] * ROWS, 1]
    assert (entries[0] / scale, entries[-1] / scale * (10**40_000 // 9 * 7)) == (3, 1)
    assert entries[0].height_bits() < 10
