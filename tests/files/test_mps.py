"""MPS and QPS files. Each expected program is written out by hand, from the format's rules."""

import gzip

import pytest

from symcert import InputError, Program, check, load, save, solve
from symcert.kernel.comparisons import same_problem

FILE = """\
* A comment
NAME          TINY
ROWS
 N  COST
 L  LIM
 G  NEED
 E  UPWARD
 E  DOWNWARD
 N  IGNORED
COLUMNS
    X         COST                1.   LIM                 .1
    X         UPWARD             1.0   IGNORED              7
    Y         COST             -2E+0   NEED              1D-1
    Y         DOWNWARD             1
    Z         NEED                 1
RHS
    RHS       COST                 5   LIM                  4
    RHS       NEED                 1   UPWARD               2
    RHS       DOWNWARD             3
RANGES
    RNG       LIM                 -6   UPWARD               1
    RNG       DOWNWARD            -1
BOUNDS
 UP BND       X                 1e30
 MI BND       Y
 UP BND       Y                    9
 FX BND       Z                    2
QUADOBJ
    X         X                    2
    X         Y                    1
    Y         Y                    4
ENDATA
"""
MEANT = Program(
    ["X", "Y", "Z"],
    minimize="X^2 + X*Y + 2*Y^2 + X - 2*Y - 5",
    constraints={"LIM": "-2 <= X/10 <= 4", "NEED": "Y/10 + Z >= 1", "UPWARD": "2 <= X <= 3", "DOWNWARD": "2 <= Y <= 3"},
    bounds={"X": [0, "inf"], "Y": [None, 9], "Z": [2, 2]},
)


@pytest.fixture
def read(tmp_path):
    def loaded(text, name="p.mps"):
        (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return load(tmp_path / name).problem

    return loaded


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (FILE, "p.qps"),
        (FILE.replace("\n", "\r\n"), "P.SIF"),
        (
            "\n".join(line[:1] + "\t".join(line[1:].split()) if line[0] == " " else line for line in FILE.splitlines()),
            "p.mps.gz",
        ),
        (FILE.replace("QUADOBJ\n", "QMATRIX\n Y X 1\n"), "p.qps"),
        (FILE.replace("QUADOBJ", " LO BND Z 2\nQSECTION COST").replace("NAME ", "NAME\n"), "p.qps"),
        (FILE.replace("\n    Y", " $ a note\n\n* another\n    Y").replace("MI BND       Y", "MI BND Y 0"), "p.mps"),
        (FILE.replace("2\n    X         Y                    1", "2 Y 1"), "p.qps"),
        ("\ufeff* Größe\n" + FILE, "p.mps"),
    ],
)
def test_every_section_means_what_the_format_says(read, text, name):
    assert same_problem(read(text, name), MEANT).holds


def test_names_with_spaces_survive_saving(read, tmp_path):
    best = solve(read(FILE.replace("X   ", "X 1.").replace("UPWARD", "UP: RD")))
    assert (best.values, best.loss) == ({"X 1.": 2, "Y": 2, "Z": 2}, 9)
    for name in "c.yaml", "c.json":
        save(best, tmp_path / name)
        assert check(load(tmp_path / name), best.problem).proved
    other = read(FILE.replace("X   ", "X 1.").replace("UPWARD", "UP: RD").replace("1D-1", "2D-1"))
    assert [failure.condition for failure in check(best, other).failures] == ["problem"]


def test_the_sense_and_a_negative_upper_bound(read):
    best = solve(read("OBJSENSE\n MAX\nROWS\n N c\nCOLUMNS\n 1 c 3\nBOUNDS\n UP b 1 -2\nENDATA\n"))
    assert (best.values, best.loss) == ({"1": -2}, -6)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("COLUMNS\n", "COLUMNS\n M 'MARKER' 'INTORG'\n", ":11: .*INTORG.* integer"),
        (" FX BND", " BV BND", ":27: .*binary"),
        (" G  NEED", " Q  NEED", ":6: expected N, L, G or E"),
        (" G  NEED", " G  LIM", ":6: .*twice"),
        ("Z         NEED", "Z         NEAD", ":15: .*'NEAD' is not declared"),
        ("1D-1", "1,5", ":13: expected a number"),
        ("1D-1", "1e99999", ":13: .*limit"),
        ("TINY\n", "TINY\n OBJSENSE\n  MAX\n", ":3: expected a section after NAME"),
        ("          TINY\n", "\nMAX\n", ":3: expected a section after NAME"),
        ("TINY\n", "TINY\nOBJSENS MAX\n", ":3: expected a section after NAME"),
        (" FX BND", " FR BND Y\n FX BND", ":27: .*upper bound 'inf', but the column already has another"),
        ("QUADOBJ", " LO BND Z 1\nQUADOBJ", ":28: .*lower bound '1', but"),
        ("QUADOBJ", "QSECTION LIM", ":28: .*quadratic constraint"),
        ("* A comment", " OBJSENSE MAX", ":1: an MPS file starts with"),
        ("Z         NEED                 1", "Z", ":15: expected a column"),
        ("RANGES\n", "RHS\n", ":20: RHS repeats"),
        ("ENDATA\n", "QMATRIX\nENDATA\n", ":32: QMATRIX repeats"),
        ("RANGES\n", "RANGE\n", ":20: 'RANGE' is no section"),
        ("ENDATA\n", "ENDATA\nOBJSENSE MAX\n", ":32: there is more after"),
        ("ENDATA\n", "ENDATA\n Y Z 1\n", ":32: there is more after"),
        ("NAME  ", "OBJSENSE MOST\nNAME  ", ":2: OBJSENSE must be"),
        ("NAME  ", "OBJNAME LIM\nNAME  ", ":2: OBJNAME must name"),
        ("* A comment", "*SENSE:Maximize", ":1: only this comment"),
        ("Y         DOWNWARD             1", "Y DOWNWARD 1 LIM", ":14: expected a column"),
        ("Y         DOWNWARD             1", "Y NEED 1", ":14: .*second entry in row 'NEED'"),
        ("RHS       DOWNWARD             3", "RHS NEED 3", ":19: RHS gives row 'NEED' twice"),
        ("RHS       DOWNWARD             3", "RHS DOWNWARD 3 IGNORED 1 LIM 2", ":19: expected a set's name"),
        ("MI BND       Y", "LO BND Y 1e30", ":25: .*no variable can reach"),
        ("1e30", "-inf", ":24: .*no variable can reach"),
        ("MI BND       Y", "MX BND Y", ":25: expected LO, UP"),
        ("MI BND       Y", "MI OTHER Y", ":25: .*second set"),
        ("    Y         Y    ", " Y X 1\n Y Y", ":31: .*one triangle"),
        ("    Y         Y    ", " X X 1\n Y Y", ":31: .*second entry"),
        ("Y         Y                    4", "Y Y 4 Z", ":31: expected two columns"),
        ("ENDATA\n", "", "cut short"),
        ("QUADOBJ", "QMATRIX", ":30: .*symmetric"),
        ("QUADOBJ", "QCMATRIX LIM", ":28: .*quadratic constraints"),
        ("    RHS       DOWNWARD", "    RHS2      DOWNWARD", ":19: .*second set"),
    ],
)
def test_a_fault_has_its_line_and_cause(read, old, new, message):
    with pytest.raises(InputError, match=f"p.mps.*{message}"):
        read(FILE.replace(old, new))


def one_row(kind, side, span):
    ranges = f"RANGES\n r {span}\n" if span else ""
    return f"ROWS\n N c\n {kind} r\nCOLUMNS\n x r 1\nRHS\n c 0 r {side}\n{ranges}BOUNDS\n FR x\nENDATA\n"


@pytest.mark.parametrize(
    ("kind", "side", "span", "meant"),
    [
        ("G", 1, -2, "1 <= x <= 3"),
        ("L", 1, 2, "-1 <= x <= 1"),
        ("L", 1, "1e30", "x <= 1"),
        ("E", 1, None, "x == 1"),
        ("E", 1, "0", "x == 1"),
        ("E", 1, "inf", "x >= 1"),
        ("E", 1, "-1e30", "x <= 1"),
        ("L", "1e30", None, "x <= inf"),
        ("G", "-Infinity", None, "x >= -inf"),
        ("L", "9.9e29", None, "x <= 9.9e29"),
    ],
)
def test_the_sides_of_a_row(read, kind, side, span, meant):
    assert same_problem(read(one_row(kind, side, span)), Program(["x"], minimize="0", constraints={"r": meant})).holds


@pytest.mark.parametrize(
    ("kind", "side", "span"),
    [("L", "-inf", None), ("G", "inf", None), ("E", "inf", None), ("E", "-inf", None), ("L", "inf", 1)],
)
def test_an_infinite_side_that_no_point_meets_is_not_left_out(read, kind, side, span):
    with pytest.raises(InputError, match=r":7: .*cannot reach"):
        read(one_row(kind, side, span))


def test_the_objective_may_be_named(read):
    problem = read("OBJNAME\n b\nROWS\n N a\n N b\nCOLUMNS\n x a 1 b 2\nRHS\n a 5 b 3\nENDATA\n")
    assert same_problem(problem, Program(["x"], minimize="2*x - 3", bounds={"x": [0, None]})).holds
