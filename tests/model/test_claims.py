"""Claims with sums and indices. The fit is the three-point example, with heights 24/19, 20/19 and 12/19."""

import pytest

from symcert import Certificate, Density, InputError, Isotonic, Program, Regression, check, prove, solve

FIT = solve(Regression(x=[0, 1, 3], y=[0, 2, 0], weights=[1, 2, 1]))
DENSITY = solve(Density(x=[1, 2, 4, 5], counts=[1, 3, 1, 3]))  # steps of 1/4 and 1/6, each with half of the mass


def status(claim, certificate=FIT):
    return check(certificate.replace(claims=[claim])).status


@pytest.mark.parametrize(
    ("claim", "true"),
    [
        ("sum(i, heights[i]) == 56/19", True),
        ("sum(i, heights[i]) == 55/19", False),
        ("sum(i, weights[i]*heights[i]) == sum(i, weights[i]*y[i])", True),
        ("sum(i, i*heights[i]) == 100/19", True),
        ("sum(i, heights[i+1] - heights[i]) == -12/19", True),
        ("sum(i, heights[i-1]) == 44/19", True),
        ("sum(i, j, heights[i]*y[j]) == 112/19", True),
        ("heights[i] > 0 for all i", True),
        ("heights[i] > 1 for all i", False),
        ("heights[i] > 1 for all i <= 2", True),
        ("heights[i] > 1 for all 2 <= i <= 3", False),
        ("heights[i + 1] < heights[i] for all i", True),
        ("heights[i] >= y[i] for all i", False),
        ("heights[i] >= y[i] for all i != 2", True),
        ("heights[i] > heights[j] for all i, j with x[i] < x[j]", True),
        ("heights[i] > heights[j] for all i, j", False),
        ("sum(j, multipliers[i->j] - multipliers[j->i]) == weights[i]*(y[i] - heights[i]) for all i", True),
    ],
)
def test_sums_and_indices(claim, true):
    assert status(claim) == ("proved" if true else "rejected")


def test_a_failure_names_the_index():
    assert "at i = 3" in str(check(FIT.replace(claims=["heights[i] > 1 for all i"])))


@pytest.mark.parametrize(
    ("claim", "says"),
    [
        ("heights[i] > 0", "there is no point 'i'"),
        ("heights[1] > 0 for all i", "gives it a range"),
        ("heights[i] > 9 for all i > 3", "claims nothing"),
        ("heights[i] > 1 for all i with 0 <= 0,5*i <= 5", "comma between digits"),
        ("heights[i] > 0 for all i and heights[i] <= 1", "a condition or a further claim"),
        ("heights[i] > 0 for all i > 1, heights[i] <= 1", "a condition or a further claim"),
        ("heights[i] > 0 for all i with i > 1 and y[j] <= 1 for all j", "a condition or a further claim"),
        ("heights[i + 3] > 9 for all i", "claims nothing"),
        ("sum(i, heights[i]) > 0 for all i", "has a meaning here already"),
        ("sum(x, heights[x]) > 0", "has a meaning here already"),
        ("sum(heights[1]) > 0", "index first"),
        ("heights[2*i] > 0 for all i", "gives it a range"),
    ],
)
def test_what_has_no_single_meaning_is_refused(claim, says):
    with pytest.raises(InputError, match=says):
        status(claim)


def test_one_letter_is_not_both_a_row_and_a_point():
    tied = solve(Isotonic(x=[0, 0, 1], y=[0, 2, 5]))
    assert status("sum(r, fitted[r]) == 7", tied) == "proved"
    with pytest.raises(InputError, match="both 3 rows and 2 points"):
        status("fitted[i] >= heights[i] for all i", tied)


def test_indices_beside_parameters():
    family = solve(Regression(x=[0, 1, 3], y=[0, "t", 0], weights=[1, 2, 1], parameters=["t"]))
    assert status("heights[i] >= 0 for all i and t >= 0", family) == "proved"
    assert status("heights[i] >= 0 for all i", family) == "rejected"
    with pytest.raises(InputError, match="may not depend on the parameters"):
        status("heights[i] >= 0 for all i with y[i] > 0", family)


def test_the_log_likelihood():
    assert status("mean_log_likelihood == (log(1/4) + log(1/6))/2", DENSITY) == "proved"
    assert status("mean_log_likelihood > -1.589", DENSITY) == "rejected"  # log(24)/2 is 1.58903
    negative = Certificate(DENSITY.problem, heights=[1, 1, 1, -3], multipliers=[0] * 4)
    assert status("mean_log_likelihood < 0", negative) == "rejected"


def test_a_claim_about_a_bound_is_about_that_solution():
    bound = FIT.replace(heights=[1, 1, 1], slopes=[0, 0, 0], multipliers={}, gap=10, claims=["heights[1] == 1"])
    for verdict in check(bound, gap=100), prove("loss > 1", bound):
        assert "is about this solution, which is not proved optimal" in str(verdict)
        assert "other optimal" not in str(verdict)
    assert "about this solution" not in str(prove("y[2] == 2", bound))


def test_predictions():
    assert status("envelope(2) == 16/19") == "proved"  # halfway from 20/19 to 12/19
    assert status("envelope(2) == 17/19") == "rejected"
    assert status("planes(x[i]) == heights[i] for all i") == "proved"
    assert "about this solution" in str(check(FIT.replace(claims=["planes(2) == 16/19"])))
    assert "about this solution" not in str(check(FIT.replace(claims=["envelope(2) == 16/19"])))
    with pytest.raises(InputError, match="no finite value"):
        status("envelope(4) > 0")


def test_a_prediction_from_heights_that_are_not_convex_proves_nothing():
    square = Regression(x=[[0, 0], [2, 0], [0, 2], [2, 2], [1, 1]], y=[0, 0, 0, 0, 1])
    bump = Certificate(square, heights=[0, 0, 0, 0, 1], slopes=[[0, 0]] * 5, multipliers={})
    assert status("lowest(1, 1/2) <= envelope(1, 1/2)", bump) == "rejected"


def test_a_shifted_index_narrows_only_its_own_relation():
    assert status("heights[i] > 1 and heights[i] > heights[i+1] for all i") == "rejected"  # the third height is 12/19
    assert status("1 < heights[i] > heights[i+1] for all i") == "rejected"
    assert status("i <= 2 and heights[i] > heights[i+1] for all i") == "rejected"
    assert "i runs from 1 to 2" in str(check(FIT.replace(claims=["heights[i] > heights[i+1] for all i"])))
    with pytest.raises(InputError, match="claims nothing"):
        status("sum(i, heights[i+3]) == 0")


def test_each_index_of_an_entry_has_its_own_range():
    plane = solve(Regression(x=[[0, 0], [1, 0], [0, 7]], y=[0, 1, 2]))
    assert status("sum(i, k, x[i][k]) == 8", plane) == "proved"
    assert status("x[i][k] <= 1 for all i, k", plane) == "rejected"


def test_a_range_beyond_the_assumptions_is_not_proved():
    family = solve(Regression(x=[0, 1, 3], y=[0, "t", 0], weights=[1, 2, 1], parameters=["t"], assume=["t >= 1"]))
    assert status("loss > 0 for all t >= 2", family) == status("loss > 0 for all real t >= 2", family) == "proved"
    assert status("loss > 0 for all t >= 0", family) == status("loss > 0 for all t", family) == "undecided"


def test_indices_take_a_limited_number_of_values(monkeypatch):
    monkeypatch.setattr("symcert.exact.limits.INSTANCES", 8)
    with pytest.raises(InputError, match="limit"):
        status("sum(i, j, heights[i]*heights[j]) > 0")


def test_a_prediction_is_particular_if_the_heights_are_even_where_the_slopes_are_not():
    """Any height between the two responses is a median, and the ridge leaves only the slope 0."""
    problem = Regression([0, 0], [0, 1], quantile="1/2", ridge=1)
    for height in 0, 1:
        fit = Certificate(problem, heights=[height], slopes=[0], multipliers={}, claims=[f"planes(2) == {height}"])
        assert check(fit).proved
        assert "about this solution" in str(check(fit))
    assert str(check(solve(problem.replace(quantile=None)).replace(claims=["planes(2) == 1/2"]))) == "proved"


def test_the_loss_of_a_family_is_taken_in_each_case():
    family = solve(Isotonic([1, 2], ["t", 0], quantile="1/2", parameters=["t"]))
    assert status("loss == max(t, 0)/2", family) == "proved"
    assert status("loss == 0", family) == "rejected"


def test_every_part_of_a_range_counts():
    problem = Isotonic([0], ["s + t"], parameters=["s", "t"], assume=["s > 0", "t > 0"])
    family = Certificate(problem, heights=["s + t"], multipliers={})
    assert status("heights[1] > 2 for all s > 1, t > 1", family) == "proved"
    assert status("heights[1] > 0 for all s, t > 1", family) == "undecided"  # it is false at s = −t
    assert status("heights[1] > 1 for all t > 1, s", family) == "undecided"
    assert status("heights[i] < 24/19 for all i > 1, i < 3") == "proved"
    with pytest.raises(InputError, match="claims nothing"):
        status("heights[1] < 0 for all s < 0", family)


def test_a_verdict_gives_both_ends_of_a_shortened_range():
    fit = Certificate(Isotonic(range(4), range(4)), heights=range(4), multipliers={})
    assert "i runs from 1 to 3" in str(check(fit.replace(claims="heights[i] < heights[i+1] for all i")))


def test_a_claim_may_name_a_variable_with_a_lowered_digit():
    nearest = solve(Program(variables=["x₁"], minimize="(x₁ - 3)^2"))
    assert (status("x₁ == 3", nearest), status("x₁ == 2", nearest)) == ("proved", "rejected")
