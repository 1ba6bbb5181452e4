"""Witnesses of linear programs in one variable p, each wrong in one way."""

import numpy as np
import pytest
from flint import fmpq

from symcert import SymcertError
from symcert.exact.column import Column
from symcert.exact.polyhedra import Polyhedron, Witness
from symcert.explore import linear

HALF_LINE = [(1, 1), (1, 3)]
"""p <= 1 and p <= 3, so the greatest p is 1."""
SEGMENT = [*HALF_LINE, (-1, 2)]


def greatest(monkeypatch, sites, normal, weights, unbounded=False):
    """`weights` is by site."""
    columns, support = [Column.of([weight]) for weight in weights.values()], np.array([list(weights)])
    witness = Witness([Column([c]) for c in normal], np.array([[0]]), np.array([unbounded]), support, columns)
    for name in "optima_in_floats", "exact_optima":
        monkeypatch.setattr(linear, name, lambda *_: witness)
    return Polyhedron([Column(column) for column in zip(*sites)], len(sites)).maxima([Column([1])])


@pytest.mark.parametrize("weights", [{0: 1, 1: 0}, {1: 0, 0: 1}], ids=str)
def test_a_right_witness(monkeypatch, weights):
    found = greatest(monkeypatch, SEGMENT, (2, -2), weights)
    assert (found.finite.values(), found.infinite.tolist()) == ([1], [0])


FAULTS = {
    "another target": (SEGMENT, (1, -1), {0: fmpq(1, 2), 1: 0}),
    "a negative first weight": (SEGMENT, (1, -1), {2: -1, 0: 0}),
    "a negative second weight": (SEGMENT, (1, -1), {0: 0, 2: -1}),
    "a bound that is not reached": (SEGMENT, (1, -1), {1: 1}),
    "a point outside": (SEGMENT, (3, -1), {1: 1}),
    "a normal with a negative scale": (HALF_LINE, (-3, 1), {1: 1}),
    "a direction that goes nowhere": (HALF_LINE, (0, 0), {0: 1}, True),
    "a direction that loses": (HALF_LINE, (-1, 0), {0: 1}, True),
    "a point for a direction": (HALF_LINE, (1, -1), {0: 1}, True),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_wrong_witness(monkeypatch, fault):
    with pytest.raises(SymcertError, match="witness was rejected"):
        greatest(monkeypatch, *FAULTS[fault])
