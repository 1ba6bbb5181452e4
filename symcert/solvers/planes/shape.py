"""What the search and the finishes need to know of the constraints on a fit's shape."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from flint import fmpq

from symcert.exact.column import Array, Column, Index
from symcert.model.regression import Regression
from symcert.solvers.planes.cuts import Cuts
from symcert.solvers.terms import Terms


@dataclass(frozen=True)
class Hint:
    """A guess at the answer, in the search's units. A poor one, NaN included, costs time and nothing else."""

    cuts: Index  # the sites of each inequality
    signs: Index  # of each one's first coefficient, which is 1 or −1 in the search
    multipliers: Array
    bases: Index  # for each point, a face of the lower hull
    values: Array  # of the shape's sites, and then of the covariates' coefficients
    forces: Array  # the derivative of each term of the objective
    limited: Index  # for each term, −1 if its force is at the lower limit, 1 if at the upper, and otherwise 0
    bits: int

    def is_finite(self) -> bool:
        return all(abs(part.astype(float)).max(initial=0) < 1e100 for part in (self.values, self.forces))


class Numbers(Protocol):
    """A shape in one kind of floats. `y` has the values from which a search starts."""

    bits: int
    y: Array
    bases: Index

    def ratios(self, tops: Array, bottoms: Array | int) -> Array: ...

    def cuts(self, heights: Array, /, roughly: bool = False) -> tuple[Index, Array]:
        """The sites and coefficients of the cuts that these values come nearest to violating.

        If asked `roughly`, it may miss some.
        """

    def factorise(self, weights: Array, sites: Index, coefficients: Array, stiffness: Array) -> Callable[..., Array]:
        """The solver of W + Aᵀ diag(stiffness) A, where A has a row per cut."""


class Shape(ABC):
    """Linear inequalities, called cuts, on some sites. A concave fit is turned upside down, so every fit is convex.

    The first `count` sites have unknown values, and the m heights are the first of those. The others have the fixed
    values that `origin` ends with. Floats see an unknown as its distance from the origin, in its own `units`.
    The unit of a height is the `spread`. `terms` are what the objective has on unknowns that are not heights.
    """

    problem: Regression
    count: int
    origin: Column
    units: Column
    spread: fmpq
    terms: list[Terms]
    has_equalities = False
    """Whether some cuts come in opposite pairs. The search gives them room by raising the first fixed site a little."""
    must_be_feasible = False
    """Whether the least violation is dear. A point below another's plane gets that plane's slopes, and their ridge."""

    @abstractmethod
    def doubles(self) -> Numbers: ...

    @abstractmethod
    def wider(self, bases: Index, bits: int) -> Numbers | None:
        """Numbers of so many bits in which every cut is a true one, if there are any."""

    @abstractmethod
    def seeds(self, numbers: Any) -> tuple[Index, Array]:
        """Cuts for a search to start from, in its `doubles`."""

    @abstractmethod
    def exactly(self, sites: Index, signs: Index) -> tuple[Cuts, Array]:
        """The cuts of those rows of a hint that make one, and which rows they are."""

    def mended(self, sites: Index, signs: Index) -> Index:
        """These rows of a hint, with other sites in any that only nearly makes a cut."""
        return sites

    @abstractmethod
    def examine(self, values: Column, bases: Index) -> tuple[tuple[Column, ...], Cuts]:
        """Some cuts that the values violate. If there are none, the problem's slopes are feasible."""

    @abstractmethod
    def tangents(self, values: Column, bases: Index) -> tuple[Column, tuple[Column, ...]]:
        """For values that are nearly feasible, the height and the problem's slopes of a plane at each point."""

    @abstractmethod
    def lifted(self, cuts: Cuts, multipliers: Column) -> tuple[Index, Index, Column, Column]:
        """The pairs i, j with their λ_ij, which may repeat, and each point's ν_i under constant returns."""
