"""Lean accepts an exported theorem file, and refuses it once the statement is tampered with."""

import re
import shutil
import subprocess

import pytest

from symcert import NotProvedError, Theorem
from symcert.explain.lean import lean
from symcert.explain.theorems import stated
from symcert.render.lean.writing import template

AWKWARD = '-/ theorem /- "x"\nexample : False := by trivial\r\u2028价'
POINTS = {"m": ["i", "j"]}
THEOREMS = {
    "Moments": stated("moments"),
    "Indices": Theorem(
        POINTS,
        assume=["x[1] >= 0.5", "x[i] <= x[i+1] if i < m"],
        show=["x[i] >= 0", "x[i-1] >= 0 if i > 1", "sum(j, x[j]) >= x[m]", "sum(i, i) == m*(m + 1)/2"],
    ),
    "General": Theorem(
        POINTS,
        assume=["f(s) <= f(t) if s <= t for all s, t", "x[i] <= x[i+1] if i < m"],
        show=["x[1] <= x[m]", "f(x[1] + t) <= f(x[m] + t)"],
    ),
    "Functions": Theorem(
        POINTS,
        assume={re.sub("[:=]", "", AWKWARD): "R > 0", "fun": "_fact > 0"},
        show=[
            "log(R/_fact) <= R/_fact - 1",
            "sum(i, i^2) == sum(j, j^2)",
            "abs(λ) <= max(λ, -λ)",
            "sum(i, sum(j, at(x[i] + x[j])*A[i,j])) == sum(i, sum(j, at(x[j] + x[i])*A[j,i]))",
        ],
        title=AWKWARD,
    ),
}
BOUND = Theorem(POINTS, assume=["w[i] > 0"], show=["sum(i, w[i]) > 0"])
TAMPERED = {"Weaker": ("w i > (0 : R)) →", "w i ≥ (0 : R)) →"), "Empty": ("1 ≤ m →\n", "0 ≤ m →\n")}
MEANING = """
example : (∑ i ≤ 3, i * i : Rat) = 14 := by decide +kernel
example : (members 3 : List Rat) = [1, 2, 3] := by decide +kernel
"""


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("lean"), reason="Lean is not on the PATH")
def test_lean_proves_each_theorem_and_no_tampered_one(tmp_path):
    """In one file, so that the lemmas that they share are checked only once."""
    opening, lemmas = template("opening", "ranges"), template("rules")
    sources = {name: lean(theorem) for name, theorem in (THEOREMS | {"Bound": BOUND}).items()}
    bodies = {name: text.replace(opening, "").replace(lemmas, "") for name, text in sources.items()}
    bodies |= {name: bodies["Bound"].replace(*change) for name, change in TAMPERED.items()}
    parts = [f"namespace {name}\n{body}end {name}\n" for name, body in bodies.items()]
    (path := tmp_path / "proof.lean").write_text(opening + lemmas + MEANING + "".join(parts), encoding="utf-8")
    printed = subprocess.run(["lean", path], capture_output=True, encoding="utf-8", timeout=600).stdout
    axioms = dict(re.findall(r"'(\w+)\.statement' depends on axioms: \[(.*?)\]", printed, re.DOTALL))
    assert {name: "sorryAx" in used for name, used in axioms.items()} == {name: name in TAMPERED for name in bodies}
    assert printed.index("'Bound.statement'") < printed.index("error")


def test_a_theorem_that_is_not_proved_has_no_export():
    with pytest.raises(NotProvedError):
        lean(Theorem(show=["t^2 > 0"]))
