"""What a shape must provide: its fits with only some knots or blocks, and a test of whether those were enough."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
from flint import fmpq

from symcert.exact.column import Array, Column, Index, dot
from symcert.exact.sparse import Matrix
from symcert.model.solution import Solution
from symcert.solvers.rounding import PRECISION, is_moderate, places_for, short
from symcert.solvers.terms import Terms


@dataclass(frozen=True)
class Slot:
    """One summand of every height: entries[i] × v[unknowns[i]] at point i."""

    unknowns: Index
    entries: Column


@dataclass(frozen=True)
class Guess:
    """The best restricted fit in floats. Its unknowns are `origin` + `values`, which keeps a large offset exact.

    `forces` has the pull of the terms on each point, and `multipliers` and `tight` an entry for each constraint.
    The units are the sizes of a typical residual and of a typical row's force.
    """

    origin: fmpq
    values: Array
    forces: Array
    multipliers: Array
    tight: Array
    height_unit: float
    force_unit: float

    def can_be_rounded(self) -> bool:
        """Not if floats have failed, or the data are so large or small that they might."""
        finite = all(np.isfinite(part).all() for part in (self.values, self.forces, self.multipliers))
        return finite and is_moderate(self.height_unit, self.force_unit)

    def short_heights(self, heights: Array) -> Column:
        return short(heights, places_for(PRECISION * self.height_unit))

    def short_forces(self) -> Column:
        return short(self.forces, places_for(PRECISION * self.force_unit))


class Restriction(ABC):
    """Heights that are sums of `slots`, in `size` unknowns v with `constraints` v + `constants` <= 0.

    Points in one of the `cells` depend on the same unknowns. A ridge adds Σ_k ridge_weights[k] (ridge v)_k² / 2.
    """

    size: int
    cells: Index
    slots: list[Slot]
    constraints: Matrix
    constants: Column
    ridge: Matrix
    ridge_weights: Column
    has_constants = True
    """Whether adding a constant to every unknown adds it to every height, and changes nothing else."""

    def heights(self, values: Column) -> Column:
        total: Column = dot([slot.entries for slot in self.slots], [values[slot.unknowns] for slot in self.slots])
        return total

    def needed(self, bounds: Terms) -> Terms:
        """Some bounds on one side that, with the shape, imply the rest. Each that is left out saves its term."""
        return bounds

    def likely(self, heights: Array) -> Index:
        """The constraints to start with, given a nearby fit in floats. The others join only if they are violated."""
        return np.arange(self.constraints.height)

    @abstractmethod
    def wanted(self, guess: Guess) -> Index:
        """The points at which the forces call for more freedom, if any."""

    @abstractmethod
    def changed(self, wanted: Index, tight: Array | None = None) -> Self:
        """With that freedom, and without what the `tight` constraints show to be unused."""

    @abstractmethod
    def lifted(self, values: Column | None, forces: Column, multipliers: Column) -> Solution | Index:
        """From the exact restricted optimum, the shape's parts of a solution, or else the points that are `wanted`.

        Without values, the forces and multipliers show that no restricted fit meets the bounds.
        """

    @abstractmethod
    def rounded(self, guess: Guess) -> Solution | None:
        """The shape's parts in short numbers: a fit of exactly that shape, and multipliers that meet (9) exactly and
        balance the forces but for rounding. None if the exact solution is as short, or floats cannot hold this one.
        """
