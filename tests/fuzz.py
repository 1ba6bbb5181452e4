"""Coverage-guided fuzzing of our readers: only our own errors may come out, within bounded time and memory.

    python tests/fuzz.py {number,expression,function,certificate,table,theorem,mps} [libFuzzer flags]

It needs `pip install atheris`, and is not part of the test suite. What it finds goes into test_fuzzed.py.
"""

import re
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["symcert"]):
    from symcert import (
        Inequality,
        InputError,
        SymcertError,
        Theorem,
        UndecidedError,
        check,
        load,
        read_table,
        save,
        solve,
        template,
        transcript,
    )
    from symcert.derivations.examples import Examples
    from symcert.exact.printing import brief, decimal_text, text
    from symcert.exact.reading import Reader
    from symcert.exact.region import Region
    from symcert.exact.relations import Relation
    from symcert.explain.proving import witnessed
    from symcert.explain.theorems import text_of
    from symcert.files.templates import KINDS
    from symcert.kernel.theorems import assuming

WORDS = r"""\\frac{ ^ ** e9999 e-9999 ^99 /0 <= >= == != -> 1->2 inf -inf heights[1] t^2 (t-1) a*b cases assume
parameters solution outcome infeasible unbounded ray loss hints claims denominators slope_min concave weights
(2,1): ``` title: notes: Total Mean SD % $ 2019/20 NA sum(i, [i] [j] [i+1] [i,j] log( abs( f(i) if by: fixed:
gap: quantile: huber: domain: witness: sqrt( exp( max( )/19 QMATRIX OBJNAME RANGES FR FX LO PL 1e30 'MARKER'"""


FIT = "symcert: 1\nproblem:\n  kind: regression\n  x: [0, 1, 3]\n  y: [0, 2, 0]\n  weights: [1, 2, 1]\n"
PROGRAM = "symcert: 1\nproblem:\n  kind: program\n  variables: [u, v]\n"
TYPED = [
    FIT + "solution:\n\theights:[24，20，12]/19\n\tslopes: [−4/19, -4/19, -4/19]\n"
    "\tmultipliers:{(2,1):24/19, 2→3: 12/19}\n"
    "claims:\n- sum(i, weights[i]*heights[i]) == 4\n- heights[i+1] <= heights[i] for all i\n- planes(1/2) < sqrt(2)\n",
    FIT + "solution: {heights: [1, 1, 1], slopes: [0, 0, 0], multipliers: {2->1: 24/19, 2->3: 12/19}, gap: 2/19}\n",
    FIT + "  quantile: 1/2\n  covariates: [0, 1, 0]\n  height_min: [0, 0, -1]\n"
    "solution: {heights: [0, 0, 0], slopes: [0, 0, 0], coefficients: [2], multipliers: {}, subgradients: [0, 0, 0]}\n",
    "```yaml\nsymcert: 1\nproblem: {kind: regression, x: [(1, 0), (0, 1)], y: [1, 1], huber: 1, ridge: 1,\n"
    "  returns: constant, slope_min: 0}\n"
    "solution: {heights: [1/2, 1/2], slopes: [(1/2, 0), (0, 1/2)], returns_multipliers: [0, 0]}\n```\n",
    PROGRAM + "  maximize: log(u) + log(v)\n  constraints: {budget: u + 2v ≤ 4}\n  domain: [u > 0, v > 0]\n"
    "solution: {values: {u: 2, v: 1}, multipliers: {budget: 1/2}, loss: log(2)}\n",
    PROGRAM + "  minimize: u + v\n  constraints:\n  - u² + v² <= 1\n"
    "solution:\n  values: {u: -sqrt(2)/2, v: -1/√2}\n  multipliers: {c1: sqrt(1/2)}\n",
    "symcert: 1\ninequality: a + b >= 2*sqrt(a*b)\nassume: [a > 0, b > 0]\nexample: {a: 1, b: 2}\n",
]
"""Answers as people type them: with claims, a gap, models, programs in functions, and an inequality."""


def number(data, _):
    written = data.decode(errors="replace")
    (value,) = Reader().column([written])
    brief(value)
    assert Reader().value(written) == Reader().value(text(value)) == Reader().value(decimal_text(value)) == value


def expression(data, _):
    written, reader = data.decode(errors="replace"), Reader(["a", "b", "t"])
    with suppress(SymcertError):
        value = reader.value(written)
        assert reader.value(text(value)) == value
    Region(("a", "b", "t"), reader.assumptions(written)).point()


def function(data, _):
    reader = Reader(["a", "t"], functions=True)
    value = reader.value(data.decode(errors="replace"))
    brief(value)
    with suppress(UndecidedError):
        assert Region(("a", "t")).in_haste().counterexample(Relation(reader.value(text(value)) - value, "==")) is None


def certificate(data, folder):
    (path := folder / ("c.json" if data.startswith(b"{") else "c.yaml")).write_bytes(data)
    str(check(load(path)))


def table(data, folder):
    (folder / "t.csv").write_bytes(data)
    names, header = [(["x", "y"], None), ([], None), ([], True), (["1"], False)][len(data) // 2 % 4]
    lenient = {"drop_missing": True, "summary_rows": "skip"} if len(data) % 2 else {}
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        found = read_table(folder / "t.csv", names, header=header, **lenient)
    found[names or found.sheet.header]


def theorem(data, folder):
    """A step that is proved must also have no counterexample."""
    (path := folder / "t.yaml").write_bytes(data)
    if isinstance(loaded := load(path), Theorem):
        proof = transcript(loaded)
        proof.text(), proof.latex()
        if proof.verdict.proved:
            for line in loaded.steps:
                assert Examples(loaded, assuming(loaded).about(line.statement)).find(3000) is None


def mps(data, folder):
    """What is read must be solved or refused, and its certificate must still be about it once it is saved."""
    (path := folder / "p.mps").write_bytes(data)
    problem = load(path).problem
    try:
        best = solve(problem, "fast")
    except InputError, UndecidedError:
        return
    except SymcertError as error:
        raise AssertionError("the solver failed") from error
    save(best, folder / "p.json")
    assert check(load(folder / "p.json"), problem).proved


def seed(target, corpus):
    texts = {
        "number": ["24/19", "-1.5e-3", r"\frac{1}{2} × (３ − 2²)"],
        "expression": ["12t/(t^2 - 2)", "a^2 + a*b < 1 <= t, b != 0", "(a - b)^2/(a + 1) >= 0 and t*a = 1"],
        "function": ["sqrt(3 + 2*sqrt(2))", "log(2*t) - exp(-a)/|t|", "max(a, 1/2)^(2/3) + min(t, √2)", "2^t"],
        "certificate": [*(re.sub(" *#.*", "", template(kind)) for kind in KINDS), *TYPED],
        "table": [
            'x,y\n1,"2,5"\n',
            "Title\nx;y\n1.234,5;NA\n1/2;3\n",
            "id,x,y\na,1,$2\nb,2,$1\nc,3,$4\nTotal,6,$7\nMean,2,2.3\n\nSource: a book\n",
            '"x" "y"\n"1" 11/2023 5%\n"2" 3 7%\n',
        ],
        "mps": [
            "NAME a\nROWS\n N c\n L r\n E s\nCOLUMNS\n x c 1 r .5\n y r -2e1 s 3\nRHS\n b r 4 c 1\nRANGES\n g s -1\n"
            "BOUNDS\n MI d x\n UP d y 7\nQUADOBJ\n x x 2\n x y 1\n y y 3\nENDATA\n",
            "OBJSENSE\n MAX\nROWS\n N  C\n G  R 1\nCOLUMNS\n"
            "    X 1       C         -1.\n    X 1       R 1       3\nENDATA\n",
        ],
        "theorem": map(text_of, ["merging", "moments", "slater", "infeasible", "non-unique-prediction"]),
    }[target]
    for k, content in enumerate(texts):
        (corpus / f"{k}.yaml").write_text(content, "utf-8")
        if target == "certificate":
            save(load(corpus / f"{k}.yaml"), corpus / f"{k}.json")
    if target == "certificate":
        inequality = Inequality("x^2 + y^2 >= 2*x*y")
        save(witnessed(inequality, check(inequality)), corpus / "witness.yaml")


def main(target, *flags):
    def attempt(data):
        with suppress(SymcertError):
            globals()[target](data, folder)

    (corpus := (folder := Path(tempfile.mkdtemp())) / "corpus").mkdir()
    seed(target, corpus)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in WORDS.split()))
    limits = ["-max_total_time=600", "-timeout=90", "-max_len=1000", "-seed=1"]
    limits += ["-rss_limit_mb=8192"]  # python-flint keeps a ring for each set of names that any input has had
    atheris.Setup([sys.argv[0], str(corpus), f"-dict={folder}/words", *limits, *flags], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
