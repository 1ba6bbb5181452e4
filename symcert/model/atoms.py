"""Atoms: the convex functions whose sum a form minimises. Each is a function f of some affine arguments e."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from symcert.exact.bounds import clipped, only_where
from symcert.exact.column import Column, Index
from symcert.exact.region import Region
from symcert.exact.sparse import Matrix
from symcert.exact.values import ZERO, Value
from symcert.model.blocks import Block
from symcert.model.linear import Entries, Linear, ones, spread
from symcert.model.losses import Loss
from symcert.model.requirement import Places, Requirement
from symcert.model.signs import signs_throughout

type Interval = tuple[Column, Column]
"""The least and the greatest value of each entry. Where they cannot differ, both are the same object."""


@dataclass(frozen=True, eq=False)
class Atom(ABC):
    argument: Linear
    places: Places

    @property
    def own_block(self) -> Block | None:
        """The block of which each argument has just one variable, if there is one."""
        first, *others = self.argument.terms
        return first.block if isinstance(first, Entries) and not others else None

    @property
    def part(self) -> str:
        """The part in which a solution may state a subgradient, if any."""
        return ""

    @property
    def kinked(self) -> bool:
        return False

    @property
    def hessian(self) -> Matrix | None:
        """A matrix that must be positive semidefinite for this to be convex, if that is not so by construction."""
        return None

    @property
    def has_domain(self) -> bool:
        return False

    def domain(self, e: Column) -> Iterator[Requirement]:
        """What e must meet for f to have a value there."""
        yield from ()

    @abstractmethod
    def value(self, e: Column, region: Region) -> Value | None:
        """f(e), if it is rational."""

    @abstractmethod
    def subgradients(self, e: Column, region: Region) -> Interval:
        """Every u between these is a subgradient of f at e."""

    def balance(self, e: Column, rest: Column, region: Region) -> Interval:
        """The subgradients in its own block, added to the `rest` of the Lagrangian's gradient there."""
        low, high = self.subgradients(e, region)
        (term,) = self.argument.terms
        if low is high:
            total = term.transposed(low) + rest
            return total, total
        if isinstance(term, Entries) and isinstance(term.factors, int):
            ends = term.transposed(low) + rest, term.transposed(high) + rest
            return ends if term.factors > 0 else (ends[1], ends[0])
        raise TypeError("an atom with kinks needs one factor for all its arguments")

    @property
    def variable_weights(self) -> Column | int:
        """How much weight it has on each variable of its own block. No verdict rests on it."""
        return 1

    def absorbing(self, excess: Column) -> Column:
        """A change of the subgradient that takes `excess` off the gradient in its own block. No verdict rests on it."""
        return -excess

    @abstractmethod
    def gap(self, e: Column, u: Column) -> tuple[Value, list[Requirement]]:
        """At least f(e) + f*(u) − u·e of (D2), given that the requirements hold. These values are numbers."""

    @abstractmethod
    def expression(self, e: Sequence[Any], exact: Any) -> Any:
        """f in sympy, given its arguments in sympy and the function that takes a value there."""


@dataclass(frozen=True, eq=False)
class Losses(Atom):
    """Σ_r w_r ℓ(e_r), with w_r >= 0."""

    loss: Loss
    weights: Column
    stated_in: str = ""

    @property
    def part(self) -> str:
        return self.stated_in

    @property
    def kinked(self) -> bool:
        return self.loss.kinked

    def pieces(self, e: Column, region: Region) -> tuple[Index, Index]:
        """The first and the last piece in which each e_r stays throughout the region. They differ only at a break."""
        first, last = np.zeros((2, len(e)), np.intp)
        for at in self.loss.breaks:
            sides = signs_throughout(e - at, region, "a residual minus a break of the loss")
            first, last = first + (sides > 0), last + (sides >= 0)
        return first, last

    def _coefficients(self, name: str, pieces: Index) -> Column | Value:
        values = [getattr(piece, name) for piece in self.loss.pieces]
        return values[0] if len(set(values)) == 1 else Column.of(values)[pieces]

    def each(self, e: Column, region: Region) -> Column:
        """w_r ℓ(e_r) for each r."""
        pieces = self.pieces(e, region)[0]
        a, b, c = (self._coefficients(name, pieces) for name in ("curvature", "slope", "offset"))
        return self.weights * _plus(_plus(e * (a / 2), b) * e, c)

    def value(self, e: Column, region: Region) -> Value:
        return self.each(e, region).total()

    def subgradients(self, e: Column, region: Region) -> Interval:
        def slopes(pieces: Index) -> Column:
            return self.weights * _plus(
                e * self._coefficients("curvature", pieces), self._coefficients("slope", pieces)
            )

        first, last = self.pieces(e, region)
        low = slopes(first)
        return low, slopes(last) if self.kinked else low

    @property
    def variable_weights(self) -> Column:
        (term,) = self.argument.terms
        index: Any = getattr(term, "index", None)
        return spread(self.weights, index, term.block.size)

    def absorbing(self, excess: Column) -> Column:
        """The rows of a variable share its change by weight, which for squares is the best that can be done."""
        (term,) = self.argument.terms
        if isinstance(getattr(term, "index", None), slice):  # each variable has one row
            return -term.applied(excess)
        return -term.applied(excess / self.variable_weights) * self.weights

    def gap(self, e: Column, u: Column) -> tuple[Value, list[Requirement]]:
        """If u_r/w_r is a subgradient of ℓ at t_r, the conjugate is attained there: f*(u) = u·t − f(t).

        For one parabola of curvature a, that leaves (u_r − w_r ℓ′(e_r))² / (2 a w_r) of each row.
        """
        if not self.loss.breaks and self.loss.strictly_convex:
            misses = u - self.subgradients(e, Region())[0]
            return (misses * misses / self.weights).total() / (2 * self.loss.pieces[0].curvature), []
        t, needed = self.touching(u)
        return (self.each(e, Region()) - self.each(t, Region()) - u * (e - t)).total(), needed

    def touching(self, u: Column) -> tuple[Column, list[Requirement]]:
        """For each r a t_r at which u_r/w_r is a subgradient of ℓ, given that the requirements hold."""
        slopes, breaks = u / self.weights, self.loss.breaks
        first_break = breaks[0] if breaks else ZERO
        # t starts at the first break, and goes through each piece as far as that piece's slope allows.
        t, needed = ones(len(u)) * first_break, []
        for piece, start, stop in zip(self.loss.pieces, [None, *breaks], [*breaks, None]):
            anchor = first_break if start is None else start
            beyond = slopes - (piece.curvature * anchor + piece.slope)
            if piece.curvature != 0:
                t += clipped(beyond / piece.curvature + anchor, start, stop) - anchor
            elif start is not None and stop is not None:
                t += only_where(beyond.signs() > 0, ones(len(u)) * (stop - start))
            else:  # a straight piece without an end has the least or the greatest slope of all
                formula = "the subgradient over its weight, less the loss's last slope on that side,"
                operator = ">=" if start is None else "<="
                needed.append(Requirement("subgradient", "(D2)", formula, beyond, operator, self.places))
        return t, needed

    def expression(self, e: Sequence[Any], exact: Any) -> Any:
        import sympy

        def weighted(w: Any, r: Any) -> Any:
            pieces = (map(exact, (p.curvature / 2, p.slope, p.offset)) for p in self.loss.pieces)
            values = [w * a * (-r) ** 2 + w * b * r + w * c for a, b, c in pieces]  # −r reads as θ − y
            return sympy.Piecewise(*zip(values, [*(r <= exact(at) for at in self.loss.breaks), True]))

        return sympy.Add(*(weighted(exact(w), r) for w, r in zip(self.weights, e)))


def _plus(column: Column, other: Column | Value) -> Column:
    """Adding 0 to long numbers would still copy them."""
    return column if not isinstance(other, Column) and other == 0 else column + other


@dataclass(frozen=True, eq=False)
class Likelihood(Atom):
    """−Σ_j p_j log q_j, with p_j > 0, of a block q that has no bounds."""

    masses: Column

    @property
    def has_domain(self) -> bool:
        return True

    def domain(self, e: Column) -> Iterator[Requirement]:
        yield Requirement("feasibility", "(G1)", "q_k", e, ">", self.places)

    def value(self, e: Column, region: Region) -> None:
        return None

    def subgradients(self, e: Column, region: Region) -> Interval:
        """A height of 0 is outside the domain, which rejects it. Its slope is then that of 1, to avoid a pole."""
        slopes = -self.masses / (e + only_where(e.tops == 0, ones(len(e))))
        return slopes, slopes

    def balance(self, e: Column, rest: Column, region: Region) -> Interval:
        """Multiplied by −q_k, so that a zero height is no pole. Without bounds, only its being zero matters."""
        total = self.masses - rest * e
        return total, total

    def gap(self, e: Column, u: Column) -> tuple[Value, list[Requirement]]:
        """With t = −u q/p a term is p (t − 1 − log t), and −log t <= 1/t − 1."""
        t = -u * e / self.masses
        needed = [Requirement("subgradient", "(D2)", "the subgradient of −p_k log q_k", u, "<", self.places)]
        if (t.signs() <= 0).any():  # then u or q fails its requirement
            return ZERO, needed
        return (self.masses * (t - 1) * (t - 1) / t).total(), needed

    def expression(self, e: Sequence[Any], exact: Any) -> Any:
        import sympy

        return -sympy.Add(*(exact(p) * sympy.log(q) for p, q in zip(self.masses, e)))
