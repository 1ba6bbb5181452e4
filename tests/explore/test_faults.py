"""A fault planted in any search gives an error or the right answer, and never a wrong one."""

import random
from dataclasses import replace

import numpy as np
import pytest
from explore.test_predictions import parabola, square
from explore.test_questions import unequal
from flint import fmpq

from symcert import Certificate, Isotonic, Regression, SymcertError, find_counterexample, predict, solve, solvers
from symcert.exact.column import Column
from symcert.explore import (
    flow_paths,
    flows,
    interpolate,
    interpolation,
    linear,
    pooled_fit,
    response_range,
    sensitivity,
    slope_range,
    stability,
)
from symcert.kernel.questions.responses import Bend
from symcert.kernel.questions.shapes import Hull

REJECTED = pytest.raises(SymcertError, match="witness was rejected")
HALF = fmpq(1, 2)


def pyramid():
    """|x| + |y| on a cross and one more point, with the slopes that the formula has."""
    x = [[0, 0], [2, 0], [-2, 0], [0, 2], [0, -2], [3, 3]]
    heights = [abs(a) + abs(b) for a, b in x]
    return Certificate(Regression(x, heights), heights=heights, slopes=np.sign(x), multipliers={})


def plant(monkeypatch, fault):
    def faulty(search):
        return lambda *asked: fault(search(*asked))

    for name in "optima_in_floats", "exact_optima":
        monkeypatch.setattr(linear, name, faulty(getattr(linear, name)))


def lowered(witness):
    """Planes that are still feasible, but fall short."""
    first, *rest = witness.normals
    return replace(witness, normals=[first + rest[-1], *rest])


FAULTS = {
    "planes too low": lowered,
    "planes upside down": lambda w: replace(w, normals=[-column for column in w.normals]),
    "planes taken for walls": lambda w: replace(w, normals=[*w.normals[:-1], w.normals[-1] * 0]),
    "weights doubled": lambda w: replace(w, weights=[column * 2 for column in w.weights]),
    "weights at other points": lambda w: replace(w, support=(w.support + 1) % 6),
    "said to be unbounded": lambda w: replace(w, unbounded=~w.unbounded),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("question", [lambda fit: predict(fit, ["1/2", "1/4"]), lambda fit: slope_range(fit, 1)])
def test_a_faulty_linear_program(monkeypatch, fault, question):
    plant(monkeypatch, FAULTS[fault])
    with REJECTED:
        question(pyramid())


def test_a_negative_weight_proves_no_bound(monkeypatch):
    """(1, 0) is 3/2 (0, 0) − 1/2 (−2, 0), which would hold the envelope down to −1, where a feasible plane is."""
    weights, plane = [Column.of([3 * HALF]), Column.of([-HALF])], [Column([c]) for c in (0, -1, 0, -1)]
    false = {"weights": weights, "support": np.array([[0, 2]]), "normals": plane}
    plant(monkeypatch, lambda w: replace(w, **false) if w.reaching.size == 1 else w)
    with REJECTED:
        predict(pyramid(), [1, 0])


def test_a_plane_must_pass_through_its_point(monkeypatch):
    """The plane 0 is feasible and has the slope 0, but at (2, 0) every slope in x is at least 1."""
    zero = [Column([c]) for c in (0, 0, 0, -1)]
    plant(monkeypatch, lambda w: replace(w, normals=zero, reaching=w.reaching * 0) if w.reaching.size > 1 else w)
    with REJECTED:
        slope_range(pyramid(), 2)


def test_random_damage_never_changes_an_answer(monkeypatch):
    rng, at = random.Random(0), [["1/2", "1/4"], [1, 1], [5, 0]]
    fits = [pyramid(), square()]
    right = [[found.rules() for found in predict(fit, at)] for fit in fits]

    def damaged(witness):
        name = rng.choice(["normals", "weights", "reaching", "support", "unbounded"])
        part = getattr(witness, name)
        if isinstance(part, np.ndarray):
            part = part.copy()
            part.flat[rng.randrange(part.size)] = rng.choice([0, 1, part.max()])
        else:
            part, k = list(part), rng.randrange(len(part))
            part[k] += Column([rng.choice([-1, 0, 0, 1]) for _ in range(len(part[k]))])
        return replace(witness, **{name: part}) if rng.random() < 0.7 else witness

    plant(monkeypatch, damaged)
    errors = 0
    for trial in range(30):
        try:
            assert [found.rules() for found in predict(fits[trial % 2], at)] == right[trial % 2]
        except SymcertError, IndexError:
            errors += 1
    assert 0 < errors < 30


def test_a_wrong_guess_at_the_highest_plane_is_corrected(monkeypatch):
    monkeypatch.setattr(linear, "highest_normals", lambda _, targets: np.zeros(len(targets[0]), int))
    assert [found.planes for found in predict(pyramid(), [[5, 4], [-3, 1], [0, -7]])] == [9, 3, 7]


@pytest.mark.parametrize(
    ("heights", "alpha"),
    [
        ([0, 2, 0], {}),  # not feasible
        ([3, 3, 3], {}),  # not below
        ([-1, -1, -1], {0: fmpq(2, 3), 2: fmpq(1, 3)}),  # too far below
        ([0, 0, 0], {0: fmpq(1)}),  # another input
        ([0, 0, 0], {2: fmpq(1, 3)}),  # weights that do not sum to 1
        ([0, 0, 0], {0: fmpq(-2, 3), 1: fmpq(2), 2: fmpq(-1, 3)}),
    ],
)
def test_a_faulty_hull(monkeypatch, heights, alpha):
    monkeypatch.setattr(interpolation, "hull_of", lambda *_: Hull(Column(heights), (Column([0] * 3),), lambda i: alpha))
    with REJECTED:
        interpolate(unequal(), [0, 2, 0])


def test_a_pair_that_is_not_in_order(monkeypatch):
    monkeypatch.setattr(interpolation, "hull_of", lambda *_: Hull(Column([0, 0]), (), lambda i: {0: fmpq(1)}))
    with REJECTED:
        interpolate(Isotonic([0, 1], [0, 0]), [0, 1])


@pytest.mark.parametrize(
    "walks",
    [
        [((1, 0), 1), ((2, 3), 1)],  # the cycle is missing
        [((1, 0), 1), ((2, 3), 1), ((1, 2), 1), ((2, 1), 1)],  # a path ends at a source
        [((1, 0), 1), ((2, 3), 1), ((1, 2, 1), 2), ((2, 1, 2), -1)],
    ],
)
def test_faulty_paths(monkeypatch, walks):
    certificate = Certificate(Regression(range(4), [-1, 1, 1, -1]), heights=[0] * 4, chord_multipliers={2: 1, 3: 1})
    monkeypatch.setattr(flows, "_walks", lambda edges: walks)
    with REJECTED:
        flow_paths(certificate)


@pytest.mark.parametrize(
    ("search", "fault"),
    [
        ("_straight_step", lambda path, way: fmpq(100 * way)),
        ("_straight_step", lambda path, way: fmpq(-way, 8)),
        ("_first_bend", lambda path, rate, step: Bend(step / 2, step)),
        ("_first_bend", lambda path, rate, step: Bend(step * 1000, step * 1001)),
    ],
)
def test_a_faulty_bend(monkeypatch, search, fault):
    monkeypatch.setattr(sensitivity, search, fault)
    with REJECTED:
        response_range(parabola(), 2)


@pytest.mark.parametrize(
    "question", [lambda fit: stability(fit, [1, 2, 0]), pooled_fit, lambda fit: response_range(fit, 2)]
)
def test_a_solver_that_answers_another_problem_or_errs(monkeypatch, question):
    fit = solve(unequal(), "fast")
    monkeypatch.setattr(solvers, "solve", lambda problem, method: fit)
    with REJECTED:
        question(fit)
    monkeypatch.setattr(solvers, "solve", unproved)
    with pytest.raises(SymcertError, match="certificate is rejected"):
        question(fit)


def unproved(problem, method):
    slopes = {"slopes": [0] * problem.m} if "slopes" in problem.layouts else {}
    return Certificate(problem, heights=[99] * problem.m, multipliers={}, **slopes)


def test_a_counterexample_is_proved(monkeypatch):
    monkeypatch.setattr(solvers, "solve", unproved)
    with pytest.raises(SymcertError, match="certificate is rejected"):
        find_counterexample(lambda fit: False)
