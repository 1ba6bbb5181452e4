"""A rejection is explained in the writer's own numbers, and a slip is named only if it explains all."""

import pytest
from cases import BLOCKS, BUMP, CHORDS, LINE, unequal

from symcert import (
    Certificate,
    Isotonic,
    Regression,
    diagnose,
    solve,
)
from symcert.errors import UndecidedError
from symcert.explain.diagnosis import fit_is_right


def said(certificate):
    return " ".join(diagnose(certificate))


WRONG_WITNESS, NOT_OPTIMAL = "The fit is optimal, but this witness is wrong.", "The fit is not optimal"


@pytest.mark.parametrize(
    ("changes", "phrases"),
    [
        ({"multipliers": {"2->1": "48/19", "2->3": "24/19"}}, ["are twice", WRONG_WITNESS]),
        ({"multipliers": {"2->1": "48/19", "2->3": "24/19"}, "loss": "72/19"}, ["and the loss are twice"]),
        ({"multipliers": {"2->1": "-24/19", "2->3": "-12/19"}}, ["negated", WRONG_WITNESS]),
        ({"multipliers": {"2->1": "8/19", "2->3": "4/19"}}, ["1/3 times"]),
        ({"multipliers": {"1->2": "24/19", "3->2": "12/19"}}, ["reversed", "1·(24/19 − 0) + 24/19 = 48/19"]),
        ({"loss": "72/19"}, ["The loss here is 36/19", "twice", "witness is valid"]),
        ({"loss": "1.895"}, ["rounded"]),
        (
            {
                "heights": ["1.263", "1.053", "0.632"],
                "slopes": ["-0.21"] * 3,
                "multipliers": {"2->1": "1.26", "2->3": "0.63"},
            },
            ["rounded from the exact"],
        ),
        (
            {"heights": [1, 1, 1], "slopes": [0, 0, 0], "multipliers": {"2->1": 1, "2->3": 1}},
            ["(9) at 2 reads 1·(-1) + 1·2 = 1", NOT_OPTIMAL, "loss 36/19, against 2", "pooling slopes"],
        ),
        ({"heights": [0, 2, 0], "slopes": [2, 2, -1], "multipliers": {}}, ["opposite shape", "not even feasible"]),
        ({**CHORDS, "heights": ["6/7", "5/7", "3/7"], "chord_multipliers": {2: "3/7"}}, ["weights were ignored"]),
    ],
)
def test_slips_are_named(changes, phrases):
    text = said(unequal(**changes))
    assert all(phrase in text for phrase in phrases), text


def test_a_slip_that_does_not_explain_everything_is_not_named():
    text = said(unequal(multipliers={"2->1": "48/19", "2->3": "25/19"}))
    assert WRONG_WITNESS in text
    assert not any(word in text for word in ("twice", "times", "reversed", "rounded", "pooling"))
    assert diagnose(unequal()) == []


def test_chord_multipliers_on_the_scale_of_slopes():
    best = solve(Regression([0, 1, 3, 7], [0, 5, 5, 0]))
    lam = best.multipliers  # λ_{i,i−1} = μ_i h_i, so this is μ_i h_{i−1} h_i
    text = said(best.replace(solution={"heights": best.heights, "chord_multipliers": {2: lam[2, 1], 3: 2 * lam[3, 2]}}))
    assert "c_i/(h_{i−1} h_i)" in text


def test_diagnosis_of_other_kinds():
    assert "8 times" in said(Certificate(BLOCKS, heights=["1/4", "1/4", "1/6", "1/6"], multipliers=[4, 0, 10, 0]))
    assert "[1/4, 1/4, 1/6, 1/6]" in said(Certificate(BLOCKS, heights=["1/5"] * 4, multipliers=[0] * 4))
    assert "loss 6, against 9" in said(Certificate(LINE, values={"u": 3, "v": 0}, multipliers={}))
    assert "opposite shape" in said(Certificate(Isotonic([1, 2], [3, 0]), heights=[3, 0], multipliers={}))
    assert "At t = 1: the fit is not optimal" in said(Certificate(BUMP, heights=[0, "t", 0], chord_multipliers={}))


def test_heights_whose_shape_is_undecided_are_not_called_right(monkeypatch):
    """These heights have the least loss, which is 1, but are not convex."""

    def give_up(*_):
        raise UndecidedError("too large")

    problem = Regression([0, 0, 1, 2], [0, 0, 2, 0], quantile="1/2")
    bent = Certificate(problem, heights=[0, 1, -1])
    assert problem.loss(bent.solution) == 1 == solve(problem).loss
    assert fit_is_right(bent) is False
    monkeypatch.setattr("symcert.explain.feasibility.hull_of", give_up)
    assert fit_is_right(bent) is None
