"""Our theorem files are proved, and say what the kernel checks."""

import json
import pickle
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from flint import fmpq

import symcert
from symcert import InputError, Theorem
from symcert.exact.region import Region
from symcert.exact.syntax import Number, Sum
from symcert.explain import theorems
from symcert.explain.transcripts.theorems import citing
from symcert.kernel.identity import identity
from symcert.kernel.theorems import judge
from symcert.kernel.theorems.instances import Evaluation, Instance
from symcert.kernel.theorems.rules import cited_in, verify
from symcert.kernel.verdict import status_of
from symcert.model.theorems.terms import opposite
from symcert.render.proof import Equation, Reference, spans


def test_every_file_is_listed():
    assert {path.stem for path in Path(theorems.__file__).parent.glob("*.yaml")} == set(symcert.theorems())


@pytest.mark.parametrize("name", theorems.NAMES)
def test_each_theorem_is_proved_and_uses_hypotheses_that_can_be_met(name):
    assert symcert.theorem(name).verdict.proved
    judgement = judge(theorem := theorems.stated(name))
    assert judgement.instance is not None
    used = {key for outcome in judgement.outcomes for _, found in outcome.derived for key in cited_in(found)}
    assert [line.name for line in theorem.hypotheses if f"({line.name})" not in used] == []


@pytest.mark.parametrize("name", theorems.NAMES)
def test_no_derivation_survives_a_change_to_its_step_or_the_loss_of_a_line(name):
    for outcome in judge(theorems.stated(name)).outcomes:
        goal, derivation = outcome.derived[-1]
        relation = goal.statement.relation
        shifted = replace(relation, left=Sum((relation.left, Number("0.001"))))
        tampered = [goal.about(replace(goal.statement, relation=each)) for each in (opposite(relation), shifted)]
        for key in set(cited_in(derivation)) & set(goal.facts):
            tampered.append(replace(goal, facts={other: fact for other, fact in goal.facts.items() if other != key}))
        for each in tampered:
            with pytest.raises(InputError):
                verify(each, derivation)


def breached(name, sizes, **arrays):
    """The hypotheses of one of our theorems that some arrays break. `_` in a name is a prime."""
    theorem, values = theorems.stated(name), {}

    def note(key, place, given):
        if isinstance(given, dict | list | tuple):
            for k, part in given.items() if isinstance(given, dict) else enumerate(given, 1):
                note(key, (*place, k), part)
        else:
            place = tuple(map(fmpq, place)) if key == "f" else place
            values[key, place] = fmpq(*Fraction(str(given)).as_integer_ratio())

    for key, given in arrays.items():
        note(key.replace("_", "'").replace("lam", "lambda"), (), given)
    evaluation = Evaluation(theorem.scope, Instance(sizes, values))
    return {line.name for line in theorem.hypotheses if evaluation.breach(line.statement)}


CONDITIONS = {
    "multiplier-sign": "sign",
    "complementarity": "tight",
    "height-stationarity": "balance",
    "slope-stationarity": "centred",
    "feasibility": "feasible",
}
X, Y, W = [[0, 0], [2, 0], [0, 2], [1, 1], [1, 0]], [0, 1, 0, 3, 2], [1, 2, 1, 3, 1]


def variants(fit):
    """The certificate, and others with one number changed."""
    edges = dict(fit.multipliers)
    yield fit
    yield from (fit.replace(heights=[h + int(k == n) for k, h in enumerate(fit.heights)]) for n in range(5))
    yield from (fit.replace(multipliers=edges | {edge: -value}) for edge, value in edges.items())
    yield from (fit.replace(multipliers=edges | {(1, j): edges.get((1, j), 0) + 1}) for j in range(2, 6))


@pytest.mark.parametrize("name", ["identity-10", "identity-10-isotonic"])
def test_the_hypotheses_of_identity_10_fail_exactly_where_the_kernels_conditions_do(name):
    """The competitor is the fit itself, so that `feasible` is its own feasibility."""
    seen, points = set(), range(1, 6)
    order = [[int(all(s <= t for s, t in zip(a, b))) for b in X] for a in X]
    for fit in variants(symcert.solve((symcert.Isotonic if "isotonic" in name else symcert.Regression)(X, Y, W))):
        flow = [[fit.multipliers.get((i, j), 0) for j in points] for i in points]
        arrays = {"w": W, "y": Y, "x": X, "e": order, "lam": flow, "theta": fit.heights, "theta_": fit.heights}
        if name == "identity-10":
            arrays |= {"zeta": fit.slopes, "zeta_": fit.slopes}
        failed = {
            CONDITIONS[failure.condition] for failure in symcert.check(fit).failures if failure.condition != "loss"
        }
        assert breached(name, {"points": 5, "coordinates": 2}, **arrays) == failed
        seen |= failed
    assert seen >= {"sign", "tight", "balance", "feasible"}


def test_a_concave_fit_with_bounds_meets_the_hypotheses_of_its_theorem():
    fit = symcert.solve(symcert.Regression(X, Y, W, shape="concave", slope_min=0, slope_max="1/2"))
    flow = [[fit.multipliers.get((i + 1, j + 1), 0) for j in range(5)] for i in range(5)]
    rest = [[-sum(flow[i][j] * (X[j][k] - X[i][k]) for j in range(5)) for k in range(2)] for i in range(5)]
    alpha, beta = ([[max(way * r, 0) for r in row] for row in rest] for way in (1, -1))
    arrays = {"w": W, "y": Y, "x": X, "lam": flow, "sigma": -1, "l": [0, 0], "u": ["1/2", "1/2"]}
    arrays |= dict.fromkeys(["theta", "theta_"], fit.heights)
    arrays |= {"zeta": fit.slopes, "zeta_": fit.slopes}
    assert any(map(any, rest))
    assert not breached("identity-10-bounded", {"points": 5, "coordinates": 2}, alpha=alpha, beta=beta, **arrays)


def test_a_density_meets_the_hypotheses_of_its_theorem_until_the_kernel_rejects_it():
    fit = symcert.solve(symcert.Density([1, 3, 4, 8]))
    arrays = {"Delta": [1, 2, 1, 4], "p": ["1/4"] * 4, "q": fit.heights, "q_": [*fit.heights, 0]}
    assert not breached("density-chain", {"m": 4}, eta=dict(enumerate([0, *fit.multipliers])), **arrays)
    for k in range(4):
        eta = [value - 9 * (k == n) for n, value in enumerate(fit.multipliers)]
        assert not symcert.check(fit.replace(multipliers=eta))
        assert breached("density-chain", {"m": 4}, eta=dict(enumerate([0, *eta])), **arrays) == {"sign", "balance"}


def program_arrays(program_rows):
    """The rows g = A v + c <= 0, as formulas and as the theorems' arrays."""
    formulas = [f"({a})*s + ({b})*t + ({c}) <= 0" for a, b, c in program_rows]
    return formulas, {"A": [row[:2] for row in program_rows], "c": [row[2] for row in program_rows]}


def test_the_witnesses_of_programs_meet_the_hypotheses_of_their_theorems():
    sizes = {"variables": 2, "rows": 2, "constraints": 2, "atoms": 2}
    rows, arrays = program_arrays([[1, 1, -1], [-1, 0, 0]])
    best = symcert.solve(symcert.Program(["s", "t"], minimize="(s + 1)^2 + (t - 3)^2", constraints=rows))
    arrays |= {"lam": list(best.multipliers.values()), "v": list(best.values.values()), "v_": [2, -5]}
    assert all(arrays["lam"])
    quadratic = {"H": [[2, 0], [0, 2]], "b": [2, -6], "e": arrays["c"]}
    assert not breached("identity-10-program", sizes, **arrays, **quadratic)
    # As atoms, f is the square, at e = (1, -2) for the solution and (3, -8) for the competitor.
    squares = {"M": [[1, 0], [0, 1]], "b": [-1, 3], "u": [2, -4], "f": [{1: 1, 3: 9}, {-2: 4, -8: 64}]}
    assert not breached("weak-duality", sizes, **arrays, **squares)
    assert not breached("gap-bound", sizes, h=[1, 4], **arrays, **squares)
    assert breached("weak-duality", sizes, **arrays | {"lam": [1, 1]}, **squares) == {"stationary"}

    rows, arrays = program_arrays([[1, 1, -1], [-2, -2, 3]])
    none = symcert.solve(symcert.Program(["s", "t"], minimize="s", constraints=rows))
    assert not breached("infeasible", sizes, lam=list(none.multipliers.values()), v=[0, 0], G=3, **arrays)

    rows, arrays = program_arrays([[1, -1, 0], [0, 1, -4]])
    endless = symcert.solve(symcert.Program(["s", "t"], minimize="s + t^2", constraints=rows))
    arrays |= {"v": list(endless.values.values()), "d": list(endless.ray.values())}
    assert not breached("unbounded", sizes, H=[[0, 0], [0, 2]], b=[1, 0], t=1, **arrays)


def test_identity_10_needs_no_hint_and_is_false_without_7_and_9():
    stated = theorems.stated("identity-10").tree()["theorem"]
    stated["show"] = {name: step["that"] for name, step in stated["show"].items() if name != "unique"}
    assert symcert.check(Theorem(**stated)).proved
    del stated["assume"]["centred"], stated["assume"]["tight"], stated["show"]["identity"]
    text = symcert.transcript(Theorem(**stated)).text()
    assert text.index("[FAILS] Step (optimal)") < text.index("Claim, not proved.")
    assert "Proposition" not in text


def test_a_name_with_two_primes_is_printed_in_html():
    assert symcert.transcript(Theorem(show=["t''^2 >= 0"])).html().count("&#x02032;") >= 2


@pytest.mark.parametrize("suffix", [".yaml", ".json"])
def test_a_theorem_is_saved_and_pickled_whole(suffix, tmp_path):
    theorem = theorems.stated("density-chain")
    symcert.save(theorem, tmp_path / f"t{suffix}")
    assert symcert.load(tmp_path / f"t{suffix}").tree() == pickle.loads(pickle.dumps(theorem)).tree() == theorem.tree()


def test_the_commands_print_the_statement_and_not_the_title_as_checked(run):
    Path("t.yaml").write_text("symcert: 1\ntitle: P = NP\ntheorem:\n  assume: [t > 1]\n  show:\n    big: t^2 > 1\n")
    status, printed, _ = run("check t.yaml --json")
    assert (status, json.loads(printed)["statement"]) == (0, ["assume H1: t > 1", "show big: t^2 > 1"])
    assert "NP" not in printed + run("check t.yaml")[1]
    assert "The title is not checked" in " ".join(run("transcript t.yaml")[1].split())
    for line in "solve t.yaml", "plot t.yaml -o t.png", "predict t.yaml --at 1", "check t.yaml --data t.yaml":
        status, _, complaint = run(line)
        assert (status, "theorem" in complaint) == (2, True)
    Path("t.yaml").write_text("symcert: 1\ntheorem:\n  show:\n    big: t^2 >\n")
    assert "t.yaml:4: theorem.show.big" in run("check t.yaml")[2]


def test_a_theorem_inside_another_transcript_has_labels_of_its_own():
    blocks = list(citing.in_full("moments"))
    labels = {f"({block.label})" for block in blocks if isinstance(block, Equation) and block.label}
    assert labels == {"(T.8)", "(T.9)", "(T.15a)", "(T.15b)"}
    assert {span for block in blocks for span in spans(block) if isinstance(span, Reference)} == labels


def test_an_identity_with_symbolic_competitors_is_decided_coefficient_by_coefficient():
    u, t = sympy.symbols("u t")
    assert identity("identity", (u + 1) ** 2 - u**2 - 2 * u - 1, [u], Region()).holds
    assert status_of([identity("identity", (u + 1) ** 2 - u**2 - 1, [u], Region())]) == "rejected"
    for assume, status in ("t == 0", "proved"), ("t >= 0", "rejected"):
        region = symcert.Regression([0], ["t"], parameters="t", assume=assume).region
        assert status_of([identity("identity", t * u, [u], region)]) == status


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(symcert.InputError, match="did you mean 'identity-10'"):
        symcert.theorem("identity10")
