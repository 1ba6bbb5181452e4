"""Every model and its bounds, against a naive statement: no changed entry makes the kernel accept a false claim."""

import pickle
from fractions import Fraction
from functools import cache, partial
from itertools import product
from operator import add

import pytest
import sympy
from cases import UNEQUAL, WITNESS, broken, unequal
from changes import changed, leaves
from models import feasible_loss, least_loss, problem_of, random_model, row_loss

import symcert
from symcert import Certificate, Density, InputError, Isotonic, Program, Regression, UndecidedError, check, solve
from symcert.files.saving import tree
from symcert.kernel import require_proved
from symcert.kernel.duality import Duality
from symcert.model.solution import Solution

seeds = pytest.mark.parametrize("seed", range(32))


@cache
def solved(seed):
    model = random_model(seed)
    return model, solve(problem_of(model), "symbolic")


@seeds
def test_the_optimum_is_that_of_an_independent_solver(seed):
    model, fit = solved(seed)
    if fit.outcome == "infeasible":
        assert least_loss(model) == float("inf")
    else:
        assert feasible_loss(model, tree(fit)["solution"]) == fit.loss
        assert float(fit.loss) == pytest.approx(least_loss(model), abs=1e-5)
    assert check(pickle.loads(pickle.dumps(fit))).proved


@pytest.mark.parametrize("seed", range(16))
def test_no_changed_entry_proves_or_bounds_what_is_false(seed):
    model, fit = solved(seed)
    if fit.outcome != "optimal":
        return
    saved = {key: part for key, part in tree(fit)["solution"].items() if key != "loss"}
    assert check(Certificate(fit.problem, saved | {"gap": 0})).status == "bounded" or "quantile" in model
    for path, step in product(leaves(saved), [Fraction(1, 7), Fraction(-1, 7)]):
        solution = changed(saved, path, partial(add, step))
        certificate, loss = Certificate(fit.problem, solution), feasible_loss(model, solution)
        assert not check(certificate).proved or loss == fit.loss
        gap = Duality(fit.problem.form, certificate.solution, fit.problem.region).gap[0]
        if check(certificate.replace(gap=gap)).status == "bounded":
            assert loss is not None
            assert loss - Fraction(str(gap)) <= fit.loss


@seeds
def test_the_least_loss_of_a_constant(seed):
    """It is convex, and least at a response, a response ± c, or a mean of some of those: try a fine grid."""
    model = random_model(seed)
    grid = (Fraction(k, 60) for k in range(-240, 361))
    best = min(sum(w * row_loss(model, y - c) for w, y in zip(model["weights"], model["y"])) for c in grid)
    found = Fraction(str(problem_of(model).gap_unit(Solution())))
    assert best - Fraction(1, 500) <= found <= best


def test_the_worked_bound():
    bound = unequal(heights=[1, 1, 1], slopes=[0, 0, 0], gap="2/19")
    verdict = check(bound)
    assert (verdict.status, verdict.proved, bool(verdict), verdict.gap) == (
        "bounded",
        False,
        False,
        sympy.Rational(2, 19),
    )
    assert [bool(check(bound, gap=tolerance)) for tolerance in ("1/19", 0.05)] == [True, False]
    assert not check(bound, gap=1).proved
    assert broken(bound.replace(gap="2/19 - 1e-30")) == {"gap"}
    assert broken(bound.replace(heights=[0, 2, 0], gap=100)) == {"feasibility"}
    assert broken(bound.replace(multipliers={"2->1": 1, "2->3": 1}, gap=100)) == {"slope-stationarity"}
    assert broken(bound.replace(multipliers={"2->1": -2, "2->3": -1}, gap=100)) == {"multiplier-sign"}
    with pytest.raises(UndecidedError, match="only bounded"):
        require_proved(bound)


def test_an_optimum_with_a_gap_is_only_bounded():
    assert check(unequal(gap=0)).status == "bounded"
    with pytest.raises(InputError, match="without parameters"):
        Certificate(Regression([0, 1], [0, "t"], parameters=["t"]), heights=[0, 0], gap=1)


def test_bounds_on_a_program_and_a_density():
    # Minimising u^2 + v over v >= 1: u = 1 is worse by 1, and v = 3 by 2.
    program = Program(["u", "v"], minimize="u^2 + v", constraints={"low": "v >= 1"})
    near = Certificate(program, values={"u": 1, "v": 3}, multipliers={"low": 1}, gap=3)
    assert (check(near).status, broken(near.replace(gap="2.99"))) == ("bounded", {"gap"})
    assert broken(near.replace(multipliers={"low": 2}, gap=100)) == {"stationarity"}
    # The optimum 3/4, 1/4 is better than 1/2, 1/2 by 3/4 log(3/2) + 1/4 log(1/2), which is 0.1308.
    flat = Certificate(Density([1, 2], [3, 1]), heights=["1/2", "1/2"], multipliers=[0, 0], gap=1)
    assert (check(flat).status, broken(flat.replace(gap="0.13"))) == ("bounded", {"gap"})
    assert "subgradient" in broken(flat.replace(multipliers=[5, 0], gap=100))


def test_a_median_needs_no_subgradients_and_is_not_unique():
    problem = Isotonic([1, 2], [3, 1], quantile="1/2")
    for height, right in (1, True), (2, True), (3, True), (4, False):
        assert check(Certificate(problem, heights=[height] * 2, multipliers={(1, 2): "1/2"})).proved == right
    verdict = symcert.prove("heights[1] == 2", Certificate(problem, heights=[2, 2], multipliers={(1, 2): "1/2"}))
    assert "about this solution" in str(verdict)
    assert str(symcert.prove("heights[1] > y[1]", unequal())) == "proved"


def test_a_family_under_a_piecewise_loss():
    family = solve(Isotonic([1, 2], ["t", 0], expectile="3/4", parameters=["t"]))
    assert family.subs(t=4).heights == [3, 3]  # 3/4 (4 − c) = 1/4 c
    assert family.subs(t=-4).heights == [-4, 0]
    straddling = Certificate(family.problem, heights=[0, 0], multipliers={})
    assert check(straddling).status == "undecided"
    assert "height-stationarity" not in check(straddling).passed


def test_bounds_that_conflict_name_their_rows():
    with pytest.raises(InputError, match=r"height_max\[3\].*1 is below the height_min of row 1"):
        Isotonic([5, 6, 5], [0, 0, 0], height_min=[2, 0, 0], height_max=[9, 9, 1])
    peak = solve(Regression([0, 1, 2], [0, 0, 0], height_min=["-inf", 2, None], height_max=[1, "inf", 1]))
    assert peak.outcome == "infeasible"
    assert broken(Certificate(peak.problem.replace(height_max=2), peak.solution)) == {"contradiction"}


@pytest.mark.parametrize("method", ["fast", "symbolic"])
def test_an_increasing_density_is_the_mirror_of_a_decreasing_one(method):
    fit = solve(Density([9, 8, 6, 5], [1, 3, 1, 3], shape="increasing", end=10), method)
    assert list(map(str, fit.heights + fit.multipliers)) == ["1/6", "1/6", "1/4", "1/4", "0", "5/4", "0", "1/2"]
    with pytest.raises(InputError, match="below the end"):
        Density([9, 10], shape="increasing", end=10)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"quantile": 1}, "quantile: its level must be between 0 and 1"),
        ({"expectile": 0}, "between 0 and 1"),
        ({"huber": 0}, "positive"),
        ({"huber": 1, "quantile": "1/2"}, "one loss"),
        ({"ridge": -1}, "not be negative"),
        ({"covariates": [1, 2]}, "2 rows, but x has 3"),
        ({"quantlie": "1/2"}, "did you mean 'quantile'"),
        ({"returns": "increasing"}, "unknown returns"),
    ],
)
def test_unusable_models(model, message):
    with pytest.raises(InputError, match=message):
        Regression(**UNEQUAL, **model)


def test_a_condition_that_one_case_leaves_unchecked_does_not_hold():
    problem = Regression([0, 1, 2], [0, "t", 0], parameters=["t"])
    whole = {"heights": [0, "t", 0], "slopes": ["t", 0, "-t"], "multipliers": {}}
    cases = [{"assume": ["t <= 0"], "solution": whole}, {"assume": ["t > 0"], "solution": {"heights": [0, "t", 0]}}]
    assert check(Certificate(problem, cases=cases)).passed == ["coverage"]


def test_nothing_but_the_kernel_makes_a_verdict_and_nothing_passes_for_a_problem():
    verdict = check(Certificate(Regression(**UNEQUAL), **WITNESS))
    for forge in lambda: type(verdict)(verdict.checks), lambda: type(verdict.checks[0])("anything"):
        with pytest.raises(TypeError, match="only the kernel"):
            forge()
    for parent in Regression, Certificate, symcert.Verdict:
        with pytest.raises(TypeError, match="subclassed"):
            type("Other", (parent,), {"__module__": __name__})
    assert not check(unequal(multipliers={})).also(verdict.checks).proved
