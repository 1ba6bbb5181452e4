"""Checking people's work: claims, required problems and completion."""

import pickle

import pytest
import sympy
from cases import BLOCKS, BUMP, CHORDS, LINE, SHAPES, UNEQUAL, broken, found, random_problem, unequal

from symcert import (
    Certificate,
    Inequality,
    InputError,
    Isotonic,
    Program,
    Regression,
    check,
    complete,
    prove,
    solve,
)


def tilted_plane():
    problem = Regression([[0, 0], [1, 0]], [0, 2])
    return Certificate(problem, heights=[0, 2], slopes=[[2, 5], [3, 7]], multipliers={})


@pytest.mark.parametrize(
    ("build", "facts"),
    [
        (unequal, {"heights[2]": "20/19", "slopes[3]": "-4/19", "loss": "36/19", "x[3]": 3, "constant": 0}),
        (unequal, {"multipliers[2->1]": "24/19", "multipliers[2, 3]": "12/19", "multipliers[1 → 2]": 0}),
        (
            lambda: unequal(**CHORDS, chord_multipliers={2: "12/19"}),
            {"chord_multipliers[2]": "12/19", "slopes[1]": "-4/19"},
        ),
        (tilted_plane, {"slopes[1][2]": 5, "slopes[2, 1]": 3, "x[2][1]": 1}),
        (
            lambda: solve(Regression([0, 0, 1, 1, 3], [0, 2, 1, 3, 0], [1, 3, 2, 2, 1])),
            {"weights[2]": 4, "y[1]": "3/2", "responses[2]": 2, "constant": "7/2"},
        ),
        (lambda: solve(BLOCKS), {"raw_heights[3]": "1/16", "cdf[3]": "5/6", "empirical_cdf[3]": "5/8", "x[3]": 4}),
        (lambda: solve(BLOCKS), {"heights[3]": "1/6", "multipliers[3]": "5/4", "gaps[3]": 2, "masses[2]": "3/8"}),
        (lambda: solve(LINE), {"u": 2, "values[v]": 1, "multipliers[demand]": 4, "multipliers[cap]": 0, "loss": 6}),
    ],
)
def test_claims_about_each_quantity(build, facts):
    certificate = build()
    for name, value in facts.items():
        assert prove(f"{name} == {value}", certificate).proved
        assert broken(prove(f"{name} != {value}", certificate)) == {"claim"}


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("heights[2] >= t/2 for all t >= 0", "proved"),
        ("heights[2] > t/2 for all t >= 0", "rejected"),
        ("heights[2] >= t/2 for all t", "rejected"),
        ("heights[2] >= t/2", "rejected"),
        ("heights[2] <= t/2", "rejected"),
        ("heights[2] <= t, loss >= 0", "proved"),
        ("heights[2] <= t <= loss", "rejected"),
        ("heights[2]/t > 0", "rejected"),
        ("heights[2]/t > 0 for all t != 0", "proved"),
    ],
)
def test_claims_about_a_family(claim, status):
    assert prove(claim, solve(BUMP)).status == status


def test_a_claim_is_not_proved_beyond_what_the_certificate_shows():
    part = solve(BUMP.replace(assume=["t >= 0"]))
    assert prove("heights[2] >= t/2", part).proved
    assert prove("heights[2] >= t/2 for all t >= 1", part).proved
    assert prove("heights[2] >= t/2 for all t >= -1", part).status == "undecided"
    assert prove("heights[2] >= t/2 for all t", part).status == "undecided"
    linked = solve(BUMP.replace(parameters=["t", "s"], assume=["0 < t < s", "s < 1"]))
    assert prove("t < 1 for all t > 0", linked).status == "undecided"
    assert prove("t < 1/2 for all 0 < t < s < 1/2", linked).proved
    assert prove("heights[1] > 0", unequal(multipliers={})).status == "rejected"
    assert "claim" in {doubt.condition for doubt in prove("slopes[1] < 0", unequal(slopes=None)).doubts}
    assert broken(prove(["loss < 2", "loss > 2"], unequal())) == {"claim"}
    with pytest.raises(InputError, match="claims nothing"):
        prove("loss < 0 for all t < 0", part)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("height[1] > 0", "did you mean 'heights'"),
        ("heights[0] > 0", "numbered from 1"),
        ("heights[4] > 0", "numbered from 1 to 3"),
        ("slopes[1][2] > 0", "numbered from 1 to 1"),
        ("heights > 0", "takes a point"),
        ("loss[1] > 0", "no brackets"),
        ("heights[1]", "expected one of <"),
        ("heights[1] > 0 or loss < 0", "found 'or'"),
    ],
)
def test_unusable_claims(claim, message):
    with pytest.raises(InputError, match=message):
        prove(claim, unequal())


@pytest.mark.parametrize(
    ("changes", "at"),
    [
        ({"y": [0, 2, "1e-30"]}, "y, row 3"),
        ({"y": [0, -2, 0]}, "y, row 2"),
        ({"x": [0, 2, 3]}, "x, row 2"),
        ({"weights": None}, "weights, row 2"),
        ({"shape": "concave"}, "shape"),
        ({"slope_max": [9]}, "slope_max"),
        ({"x": [[0, 0], [1, 0], [3, 0]]}, "x"),
        ({"x": [0], "y": [0], "weights": [1]}, "x"),
        ({"parameters": ["t"]}, "parameters"),
    ],
)
def test_a_required_problem(changes, at):
    assert check(unequal(), Regression(**UNEQUAL)).proved
    assert [(f.condition, f.at) for f in check(unequal(), Regression(**UNEQUAL | changes)).failures] == [
        ("problem", at)
    ]


def test_a_required_family_or_program():
    narrow = BUMP.replace(assume=["t > 0"])
    assert check(solve(BUMP), narrow).proved
    assert broken(check(solve(narrow), BUMP)) == broken(check(unequal(), Isotonic(**UNEQUAL))) == {"problem"}
    assert broken(check(unequal(), BLOCKS)) == broken(check(solve(BLOCKS), LINE)) == {"problem"}
    assert check(solve(LINE), LINE.replace(constraints={"cap": "5 >= u", "demand": "3 <= v + u"})).proved
    for changes in [
        {"constraints": {"demand": "u + v >= 3"}},
        {"constraints": {"demand": "u + v == 3", "cap": "u <= 5"}},
        {"constraints": {"demand": "u + v >= 3", "cap": "u <= 6"}},
        {"minimize": "u^2 + v^2"},
        {"variables": ["u", "v", "w"]},
    ]:
        assert broken(check(solve(LINE), LINE.replace(**changes))) == {"problem"}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_missing_part_is_supplied_and_the_rest_kept(shape):
    best = solve(random_problem(shape, 1))
    written = {key: getattr(best, key) for key in ("heights", "values", "slopes", "multipliers") if getattr(best, key)}
    for key in written:
        partial = Certificate(best.problem, {key: written[key]})
        done = complete(partial)
        assert done.proved
        assert done.supplied == tuple(best.problem.missing(partial.solution))
        assert getattr(done.certificate, key) == written[key]


def test_completion_keeps_what_is_wrong_too():
    assert broken(complete(unequal(multipliers=None, slopes=[9, 9, 9])).verdict) == {"feasibility", "complementarity"}
    assert broken(complete(unequal(**CHORDS, loss=1)).verdict) == {"loss"}
    assert complete(unequal(multipliers={})).supplied == ()
    too_large = Regression(range(8), [*"abc", 0, 0, 0, 0, 0], parameters=list("abc"))
    assert "multiplier-sign" in broken(complete(Certificate(too_large, multipliers={"1->2": -1})).verdict)


def test_completion_refutes_heights():
    assert broken(complete(unequal(**CHORDS, heights=[1, 1, 1])).verdict) == {"optimality"}
    (failure,) = complete(unequal(**CHORDS, heights=[0, 2, 0])).verdict.failures
    assert (failure.condition, failure.at, failure.value) == ("feasibility", "2", 2)
    assert "α_1 = 2/3, α_3 = 1/3" in str(failure)
    assert broken(complete(Certificate(BLOCKS, heights=["1/5"] * 4)).verdict) == {"optimality"}
    assert broken(complete(Certificate(LINE, values={"u": 3, "v": 0})).verdict) == {"optimality"}
    assert broken(complete(Certificate(LINE, outcome="infeasible")).verdict) == {"optimality"}
    assert broken(complete(Certificate(Program(["u"], minimize="u"), values={"u": 0})).verdict) == {"optimality"}


def test_completion_of_a_family():
    flat = {"heights": ["12*t/19", "10*t/19", "6*t/19"]}
    assert complete(Certificate(BUMP.replace(assume=["t >= 0"]), flat)).proved
    assert {f.point["t"] for f in complete(Certificate(BUMP, flat)).verdict.failures} == {-1}
    assert broken(complete(Certificate(BUMP, cases=[{"assume": ["t > 0"], "solution": flat}])).verdict) == {"coverage"}


def test_a_failure_has_its_place_and_exact_value():
    assert found(unequal(loss=2)) == [("loss", "", "2/19")]
    assert (
        str(check(unequal(loss=2)).failures[0])
        == "loss (1): the stated loss minus the computed one is 2/19, but must be 0"
    )
    assert check(unequal(loss=2)).passed == [
        *["feasibility", "multiplier-sign", "complementarity", "height-stationarity", "slope-stationarity"]
    ]


def test_an_equality_is_not_the_inequality_with_the_same_sides():
    tight = LINE.replace(constraints={"demand": "3 == u + v", "cap": "u <= 5"})
    assert broken(check(solve(LINE), tight)) == broken(check(solve(tight), LINE)) == {"problem"}


def test_an_unbounded_program_has_no_loss_to_make_claims_about():
    assert prove("loss == loss", solve(Program(["u"], minimize="u"))).status == "undecided"


def test_claims_and_hints_may_be_given_in_sympy():
    t = sympy.Symbol("t")
    family = solve(Regression([0, 1, 3], [0, t, 0], [1, 2, 1], assume=[t >= 0]))  # the middle height is 10t/19
    middle = family.heights[1]
    assert prove(middle >= t / 2, family).proved
    assert prove([sympy.Ne(middle, -1), (middle <= t) & (t**2 + 1 > middle)], family).proved
    assert prove(middle > t / 2, family).status == "rejected"
    assert broken(prove((t**2 - 1) / (t - 1) > 0, family)) == {"claim"}
    assert family.replace(hints=(t - 1) ** 2).hints == ("(t - 1)**2",)
    for claim, message in (middle >= 0.5 * t, "float"), (middle == t, "already False"), (sympy.true, "already True"):
        with pytest.raises(InputError, match=message):
            prove(claim, family)


def test_a_verdict_can_be_sent_to_another_process():
    problem = Regression([[0, 0], [1, 0]], [0, "1/(t^2 - 2)"], parameters="t")
    verdict = check(Certificate(problem, heights=[0, 0], slopes=[[1, 0], [0, 0]], multipliers={(1, 2): 1}))
    copy = pickle.loads(pickle.dumps(verdict))
    assert str(copy) == str(verdict)
    assert {"1/(t^2 - 2)", "1->2", "2", "1, coordinate 1"} <= {failure.at for failure in copy.failures}


@pytest.mark.parametrize(
    ("heights", "status"),
    [
        ([0, 1, 2], "proved"),
        ([2, 1, 4], "proved"),
        ([1, 1, 1], "proved"),
        ([0, 1, 5], "rejected"),
        ([0, 1, 0], "rejected"),
    ],
)
def test_any_optimal_heights_are_completed(heights, status):
    """The medians of the three points are anything in [0, 2], 1, and anything in [0, 4]; they must also be convex."""
    problem = Regression([0, 0, 1, 2, 2], [0, 2, 1, 0, 4], quantile="1/2")
    assert complete(Certificate(problem, heights=heights)).verdict.status == status


def test_heights_in_the_plane_get_their_own_slopes_and_coefficients():
    square = Regression([[0, 0], [0, 0], [1, 0], [1, 0], [0, 1], [1, 1]], [0, 2, 1, 3, 0, 4], quantile="1/2")
    assert all(complete(Certificate(square, heights=[a, b, 0, 4])).proved for a in (0, 2) for b in (1, 3))
    ambiguous = Regression([0, 1, 2], [0, 1, 2], covariates=[[0], [1], [2]])  # the covariate is x itself
    assert complete(Certificate(ambiguous, heights=[0, 5, 10])).certificate.coefficients == [-4]


def test_only_a_certificate_is_completed():
    with pytest.raises(InputError, match="an inequality in 1 name, not a certificate"):
        complete(Inequality("x^2 >= 0"))
