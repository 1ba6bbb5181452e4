"""Lean accepts each exported theorem, and refuses it once the statement is tampered with."""

import re
import shutil
import subprocess

import pytest

from symcert import Certificate, Density, Inequality, InputError, Isotonic, NotProvedError, Program, Regression, solve
from symcert.explain.lean import lean
from symcert.render.lean.writing import template

needs_lean = pytest.mark.skipif(not shutil.which("lean"), reason="Lean is not on the PATH")
STANDARD = {"propext", "Classical.choice", "Quot.sound"}
AWKWARD = '-/ theorem /- "x" $lemmas\nexample : False := by trivial\r\u2028价'
UNEQUAL = Regression(x=[0, 1, 3], y=[0, 2, 0], weights=[1, 2, 1])
CHORDS = Certificate(UNEQUAL, heights=["24/19", "20/19", "12/19"], chord_multipliers={2: "12/19"}, title=AWKWARD)

X = [[1, 1], [3, 1], [1, 3], [2, 2], [1, 1]]
LINE, Y, W = [3, 1, 2, 1, 5], [4, 1, 9, "-1/3", 7], [1, 2, 1, 3, "1/3"]
FAMILY = Regression([0, 1, 3], [0, "t", 0], [1, 2, 1], parameters=["t"])
FITS = {
    "Concave": lambda: solve(
        Regression(X, Y, W, shape="concave", slope_min=["1/2", "-inf"], slope_max=["inf", 1])
    ).replace(claims=["heights[i] <= 20 for all i", "loss > 1"]),
    "Quantile": lambda: solve(Regression(LINE, Y, W, quantile="1/3", height_max=[9, 9, 2, 9, "inf"], height_min=1)),
    "Huber": lambda: solve(Regression(X, Y, W, huber=1, covariates=[1, 0, 0, 1, 2], ridge="1/2", returns="constant")),
    "Order": lambda: solve(Isotonic(X, Y, W, expectile="1/4", directions=["increasing", "decreasing"])),
    "Bound": lambda: Certificate(UNEQUAL, heights=[1, 1, 1], chord_multipliers={2: "12/19"}, gap="1/9"),
    "Conflict": lambda: solve(Isotonic([1, 2], [0, 0], height_min=[2, 0], height_max=[5, 1])),
    "Rising": lambda: solve(Density(x=[6, 2, 3, 3], counts=[1, 1, 2, 1], shape="increasing", end=7)),
}
FORMULAS = {
    "Nesbitt": lambda: Inequality("a/(b + c) + b/(a + c) + c/(a + b) >= 3/2", "a, b, c > 0"),
    "Curve": lambda: Inequality("fun/R == 1/(fun)^2", ["(fun)^3 == R", "fun > 0"]),
    "Family": lambda: solve(FAMILY).replace(claims="heights[2] >= t/2 for all t >= 0"),
    "Quadratic": lambda: solve(
        Program(
            ["fun", "end", "at"],
            maximize="3 - (end - at)^2 + fun + end",
            constraints={"sum": "fun + end + at == 2", "slack": "fun <= 50"},
            bounds={"at": [1, 4]},
        )
    ),
    "Quartic": lambda: Certificate(Program(["x"], minimize="x^4 - 4*x"), values={"x": 1}),
    "Outcomes": lambda: solve(
        Program(["u"], minimize="a*u", constraints=["u >= 0", "b*u <= -1"], parameters=["a", "b"])
    ),
}
TAMPERED = {
    "Response": ("Concave", "⟨[3, 1], 1, 2⟩", "⟨[3, 1], 2, 2⟩"),
    "Claim": ("Concave", "least > 1", "least < 1"),
    "Gap": ("Bound", "least - 1/9", "least - 1/10"),
    "Room": ("Conflict", "some (1)", "some (2)"),
    "Count": ("Rising", "⟨3, 2⟩", "⟨3, 5⟩"),
    "Stronger": ("Nesbitt", "≥ 3 / 2", "> 3 / 2"),
    "Objective": ("Quartic", "- 4 * x", "- 5 * x"),
    "Range": ("Family", "t ≥ 0 → Claim1", "t ≤ 0 → Claim1"),
    "Witness": ("Quartic", "(.num 4)", "(.num 5)"),
}
"""Each makes the statement false, or the last its witness wrong, and leaves the rest in place."""


def run(text, folder):
    """Lean's exit status and output, and the axioms of each theorem."""
    (path := folder / "proof.lean").write_text(text, encoding="utf-8")
    done = subprocess.run(["lean", path], capture_output=True, encoding="utf-8", timeout=600)
    axioms = re.findall(r"'([\w.]+)' depends on axioms: \[(.*?)\]", done.stdout, re.DOTALL)
    return done.returncode, done.stdout, {name.split(".")[0]: set(re.split(r",\s+", used)) for name, used in axioms}


def together(sources):
    """One file with a namespace for each source, in which the texts that they share are checked only once."""
    names = "opening", "rationals", "entries", "fits", "lemmas", "duality", "covers", "algebra"
    shared = [template(name) for name in names]
    for text in shared:
        sources = {name: source.replace(text, "") for name, source in sources.items()}
    return "".join(shared) + "".join(f"namespace {name}\n{body}end {name}\n" for name, body in sources.items())


@pytest.fixture(scope="module")
def sources():
    return {name: lean(build()) for name, build in (FITS | FORMULAS).items()}


MEANING = """
example : least = 36/19 := by decide +kernel
-- Pooling the slopes has a loss of 2, and the data themselves are not feasible with these slopes.
example : problem.loss (R := Rat) (Fit.cast ⟨fun _ => 1, fun _ _ => 0, fun _ => 0⟩) = (rational 2 : Rat) :=
  Problem.loss_eq (by decide +kernel)
example : ¬ problem.Feasible (R := Rat) ⟨problem.y, fun _ _ => 0, fun _ => 0⟩ :=
  fun h => absurd (h.1 1 (by decide) 0 (by decide)) (by decide +kernel)
"""


@needs_lean
@pytest.mark.slow
def test_every_kind_is_proved_and_no_tampered_statement_is(sources, tmp_path):
    true = sources | {"Chords": lean(CHORDS) + MEANING}
    changed = {}
    for name, (original, old, new) in TAMPERED.items():
        assert old in sources[original], name
        changed[name] = sources[original].replace(old, new)
    text = together(true | changed)
    status, output, axioms = run(text, tmp_path)
    assert status == 1
    assert {name: used <= STANDARD for name, used in axioms.items()} == {n: n in true for n in true | changed}, output
    first_tampered = text[: text.index(f"namespace {next(iter(changed))}")].count("\n")
    assert min(map(int, re.findall(r"proof.lean:([0-9]+)", output))) > first_tampered, output


def test_only_core_lean_is_used(sources):
    for text in sources.values():
        assert not re.search(r"\b(import|sorry|axiom|native_decide|unsafe|implemented_by)\b|\+native", text)


def test_a_users_text_stays_in_line_comments():
    program = Certificate(Program(["u"], minimize="u^2"), values={"u": 0}, multipliers={}, title=AWKWARD)
    for text in lean(CHORDS), lean(program):
        (line,) = [line for line in text.splitlines() if "example : False" in line]
        assert line.startswith("-- ") and line.isprintable() and "$lemmas" in line


def test_rows_are_stated_as_given_and_not_merged():
    text = lean(solve(Regression(x=[0, 0, 1], y=[0, 2, "0.1"], weights=[1, 3, "1/3"])))
    assert "[\n  ⟨[0], 0, 1⟩,\n  ⟨[0], 2, 3⟩,\n  ⟨[1], 0.1, 1/3⟩]" in text


def test_numbers_past_the_limit_of_python_are_written():
    assert "1" + "0" * 5000 in lean(Certificate(Isotonic(x=[0], y=["1e5000"]), heights=["1e5000"], multipliers={}))


@pytest.mark.parametrize(
    ("build", "name"),
    [
        (lambda: Inequality("x*log(x) >= x - 1", "x > 0"), r"log\(x\)"),
        (lambda: Inequality("x^(3/2) >= 0", "x > 0"), "whole powers"),
        (lambda: solve(Density(["a"], parameters=["a"], assume=["a > 0"])), "a density with parameters"),
        (lambda: CHORDS.replace(claims="abs(heights[1]) < 2"), "abs"),
    ],
)
def test_what_lean_cannot_state_is_refused_by_name(build, name):
    with pytest.raises(InputError, match=f"Lean cannot state.*{name}"):
        lean(build())


def test_only_what_is_proved_is_exported():
    with pytest.raises(NotProvedError):
        lean(Certificate(UNEQUAL, heights=[1, 1, 1], chord_multipliers={2: 1}))
    with pytest.raises(NotProvedError):
        lean(Inequality("x^2 >= x"))
    with pytest.raises(InputError, match="expected a certificate"):
        lean(UNEQUAL)


@pytest.mark.parametrize(
    "problem",
    [
        Regression(x=range(501), y=range(501)),
        Isotonic(x=[[k, k] for k in range(301)], y=range(301)),
        Density(x=range(1, 502)),
        Program([f"v{k}" for k in range(31)], minimize=0),
        Program(["v"], minimize=0, constraints=["v >= 0"] * 201),
        Program([f"v{k}" for k in range(30)], minimize=0, constraints=["v1 >= 0"] * 101),
        Isotonic(x=range(25), y=["t"] * 25, parameters=["t"]),  # 24 neighbours, but 300 pairs
    ],
)
def test_a_large_problem_is_refused_before_it_is_checked(problem):
    with pytest.raises(InputError, match=r"too large for Lean: .* the limit is"):
        lean(Certificate(problem))
