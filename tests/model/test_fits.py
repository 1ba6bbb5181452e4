"""What a fit or a density makes of its keywords."""

import pytest
from cases import UNEQUAL, broken, fractions

from symcert import Certificate, Density, InputError, Isotonic, Regression, UndecidedError, check
from symcert.exact import limits
from symcert.exact.column import Column
from symcert.model.solution import Solution


def is_feasible(problem, height):
    return "feasibility" not in broken(Certificate(problem, heights=[height]))


def test_the_tightest_bound_of_a_points_rows_counts():
    problem = Isotonic([0] * 3, [0] * 3, height_min=[0, 2, 1], height_max=[6, 4, 5])
    assert [height for height in range(7) if is_feasible(problem, height)] == [2, 3, 4]


def test_the_tightest_bound_with_parameters():
    least, most = ["t", "3*t", "2*t"], ["6*t", "4*t", "5*t"]
    problem = Isotonic([0] * 3, [0] * 3, height_min=least, height_max=most, parameters=["t"], assume=["t > 0"])
    assert [k for k in range(7) if is_feasible(problem, f"{k}*t")] == [3, 4]
    with pytest.raises(UndecidedError, match="rows 1, 2 share an input"):
        Isotonic([0, 0], [0, 0], height_min=["t", 0], parameters=["t"])


def test_bounds_may_meet_but_not_cross():
    assert is_feasible(Isotonic([0], [0], height_min="t", height_max="t", parameters=["t"]), "t")
    with pytest.raises(InputError, match="0 is below its height_min, t, at t = "):
        Isotonic([0], [0], height_min="t", height_max=0, parameters=["t"])


@pytest.mark.parametrize("bounds", [{}, {"height_min": 0}, {"height_max": 0}], ids=str)
def test_only_a_fit_without_bounds_on_its_heights_is_plain_and_always_feasible(bounds):
    problem = Regression(**UNEQUAL, **bounds)
    assert (problem.is_plain, "infeasible" in problem.outcomes) == (not bounds, bool(bounds))


def test_a_copy_keeps_every_bound():
    problem = Regression([[0, 0]], [0], slope_min=[1, 2], slope_max=["inf", 3], height_min=4).replace(shape="concave")
    assert (problem.slope_min, problem.slope_max, problem.height_min.each()) == ((1, 2), (None, 3), (4,))


def test_rows_that_are_not_merged_leave_no_constant():
    """The residuals are −1 and 1, and at the slope 3 a ridge of 2 costs 9."""
    problem = Regression([0, 0], [0, 2], quantile="1/4", ridge=2)
    assert Certificate(problem, heights=[1], slopes=[3]).loss == 1 + 9


@pytest.mark.parametrize(("covariates", "residuals"), [({}, [-1, 2]), ({"covariates": [1, 1, 0]}, [7, 2])])
def test_the_weighted_residuals_of_the_points(covariates, residuals):
    problem = Isotonic([0, 0, 1], [2, 1, 0], [1, 3, 2], **covariates)
    assert problem.residuals(Solution.of(heights=Column([1, 1]), coefficients=Column([2]))).values() == residuals


def test_the_distribution_function_of_an_increasing_density_starts_at_zero():
    density = Density([1, 3], shape="increasing", end=4)
    assert fractions(density.cdf(Column([1, 2], [4]))) == [0, 0.5]


def test_inputs_are_ordered_by_whichever_sign_can_be_shown():
    assert Isotonic(["t", 0, "2*t"], [0] * 3, parameters=["t"], assume=["t > 0"]).line.tolist() == [1, 0, 2]


def test_a_problem_is_described_with_its_whole_model():
    problem = Regression([0, 0, 1], [0] * 3, huber=1, covariates=[1, 2, 3], height_min=0, ridge=2)
    assert str(problem) == (
        "convex regression with the huber loss at 1, 1 covariate, bounded heights and a ridge of 2, "
        "3 rows at 2 points in 1 dimension"
    )
    assert str(Regression(**UNEQUAL)) == "convex regression, 3 rows in 1 dimension"
    assert str(Density([1], shape="increasing", end=2)) == "increasing density up to 2, 1 row at 1 point"
    assert str(Density([1])) == "decreasing density from 0, 1 row at 1 point"


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Isotonic([[0, 0]], [0], directions=["increasing"]), "1 directions, but x has 2"),
        (lambda: Density([1], end=2), "an end is for the shape increasing"),
        (lambda: Density([1], shape="increasing"), "needs its upper end"),
        (lambda: Density([1], shape="increasing", origin=0, end=2), "has no origin"),
        (lambda: Isotonic(["t"] * (limits.SYMBOLIC_ROWS + 1), [0], parameters=["t"]), "past the limit"),
    ],
)
def test_keywords_that_do_not_fit(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_the_order_of_the_points_cannot_be_changed():
    problem = Isotonic([2, 1, 1], [0, 0, 0])
    for order in problem.line, problem.points.of_row, problem.ranks:
        with pytest.raises(ValueError, match="read-only"):
            order.sort()
    assert check(Certificate(problem, heights=[0, 0], multipliers={})).proved
