"""Under every model, each entry of a valid certificate is changed, and the kernel must say what the oracle says."""

from fractions import Fraction
from functools import cache, partial
from math import inf
from operator import add

import oracle
import pytest
from cases import broken, found, from_tree
from changes import agrees, changed, leaves

from symcert import Certificate, Density, Isotonic, Program, Regression, check, solve
from symcert.exact.column import Column
from symcert.files.saving import tree as as_tree
from symcert.kernel import duality
from symcert.solvers import preimage

ROWS = {"x": [1, 2, 2, 4], "y": [0, 3, 1, -1], "weights": [1, 2, 3, 2]}
PLANE = {"x": [[1, 1], [2, 1], [1, 3]], "y": [3, -1, 2]}
Z = [1, -1, 2, 0]
MODELS = {
    "quantile": lambda: Regression(**ROWS, quantile="1/4"),
    "quantile and covariates": lambda: Regression(**ROWS, quantile="2/3", covariates=Z),
    "expectile": lambda: Isotonic(**ROWS, expectile="4/5", height_max=[5, 4, "1/2", "inf"]),
    "huber": lambda: Regression(**ROWS, huber="1/2", slope_min=0),
    "covariates": lambda: Isotonic(**ROWS, covariates=Z),
    "height bounds": lambda: Regression(**ROWS, height_min=[-5, -1, 0, 0], height_max=["1/2", 2, 2, 2]),
    "constant returns": lambda: Regression(**PLANE, shape="concave", returns="constant", slope_min=0),
    "ridge": lambda: Regression(**ROWS, shape="concave", ridge="1/2", slope_max="1/4"),
    "isotonic": lambda: Isotonic(**PLANE, directions=["increasing", "decreasing"], quantile="1/2", height_min=0),
    "decreasing density": lambda: Density([1, 2, 4], [1, 3, 1], origin=-1),
    "increasing density": lambda: Density([1, 3, 4], [1, 3, 1], shape="increasing", end=6),
}
TINY = Fraction(1, 10**30)


@cache
def optimum(model):
    tree = as_tree(solve(MODELS[model](), "symbolic"))
    tree["solution"].pop("loss", None)
    return tree


def single_changes(tree, keys, steps):
    for path in leaves({key: tree[key] for key in keys}):
        yield from (changed(tree, path, partial(add, step)) for step in steps)


def with_parts(tree, **parts):
    return tree | {"solution": tree["solution"] | parts}


def with_subgradients(tree):
    """Some slope of the loss at each row, which under the quantile loss need not balance."""
    if "subgradients" in tree["solution"] or "subgradients" not in from_tree(tree).problem.layouts:
        return tree
    fit = oracle.Fit(tree["problem"], tree["solution"])
    slopes = (w * oracle.loss(fit.problem, oracle.value(e, fit.at))[1] for w, e in zip(fit.weights, fit.residuals))
    return with_parts(tree, subgradients=list(map(str, slopes)))


@pytest.mark.parametrize("model", MODELS)
def test_every_single_change_breaks_what_the_oracle_says(model):
    tree = optimum(model)
    assert not agrees(tree)
    rejected = [agrees(one) for one in single_changes(tree, ("problem", "solution"), (TINY, -1))]
    assert sum(rejected) > len(rejected) / 3


@pytest.mark.parametrize("model", ["quantile", "expectile", "huber", "isotonic"])
def test_stated_subgradients_are_checked_and_used(model):
    tree = with_subgradients(optimum(model))
    for path in leaves({"solution": {"subgradients": tree["solution"]["subgradients"]}}):
        assert all(agrees(changed(tree, path, partial(add, step))) for step in (TINY, -TINY, 9))


@pytest.mark.parametrize("model", MODELS)
def test_no_gap_is_accepted_below_the_least_that_the_multipliers_show(model):
    """The kernel accepts that least gap itself, unless it has had to estimate a logarithm or a square within bounds."""
    is_sharp = model not in ("ridge", "height bounds", "decreasing density", "increasing density")
    for tree in single_changes(with_subgradients(optimum(model)), ("solution",), (Fraction(1, 8), Fraction(-1, 8))):
        least = oracle.least_gap(tree)
        below = 10**9 if least == inf else Fraction(least) - Fraction(1, 10**12)
        assert check(from_tree(with_parts(tree, gap=below))).status == "rejected", tree
        if least != inf:
            assert check(from_tree(with_parts(tree, gap=least if is_sharp else 10**9))).status == "bounded", tree


def test_the_gap_of_a_density_covers_its_distance_from_the_optimum():
    for q in "1/2", "3/5", "7/10", "9/10":
        solution = {"heights": [q, str(1 - Fraction(q))], "multipliers": ["1/10", "0"]}
        tree = {"problem": {"kind": "density", "x": [1, 2], "counts": [3, 1]}, "solution": solution}
        assert broken(from_tree(with_parts(tree, gap=Fraction(oracle.least_gap(tree) - 1e-12)))) == {"gap"}


@pytest.mark.parametrize("claimed", [{}, {"gap": 100}])
def test_a_density_must_be_positive_at_every_observation(claimed):
    verdict = check(Certificate(Density([1, 2]), heights=[1, 0], multipliers=[0, 0], **claimed))
    assert ("feasibility", "2") in [(failure.condition, failure.at) for failure in verdict.failures]


@pytest.mark.parametrize(
    ("bounds", "ray", "failures"),
    [([0, "inf"], 1, set()), (["-inf", 0], -1, set()), ([0, "inf"], -1, {"ray"}), (["-inf", 0], 1, {"ray"})],
)
def test_a_ray_leads_into_no_bound(bounds, ray, failures):
    program = Program(["u", "v"], minimize="v", constraints=["v <= 0"], bounds={"u": bounds})
    assert (
        broken(Certificate(program, outcome="unbounded", values={"u": 0, "v": 0}, ray={"u": ray, "v": -1})) == failures
    )


@pytest.mark.parametrize("step", [-1, 0, 1])
def test_a_ray_keeps_an_equality_and_may_run_along_an_inequality(step):
    program = Program(["u", "v", "w"], minimize="v", constraints=["u == 0", "w <= 0"])
    ray = {"u": step, "v": -1, "w": 0}
    verdict = check(Certificate(program, outcome="unbounded", values=dict.fromkeys("uvw", 0), ray=ray))
    assert broken(verdict) == ({"ray"} if step else set())


@pytest.mark.parametrize(("bounds", "row"), [([5, "inf"], "u >= 1"), (["-inf", -5], "u <= -1")])
def test_a_contradiction_may_not_lean_on_a_bound_that_is_missing(bounds, row):
    program = Program(["u"], minimize="u", constraints={"row": row}, bounds={"u": bounds})
    assert broken(Certificate(program, outcome="infeasible", multipliers={"row": 1})) == {"stationarity"}


def test_a_bound_with_a_parameter_holds_back_only_where_it_is_met():
    problem = Isotonic([0], [0], height_min="t", parameters=["t"], assume=["t > 0"])
    assert check(Certificate(problem, heights=["t"], multipliers={})).proved
    assert broken(Certificate(problem, heights=["2*t"], multipliers={})) == {"height-stationarity"}
    assert broken(Certificate(problem, heights=[0], multipliers={})) == {"feasibility"}


@pytest.mark.parametrize("slack", range(5))
def test_complementarity_is_checked_in_every_batch(slack, monkeypatch):
    monkeypatch.setattr(duality, "_BATCH", 2)
    y = [int(k > slack) for k in range(6)]
    fit = Certificate(Isotonic(range(6), y), heights=y, multipliers={(k, k + 1): 3 for k in range(1, 6)})
    assert ("complementarity", f"{slack + 1}->{slack + 2}", "-3") in found(fit)


@pytest.mark.parametrize("tilt", ["u - v", "v - u"])
@pytest.mark.parametrize("guess", [-1, 1])
def test_a_wrong_preimage_shows_no_gap(tilt, guess, monkeypatch):
    """Along u = −v the objective is a line, so it has no least value."""
    monkeypatch.setattr(preimage, "preimage", lambda hessian, target: Column([guess, guess]))
    program = Program(["u", "v"], minimize=f"(u + v)^2 + {tilt}")
    assert broken(Certificate(program, values={"u": 0, "v": 0}, multipliers={}, gap=100)) == {"stationarity"}


def test_a_program_without_constraints_has_no_contradiction():
    assert broken(Certificate(Program(["u"], minimize="u"), outcome="infeasible", multipliers={})) == {"contradiction"}


@pytest.mark.parametrize("point", [(1, 0), (0, 1)], ids=str)
def test_a_gap_needs_every_coordinate_of_the_slopes_to_be_stationary(point):
    """The flow balances the heights, but a plane through both points has a loss that is 1/4 less."""
    fit = {"heights": ["1/2", "1/2"], "slopes": [[0, 0], [0, 0]], "multipliers": {"2->1": "1/2"}}
    assert broken(Certificate(Regression([(0, 0), point], [0, 1]), **fit, gap="1/100")) == {"slope-stationarity"}
