"""The losses of a fit. Each is a convex function ℓ of a row's residual e, made of quadratic pieces, and least at 0.

Everything else works from the pieces, so a new loss is one more entry of `LOSSES`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from flint import fmpq

from symcert.exact.values import ONE, ZERO, Value


@dataclass(frozen=True)
class Piece:
    """curvature × e²/2 + slope × e + offset."""

    curvature: Value = ZERO
    slope: Value = ZERO
    offset: Value = ZERO


@dataclass(frozen=True)
class Loss:
    """pieces[p] applies from breaks[p − 1] to breaks[p]. It is `kinked` if its slope jumps at a break.

    Since it is least at 0, a loss without breaks has some curvature.
    """

    breaks: tuple[Value, ...]
    pieces: tuple[Piece, ...]

    @property
    def kinked(self) -> bool:
        neighbours = zip(self.breaks, self.pieces, self.pieces[1:])
        return any(
            left.curvature * e + left.slope != right.curvature * e + right.slope for e, left, right in neighbours
        )

    @property
    def strictly_convex(self) -> bool:
        return all(piece.curvature != 0 for piece in self.pieces)


SQUARED = Loss((), (Piece(curvature=ONE),))


def _quantile(tau: Value) -> Loss:
    return Loss((ZERO,), (Piece(slope=tau - 1), Piece(slope=tau)))


def _expectile(tau: Value) -> Loss:
    return Loss((ZERO,), (Piece(curvature=2 * (1 - tau)), Piece(curvature=2 * tau)))


def _huber(c: Value) -> Loss:
    offset = -c * c / 2
    return Loss((-c, c), (Piece(slope=-c, offset=offset), Piece(curvature=ONE), Piece(slope=c, offset=offset)))


@dataclass(frozen=True)
class LossFamily:
    """A loss for each level that is positive, and less than `below` if that is given. Only those are convex."""

    at: Callable[[Value], Loss]
    below: fmpq | None = None


LOSSES = {
    "quantile": LossFamily(_quantile, below=ONE),
    "expectile": LossFamily(_expectile, below=ONE),
    "huber": LossFamily(_huber),
}
"""By the key that asks for each."""
