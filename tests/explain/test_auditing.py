"""Another tool's fitted values, measured against the exact fit."""

import pytest
import sympy
from cases import UNEQUAL

from symcert import (
    InputError,
    Isotonic,
    Regression,
    audit,
)


def test_audit():
    problem, q = Regression(**UNEQUAL), sympy.Rational
    pooled = audit(problem, [1.0, 1.0, 1.0])
    assert (pooled.feasible, pooled.violation, pooled.gap, pooled.error, pooled.error_row) == (
        True,
        0,
        q(2, 19),
        q(7, 19),
        3,
    )
    raw = audit(problem, [0, 2, 0])
    assert (raw.feasible, raw.violation, raw.violation_row, raw.gap, raw.error_row) == (False, 2, 2, -q(36, 19), 1)
    split = audit(Isotonic([5, 0, 0], [2, 0, 1]), [2, 0.25, 0.75])
    assert (split.feasible, split.violation, split.violation_row) == (False, q(1, 4), 2)
    assert audit(problem, ["24/19", "20/19", "12/19"]).error == 0
    for fitted in [1, 1], [1, float("nan"), 1]:
        with pytest.raises(InputError, match="fitted"):
            audit(problem, fitted)
