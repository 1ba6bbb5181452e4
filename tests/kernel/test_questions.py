"""Witnesses for the questions about a fit, each of which breaks one requirement and would give a false answer."""

import pytest
from flint import fmpq
from sympy import oo

from symcert import (
    Certificate,
    InputError,
    Isotonic,
    NotProvedError,
    Regression,
    SymcertError,
    interpolate,
    predict,
    solve,
)
from symcert.exact.column import Column
from symcert.explore import pooled_fit, response_range
from symcert.explore.kinds import hull_of
from symcert.kernel.questions.flows import decomposed
from symcert.kernel.questions.pooling import pooled_heights
from symcert.kernel.questions.predictions import rules, slope_ranges
from symcert.kernel.questions.responses import Bend, Path
from symcert.kernel.questions.shapes import Hull, breach_of_shape, refutation

LINE = Regression([0, 1, 3], [0, 0, 0])
HALF = fmpq(1, 2)
HULLS = {
    "length less m is 1": ([0, 0, 0], [0, 0, 0], [0, 0, 0, 0], {}),
    "length less m is -1": ([0, 0, 0], [0, 0, 0], [0, 0], {}),
    "a height's drop is -1": ([0, 0, 0], [1, 1, 1], [0, 0, 0], {0: 1}),
    "α_j is -1/2": ([0, -1, 0], [-1, -1, 0], [0, 0, HALF], {1: 3 * HALF, 2: -HALF}),
    "α_j − 1 is 1": ([-1, -1, -1], [-2, -2, -2], [0, 0, 0], {0: 2}),
    "no bound applies, is -3": ([3, 2, 0], [2, 1, -1], [-1, -1, -1], {2: 1}),
}
"""By what fails: feasible heights, and the heights, slopes and α of a hull under them."""


@pytest.mark.parametrize("failure", HULLS)
def test_no_hull_shows_a_breach_by_feasible_heights(failure):
    theta, heights, slopes, alpha = HULLS[failure]
    with pytest.raises(SymcertError, match=failure):
        breach_of_shape(LINE, Column(theta), Hull(Column(heights), (Column.of(slopes),), lambda i: alpha))


def test_the_slopes_of_a_hull_must_meet_their_bounds():
    rising = Column([0, 1, 3])
    with pytest.raises(SymcertError, match="slope_max"):
        breach_of_shape(LINE.replace(slope_max=0), rising, Hull(rising, (Column([1, 1, 1]),), lambda i: {}))


def test_every_coordinate_adds_to_the_allowance():
    """Slopes of at most 1 and 2 climb by 3 from (0, 0) to (1, 1)."""
    problem = Regression([[0, 0], [1, 1]], [0, 0], slope_min=-5, slope_max=[1, 2])
    violation = interpolate(problem, [0, 7]).violation
    assert (violation.allowance, violation.amount) == (3, 4)


def test_heights_on_their_bounds_are_feasible():
    assert interpolate(LINE.replace(height_min=0, height_max=3), [0, 1, 3]).feasible


def test_a_breach_refutes_feasibility():
    (failure,) = refutation(interpolate(LINE, [0, 2, 0]).violation.breach).failures
    assert str(failure).startswith("feasibility (6) at 2: the breach of Jensen's inequality with α_1 = 2/3, α_3 = 1/3,")


@pytest.mark.parametrize(
    ("step", "bend", "failure"),
    [
        (-HALF, None, "the first step, in its direction"),
        (0, None, "the first step, in its direction"),
        (3, None, "whether the first step bends"),
        (HALF, (0, 1), "a piece's length"),
        (HALF, (1, HALF), "a piece's length"),
        (HALF, (2, 3), "whether a piece bends"),
        (HALF, (HALF, 3), "whether a piece bends"),
        (HALF, (HALF, 1), "heights that turn"),
    ],
    ids=str,
)
def test_only_the_first_bend_ends_a_range(step, bend, failure):
    """The first of the responses 0 and 1 can rise by 1 before they are pooled."""
    path = Path(solve(Isotonic([0, 1], [0, 1])), 0, solve, hull_of)
    assert path.end(1, HALF, lambda *_: Bend(fmpq(1), fmpq(2)))[0] == 1
    with pytest.raises(SymcertError, match=failure):
        path.end(1, fmpq(step), lambda *_: Bend(*map(fmpq, bend)))


def test_a_path_is_straight_while_a_slope_is_held_at_its_bound():
    held = solve(Regression([0, 1], [0, 3], slope_max=1))
    assert Path(held, 1, solve, hull_of).is_straight(fmpq(0), fmpq(5))
    assert response_range(held, 2).lowest == 1


def test_a_path_needs_plain_least_squares():
    median = Certificate(Isotonic([0], [0], quantile="1/2"), heights=[0], multipliers={})
    with pytest.raises(InputError, match="needs least squares"):
        Path(median, 0, solve, hull_of)


@pytest.mark.parametrize(("y", "ends"), [([5, 5], (-oo, 6)), ([5, 6], (6, oo))], ids=str)
def test_a_slope_bound_is_part_of_the_active_set(y, ends):
    found = response_range(solve(Regression([0, 1], y, slope_max=1)), 2)
    assert (found.lowest, found.highest) == ends


def test_a_long_step_away_from_a_slack_inequality_loosens_nothing():
    end, rate = Path(solve(Isotonic([0, 1], [5, 6])), 1, solve, hull_of).end(1, fmpq(3), None)
    assert (end, rate.values()) == (None, [0, 1])


@pytest.mark.parametrize(
    ("walks", "failure"),
    [
        ([((0, 1, 2), 1), ((0, 1, 2), 0)], "a walk's amount"),
        ([((0, 1, 2), 1), ((1,), 1)], "number of edges"),
        ([((0, 1, 2), 2)], "less the walks"),
        ([((0, 1), 1), ((1, 2), 1)], "the start of a path"),
    ],
    ids=str,
)
def test_walks_that_are_not_paths_from_sources_to_sinks(walks, failure):
    chain = Certificate(Isotonic([0, 1, 2], [1, 0, -1]), heights=[0] * 3, multipliers={"1->2": 1, "2->3": 1})
    with pytest.raises(SymcertError, match=failure):
        decomposed(chain, lambda edges: walks)


def test_a_tight_inequality_is_found_behind_a_slack_one_that_breaks_further():
    assert Path(solve(Isotonic([0, 1, 2], [0, 0, 1])), 2, solve, hull_of)._loosens(Column([0, 1, 9]))


def test_only_a_checked_fit_has_paths_or_predictions():
    with pytest.raises(NotProvedError):
        decomposed(Certificate(Isotonic([0], [0]), heights=[1], multipliers={}), lambda edges: [])
    impossible = solve(LINE.replace(height_min=[0, 2, 0], height_max=[0, 2, 0]))
    for ask in lambda: decomposed(impossible, lambda edges: []), lambda: slope_ranges(impossible, [0]):
        with pytest.raises(InputError, match="infeasible"):
            ask()
    for at in [], [Column([0]), Column([0])]:
        with pytest.raises(SymcertError, match="the coordinates given"):
            rules(solve(LINE), at)


def test_pooling_weights_the_slopes_by_the_gaps_and_then_clips_them():
    """The raw slopes 3, 0, 4 over the gaps 1, 2, 1 pool to 1, 1, 4."""
    problem = Regression([5, 1, 2, 4], [8, 1, 4, 4])
    assert (2 * pooled_heights(problem, solve)).values() == [17, 3, 5, 9]
    assert (4 * pooled_heights(problem.replace(slope_max=3), solve)).values() == [31, 7, 11, 19]
    assert pooled_fit(Regression([0, 1], [0, 3], slope_max=1)).heights == [1, 2]


def test_the_higher_of_two_neighbours_planes_counts_also_below_zero():
    fit = Certificate(Regression([0, 4], [-9, -9]), heights=[-9, -9], slopes=[-1, 1], multipliers={})
    assert [(found.planes, found.point) for found in predict(fit, [1, 3])] == [(-10, 1), (-10, 2)]


def test_outside_the_hull():
    on_line = solve(Isotonic([4, 2, 3], [0, 0, 0]))
    assert [found.outside for found in predict(on_line, [1, 2, "5/2", "7/2", 4, 5])] == [1, 0, 0, 0, 0, 1]
    in_plane = solve(Isotonic([[1, 2], [3, 2], [1, 4]], [0, 0, 0]))
    assert [found.outside for found in predict(in_plane, [[1, 2], [2, 3], [3, 3], [0, 3]])] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("problem", "claim", "message"),
    [
        (LINE, "planes(1, 1) == 0", "takes 1 rational number"),
        (LINE, "planes(sqrt(2)) == 0", "takes 1 rational number"),
        (LINE.replace(huber=1), "highest(1) == 0", "all optimal fits"),
        (LINE.replace(y=["t", 0, 0], parameters=["t"]), "planes(1) == 0", "without parameters"),
    ],
)
def test_predictions_that_no_claim_can_name(problem, claim, message):
    with pytest.raises(InputError, match=message):
        Certificate(problem, heights=[0, 0, 0], slopes=[0, 0, 0], claims=[claim])


def test_a_convex_fit_is_asked_at_the_nearest_points():
    fit = Certificate(Regression(range(4), [0, 1, 4, 9]), heights=[0, 1, 4, 9], slopes=[0, 2, 4, 6], multipliers={})
    predictions = predict(fit, ["5/4", "9/4", -1])
    assert [(4 * found.planes, found.outside) for found in predictions] == [(6, False), (20, False), (0, True)]
