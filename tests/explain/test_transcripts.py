"""What a transcript says, and that it says only what was checked."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from cases import unequal
from models import problem_of, random_model

import symcert
from symcert import Certificate, Density, Isotonic, Program, Regression, solve, transcript
from symcert.exact.reading import Reader
from symcert.exact.region import Region
from symcert.explain.transcripts.certificates import expansion
from symcert.explain.transcripts.reasons import Reasons
from symcert.explain.transcripts.stories import dual_program
from symcert.render.proof import Equation, Step, Table
from symcert.render.text import words

PROOFS = Path(__file__).parents[2] / "proofs"
BUMP = Regression(x=[0, 1, 3], y=[0, 2, 0], weights=[1, 2, 1])
PLANE = [[0, 0], [2, 0], [0, 2], [2, 2], [1, 1], [1, 1]]
EXPANDED = "expanded each identity with sympy"


def entry(name):
    return symcert.load(PROOFS / f"{name}.yaml")


def flat(proof):
    return " ".join(proof.text().split())


def says(proof, *phrases):
    """Each phrase, in this order."""
    rest = flat(proof)
    for phrase in phrases:
        assert phrase in rest
        rest = rest[rest.index(phrase) + len(phrase) :]


def rows(proof, heading):
    """The first table that has a column with this heading."""
    tables = (block for block in proof.proof.blocks if isinstance(block, Table))
    found = next(table for table in tables if heading in map(words, table.header))
    return [[words(cell) for cell in row] for row in found.rows]


def noisy(m, d=1):
    random = np.random.default_rng(m)
    x = np.arange(m)[:, None] if d == 1 else random.integers(0, 12, (m, d))
    return x, (x**2).sum(axis=1) + random.integers(-5 * m, 5 * m, m)


def one_parameter(m):
    y = [f"{k**3} - t*{k * k}" for k in range(m)]
    return Regression(list(range(m)), y, parameters=["t"])


def faithful(certificate, full=False):
    """It has the kernel's verdict and all its checks, and states every equation that it cites."""
    proof, verdict = transcript(certificate, full), symcert.check(certificate)
    printed = [check for block in proof.proof.blocks if isinstance(block, Step) for check in block.checks]
    assert proof.verdict.status == verdict.status
    assert {c.condition for c in verdict.checks if c.failures} == {c.condition for c in printed if c.failures}
    assert ("[FAILS]" in proof.text()) == bool(verdict.failures)
    assert ("Proposition." in proof.text()) == (verdict.status in ("proved", "bounded"))
    stated = {block.label for block in proof.proof.blocks if isinstance(block, Equation)}
    prose = " ".join(s for block in proof.proof.blocks for s in getattr(block, "line", ()) if isinstance(s, str))
    assert set(re.findall(r"\(([GD]?\d+)\)", re.sub(r" reads .*?=", "", prose))) <= stated
    return proof


def test_the_three_point_example_is_half_a_page_with_its_numbers_put_in():
    proof = faithful(unequal())
    says(
        proof,
        "Proposition. Among convex functions f",
        "½ (f(0)² + 2 (f(1) − 2)² + f(3)²) is least, at 36/19,",
        "exactly when f(0) = 24/19, f(1) = 20/19 and f(3) = 12/19",
        "The line f(x) = 24/19 − (4/19) x",
        "g₂₁ = t₂ − t₁ − s₂ ≤ 0 and g₂₃ = t₂ − t₃ + 2 s₂ ≤ 0",
        "(24/19, −36/19, 12/19)",
        "(24/19) (−1) + (12/19) · 2 = 0",
        "L(f) − 36/19 = ½ (t₁ − 24/19)² + (t₂ − 20/19)² + ½ (t₃ − 12/19)² − (24/19) g₂₁ − (12/19) g₂₃",
    )
    assert len([line for line in proof.text().splitlines() if line]) < 25
    assert proof.text().count("[checked]") == flat(proof).count("identity (10)") == 1
    assert "identity" in proof.verdict.passed


def test_a_density_shows_its_chain():
    says(
        faithful(entry("two-blocks").replace(claims=())),
        "is greatest, at ½ log(1/4) + ½ log(1/6)",
        "1/4 on (0, 2] and 1/6 on (2, 5]",
        "M = t₁ + t₂ + 2 t₃ + t₄ ≤ 1",
        "= M − 1 − ½ (t₁ − t₂) − (5/4) (t₃ − t₄)",
    )
    says(faithful(solve(Density([1, 4], shape="increasing", end=5))), "1/6 on [1, 4) and 1/2 on [4, 5]", "t₂ ≥ t₁ > 0")


def test_a_program_keeps_its_authors_formulas_and_decimals():
    problem = Program(["x1", "x2"], minimize="(x1-1)^2+(x2-2.5)^2", constraints={"edge": "x1 - 2*x2 + 2 >= 0"})
    proof = faithful(solve(problem))
    says(
        proof,
        "(edge) x₁ − 2 x₂ + 2 ≥ 0",
        "f = (x₁ − 1)² + (x₂ − 2.5)² is least, at 0.8, when x₁ = 1.4 and x₂ = 1.7",
        "f − 0.8 = (x₁ − 1.4)² + (x₂ − 1.7)² + 0.8 (x₁ − 2 x₂ + 2)",
    )
    assert "/" not in proof.text()


def test_a_linear_program_has_its_dual():
    constraints = ["a + b <= 4", "a + 3*b == 6"]
    proof = faithful(solve(Program(["a", "b"], maximize="3*a + 2*b", constraints=constraints, bounds={"a": [0, 5]})))
    dual = "minimise 4 λ₁ + 6 λ₂ + 5 λ₄ subject to λ₁ + λ₂ − λ₃ + λ₄ = 3, λ₁ + 3 λ₂ = 2, λ₁, λ₃, λ₄ ≥ 0."
    says(proof, "is greatest, at 11", dual, "Its value is also 11, at λ₁ = 7/2, λ₂ = −1/2 and λ₃ = λ₄ = 0")


def test_a_large_program_is_short_and_has_the_value_of_its_dual():
    n = 200
    chain = np.eye(n, dtype=int)[1:] - np.eye(n, dtype=int)[:-1]  # each variable is at least 1 below the one before
    proof = faithful(solve(Program.from_arrays(None, [1] * n, G=chain, h=[-1] * (n - 1), lb=0)))
    says(proof, "200 real variables", "199 inequalities and 200 bounds", "least, at 19900", "its value is 19900")
    assert len(proof.text().splitlines()) < 90


PROVED = {
    "concave": (lambda: Regression(PLANE, [3, 1, 2, 5, 0, 1], shape="concave"), "tangents lie above it", True),
    "bounded slopes": (
        lambda: Regression(PLANE, [3, 0, 9, 5, 0, 1], slope_min=[0, "-inf"], slope_max=["inf", 1]),
        "slopes are at least 0 in coordinate 1, at most 1 in coordinate 2",
        True,
    ),
    "isotonic": (
        lambda: Isotonic(PLANE, [3, 1, 4, 5, 0, 1], directions=["increasing", "decreasing"]),
        "increasing in coordinate 1 and decreasing in coordinate 2",
        True,
    ),
    "median": (lambda: Isotonic([1, 2], [1, 0], quantile="1/2"), "at 1/2, when", True),
    "huber": (lambda: Isotonic([1, 2], [4, 0], huber=1), "−e − 1/2 for e ≤ −1, ½ e² for −1 ≤ e ≤ 1", True),
    "one point": (lambda: Regression([4], [7]), "least, at 0, exactly when f(4) = 7", True),
    "conflicting bounds": (
        lambda: Isotonic([1, 2], [2, 5], height_min=[3, 0], height_max=[5, 1]),
        "There are no weakly increasing functions f with f(1) ≥ 3",
        True,
    ),
    "density from 1": (lambda: Density([2, 3, 3, 6], origin=1), "decreasing densities f on (1, ∞)", True),
    "squares": (lambda: Program(["a", "b"], minimize="a^2 + 2*a*b + 3*b^2"), "f = (a + b)² + 2 b²", True),
    "infeasible": (lambda: Program(["a"], minimize="a", constraints=["a <= 0", "a >= 1"]), "is no real a", True),
    "unbounded": (lambda: Program(["a", "b"], minimize="a + b^2"), "has no lower bound", True),
    "family of programs": (
        lambda: Program(["v"], minimize="a*v^2 + v", parameters=["a"], assume=["a >= 0"]),
        "f + 1/(4 a) = a (v + 1/(2 a))²",
        True,
    ),
    "many cases": (lambda: one_parameter(7), "If t > 3 and t ≤ 24/5, then case 2 applies", False),
    "long line": (lambda: Regression(*noisy(300)), "symcert theorem identity-10”", False),
    "large plane": (lambda: Regression(*noisy(40, 2), shape="concave"), "theorem identity-10-bounded", False),
    "large order": (lambda: Isotonic(*noisy(60, 2)), "merge into one point", False),
    "large quantile": (lambda: Regression(*noisy(30), quantile="1/4", height_min=0), "theorem weak-duality", False),
    "large density": (lambda: Density(np.arange(1, 200) ** 2 % 997), "theorem density-chain", False),
}


@pytest.mark.parametrize("name", PROVED)
def test_each_kind_of_certificate(name):
    build, phrase, expanded = PROVED[name]
    proof = faithful(solve(build()))
    assert proof.verdict.proved
    assert phrase in flat(proof)
    assert (EXPANDED in flat(proof)) == expanded
    assert len(proof.text().splitlines()) < 130


@pytest.mark.parametrize("seed", range(24))
def test_every_model_is_worked_out_from_its_form(seed):
    certificate = solve(problem_of(random_model(seed, rows=4)))
    proof = faithful(certificate)
    assert EXPANDED in flat(proof)
    if certificate.outcome == "optimal":
        assert ("exactly when" in flat(proof)) == (
            "heights" in certificate.problem.unique and not certificate.problem.covariates
        )


def test_a_bound_is_never_called_an_optimum():
    small = faithful(unequal(heights=[1, 1, 1], slopes=[0, 0, 0], gap="2/19"))
    says(small, "is 2 when", "by more than 2/19", "not claimed to be optimal", "so L(f) ≥ 36/19", "“bounded”")
    program = Program(["u", "v"], maximize="-(u - 1)^2 - v^2", constraints=["u + v <= 0"])
    near = Certificate(program, values={"u": "2/5", "v": "-2/5"}, multipliers={"c1": 1}, gap="1/10")
    says(faithful(near), "is −13/25 when", "(u − 1/2)² + (v + 1/2)²", "so f ≤ −1/2 ≤ −21/50")
    large = faithful(solve(Regression(*noisy(30), quantile="1/2"), gap="0.001"))
    says(large, "not claimed to be optimal", "(D2)", "theorem gap-bound", "“bounded”")
    assert "is least" not in flat(small) + flat(large)


def test_a_claim_is_the_headline_and_each_sign_has_its_reason():
    says(
        faithful(entry("any-bump")),
        "Every function that attains it has f(1) ≤ t/3. Proof.",
        "λ₂₁ = λ₂₃ = t/3 ≥ 0, since t ≥ 0",
        "as their difference is (2/3) t ≤ 0, since t ≤ 0",
        "every t has t ≥ 0 or t ≤ 0",
    )
    claims = ["heights[i] >= heights[i+1] for all i", "sum(i, heights[i]) < 3"]
    says(faithful(unequal().replace(claims=claims)), "for all i", "in turn 4/19 and 8/19", "= 56/19 < 3")


def test_a_claim_that_other_optima_may_break_says_so():
    problem = Program(["u", "v"], minimize="u + v", constraints=["u >= 0", "v >= 0", "u + v >= 1"])
    one = Certificate(problem, values={"u": 0, "v": 1}, multipliers={"c3": 1})
    says(faithful(one.replace(claims="u == 0")), "has u = 0. That is about this optimum only")
    assert "this optimum only" not in flat(faithful(one.replace(claims="loss == 1")))


@pytest.mark.parametrize(
    ("claim", "assumed", "reason"),
    [
        ("a^2 + b^2 - 2*a*b >= 0", [], "as a multiple of a square"),
        ("a*b/(a + b) > 0", ["a > 0", "b > 0"], "a + b > 0, since a > 0 and b > 0"),
        ("a - c >= 0", ["a >= b", "b >= c"], "where a ≥ b and b ≥ c"),
        ("sqrt(a)/(3*b) > 0", ["a > 1", "b > 0"], "since a > 1 and b > 0"),
        ("a^2 + 2*a + 2 > 0", [], "(a + 1)²"),
    ],
)
def test_the_witness_of_a_sign_reads_forwards(claim, assumed, reason):
    reader = Reader(["a", "b", "c"], functions=True)
    (relation,), given = reader.relations(claim), reader.assumptions(assumed)
    reasons, refutation = Reasons(given), Region(("a", "b", "c"), given).settle(relation.opposite())
    assert reason in words(reasons.because(relation, reasons.readable(relation, refutation)))


@pytest.mark.parametrize("name", ["s_1", "v", "t", "f", "L", "x", "g", "λ", "i", "e"])
def test_its_own_letters_are_never_the_users(name):
    """With the parameter renamed to a word, the transcript must not have the parameter's letter as well."""

    def letters(parameter):
        problem = Regression([0, 1, 2], [0, parameter, 0], parameters=[parameter], assume=[f"{parameter} > 0"])
        blocks = transcript(solve(problem)).proof.blocks
        spans = (span for block in blocks for span in (getattr(block, "line", None) or [getattr(block, "formula", "")]))
        return "".join(words((span,)) for span in spans if not isinstance(span, str))

    assert letters(name).count(name[0]) == letters("Q").count("Q")


def test_a_false_step_is_an_error_and_is_never_printed(monkeypatch):
    program = solve(Program(["a"], minimize="a", constraints=["a >= 1"]))
    monkeypatch.setattr(dual_program, "_multipliers", lambda rows, witness: [witness.loss + 1])
    with pytest.raises(symcert.SymcertError, match="a step of the transcript is false"):
        transcript(program)
    monkeypatch.setattr(expansion, "square", lambda tree: tree)
    with pytest.raises(symcert.SymcertError, match="a step of the transcript is false"):
        transcript(unequal())


def test_a_large_fit_shows_the_balance_of_its_flow():
    x = list(range(20))
    proof = transcript(solve(Isotonic(x, [3, 1, *x[2:]])))  # only the first two points pool, at 2
    assert rows(proof, "inflow")[:3] == [
        ["1", "2", "−1", "1", "0"],
        ["2", "2", "1", "0", "1"],
        ["3", "2", "0", "0", "0"],
    ]


def test_full_adds_every_condition_and_the_theorem():
    proof = faithful(entry("two-blocks"), full=True)
    assert rows(proof, "pooled height") == [["1", "1/8", "2", "3/8", "1/4"], ["3", "1/16", "4", "3/8", "1/6"]]
    assert [row[-2:] for row in rows(proof, "CDF")] == [["1/4", "1/8"], ["1/2", "1/2"], ["5/6", "5/8"], ["1", "1"]]
    proof = faithful(entry("any-bump"), full=True)
    says(
        proof,
        "∎",
        "The argument in general",
        "Every condition",
        "Case 2, feasibility (7)",
        "1→3 0 − 0 + 2 t = 2 t",
        "Coverage",
    )
    says(faithful(unequal(), full=True), "point 2 2 (20/19 − 2) + 24/19 + 12/19 = 0")
    says(proof, "The general theorem “identity-10”", "Proposition.", "Proof.")


def test_a_refutation_starts_with_the_failing_sum():
    proof = faithful(entry("balanced-flow"))
    says(
        proof,
        "Rejected.",
        "[FAILS] Slope stationarity (9)",
        "at point 3 it is (5/3) (−2) + (2/3) (−1) = −4",
        "The problem",
    )
    assert "The optimal heights are 0, 1, 4" in flat(proof).replace("[", "").replace("(", "")


def test_a_gap_between_cases_and_a_false_claim_are_named():
    family = entry("any-bump")
    says(faithful(family.replace(cases=family.branches[:1])), "[FAILS] Coverage: no case applies when t = -")
    says(faithful(solve(BUMP).replace(claims="loss < 1")), "[FAILS] Claim “loss < 1”", "17/19")


def test_a_failing_case_among_many_is_written_out():
    family = solve(one_parameter(5))
    *cases, last = family.branches
    wrong = replace(last, solution=last.solution.changed(heights=last.solution.column("heights") + 1, loss=None))
    assert f"\nCase {len(cases) + 1}." in faithful(family.replace(cases=[*cases, wrong])).text()


@pytest.mark.parametrize(
    ("problem", "parts"),
    [
        (BUMP, {}),
        (BUMP, {"heights": [1, 1, 1]}),
        (BUMP, {"multipliers": {(2, 1): 2, (2, 3): 1}}),
        (BUMP, {"chord_multipliers": {2: 1}}),
        (Isotonic([1, 2], [2, 0]), {"heights": [1, 1]}),
        (Density([1, 2]), {"multipliers": [0, 0]}),
        (Density([1, 2]), {"heights": ["1/2", "1/2"]}),
        (Program(["a"], minimize="a^2"), {"values": {"a": 0}}),
        (Program(["a"], minimize="a"), {"outcome": "unbounded", "ray": {"a": -1}}),
    ],
)
def test_an_incomplete_certificate_is_undecided(problem, parts):
    says(faithful(Certificate(problem, **parts), full=True), "[undecided] Complete: the certificate leaves out")


def test_long_numbers_are_marked_and_never_put_into_an_identity():
    proof = faithful(solve(Regression([0, 1, 2], [0, f"1 + 1/1{'0' * 5000}", 0])))
    says(proof, "f(0) = f(1) = f(2) ≈ 0.3333333333", "theorem identity-10", "A number marked ≈ is rounded")
    assert "≈" not in transcript(solve(BUMP)).text()


def test_only_a_certificate_has_a_transcript():
    with pytest.raises(symcert.InputError, match="expected a certificate"):
        transcript(BUMP)


@pytest.mark.parametrize(("column", "is_named"), [("y", False), ("cost", True)])
def test_a_column_is_given_a_letter_only_if_that_is_not_its_name(column, is_named):
    problem = Isotonic(x=list(range(40)), y=[k * k % 7 for k in range(40)])
    text = transcript(solve(problem.with_column_names({"x": ["x"], "y": [column]}))).text()
    assert (f"Write y for “{column}”." in text) == is_named and "for “x”" not in text
