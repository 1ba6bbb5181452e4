"""A claimed optimum with its witness. Nothing here has been checked, beyond its shape."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from symcert.errors import InputError, counted
from symcert.exact.column import Array, Column, Index
from symcert.exact.values import RationalFunction, Value, denominator
from symcert.model.density import Density
from symcert.model.isotonic import Isotonic
from symcert.model.least_squares import LeastSquares
from symcert.model.problem import Problem
from symcert.model.program import Program
from symcert.model.regression import Regression

WITNESSES = {"optimal": ("values", "multipliers"), "infeasible": ("multipliers",), "unbounded": ("values", "ray")}
"""What a program's solution can claim, and the parts that show it."""


@dataclass(frozen=True, eq=False)
class Solution:
    """The parts named in `problem.parts`; None is a part left out. Points are counted from 0 here.

    In a least-squares fit, multipliers[k] belongs to the pair pairs[0][k] -> pairs[1][k], and other pairs have zero.
    `slopes` holds d columns. `chord_multipliers` has an entry for every point, zero at the two ends of the line.
    A density has a multiplier for each point, and a program one for each constraint, in order.
    """

    heights: Column | None = None
    slopes: tuple[Column, ...] | None = None
    pairs: tuple[Index, Index] | None = None
    multipliers: Column | None = None
    chord_multipliers: Column | None = None
    values: Column | None = None
    ray: Column | None = None
    loss: Value | None = None
    outcome: str = "optimal"
    divisors: tuple[Value, ...] = ()
    """Denominators as written, which cancelling may have removed from the values."""

    def denominators(self) -> list[Value]:
        """Those that remain in the values."""
        parts = [getattr(self, field.name) for field in fields(self)] + list(self.slopes or ())
        values = [value for part in parts if isinstance(part, Column) and part.symbolic for value in part]
        found = map(denominator, values if self.loss is None else [*values, self.loss])
        return list(dict.fromkeys(below for below in found if isinstance(below, RationalFunction)))

    def missing(self, problem: Problem) -> list[str]:
        """The parts without which it cannot be proved."""
        needed: tuple[str, ...] = ("heights", "multipliers")
        if isinstance(problem, Program):
            needed = WITNESSES[self.outcome]
        elif isinstance(problem, Regression):
            needed = ("heights", "slopes", "multipliers") if self.chord_multipliers is None else ("heights",)
        return [part for part in needed if getattr(self, part) is None]

    def require_shape(self, problem: Problem) -> None:
        """Refuse parts that the problem has no place for, or that have the wrong length."""
        allowed = problem.parts
        if isinstance(problem, Program):
            allowed = (*WITNESSES[self.outcome], *(["loss"] if self.outcome == "optimal" else []))
        for part in "heights", "slopes", "multipliers", "chord_multipliers", "values", "ray", "loss":
            if (given := getattr(self, part)) is None:
                continue
            if part not in allowed or (self.outcome != "optimal" and not isinstance(problem, Program)):
                raise InputError(f"this solution has no place for {part}", part)
            count, noun = self._expected(problem, part)
            for column in [] if part == "loss" else given if part == "slopes" else [given]:
                if len(column) != count:
                    raise InputError(f"there are {len(column)} {part} for {counted(count, noun)}{_hint(problem)}", part)
        if isinstance(problem, Regression):
            self._require_slopes_and_chords(problem)
        if isinstance(problem, LeastSquares) and self.pairs is not None:
            _require_pairs(problem, *self.pairs)

    def _expected(self, problem: Problem, part: str) -> tuple[int, str]:
        if isinstance(problem, Program):
            return (len(problem.rows), "constraint") if part == "multipliers" else (len(problem.names), "variable")
        if isinstance(problem, LeastSquares) and part == "multipliers":
            return -1 if self.pairs is None else len(self.pairs[0]), "pair"
        return problem.m if isinstance(problem, LeastSquares | Density) else 0, "point"

    def _require_slopes_and_chords(self, problem: Regression) -> None:
        if self.slopes is not None and len(self.slopes) != problem.d:
            raise InputError(f"each slope needs {counted(problem.d, 'coordinate')}, like x", "slopes")
        if self.chord_multipliers is None:
            return
        if problem.line is None or problem.bounded:
            rule = "the chord form needs d = 1, no slope bounds, and assumptions that fix the order of the inputs"
            raise InputError(rule, "chord_multipliers")
        for end in problem.line[[0, -1]]:
            if self.chord_multipliers[end] != 0:
                rule = f"point {end + 1} is an end of the line; a chord goes by its middle point, numbered from 1"
                raise InputError(rule, "chord_multipliers", str(end + 1))


def _hint(problem: Problem) -> str:
    merged = isinstance(problem, LeastSquares) and problem.m < len(problem.y)
    return " (rows that share an input are one point, with one height)" if merged else ""


def _require_pairs(problem: LeastSquares, i: Index, j: Index) -> None:
    def refuse(wrong: Array, reason: str) -> None:
        for k in np.flatnonzero(wrong)[:1]:
            raise InputError(reason, "multipliers", f"{i[k] + 1}->{j[k] + 1}")

    if i.shape != j.shape:
        raise InputError("a pair needs both its ends", "multipliers")
    refuse((np.minimum(i, j) < 0) | (np.maximum(i, j) >= problem.m), f"points are numbered from 1 to {problem.m}")
    refuse(i == j, "a pair needs two different points")
    repeated = np.ones(len(i), np.intp)
    repeated[np.unique(i * problem.m + j, return_index=True)[1]] = 0
    refuse(repeated, "this pair is repeated")
    if isinstance(problem, Isotonic):
        refuse(~problem.precedes(i, j), "there is no such constraint: in i->j, point i must come before j in the order")
