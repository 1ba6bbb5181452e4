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
        ("ENDATA\n", "", "cut short"),
        ("QUADOBJ", "QMATRIX", ":30: .*symmetric"),
        ("QUADOBJ", "QCMATRIX LIM", ":28: .*quadratic constraints"),
        ("    RHS       DOWNWARD", "    RHS2      DOWNWARD", ":19: .*second set"),
    ],
)
def test_a_fault_has_its_line_and_cause(read, old, new, message):
    with pytest.raises(InputError, match=f"p.mps.*{message}"):
        read(FILE.replace(old, new))
