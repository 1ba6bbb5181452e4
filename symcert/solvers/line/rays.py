"""Constant returns on a line. Every tangent passes through the origin, so the fit is one ray on each side of it.

With θ_i = ζ_i x_i the constraint of the pair i→j is x_j (ζ_i − ζ_j) <= 0. So neighbours on one side have the same
slope, the slopes rise from one side to the other, and the multipliers are a flow along the chain of slopes.
"""

from typing import Any

import numpy as np

from symcert.exact.column import Array, Column, Index, distinct
from symcert.exact.sparse import Matrix
from symcert.model.linear import spread, zeros
from symcert.model.solution import Part, Solution
from symcert.solvers.line.points import Line
from symcert.solvers.restricted.restriction import Guess, Restriction, Slot


class Rays(Restriction):
    """The unknowns are the convex fit's slopes left of the origin, at it and right of it. Nothing is left out."""

    has_constants = False

    def __init__(self, line: Line) -> None:
        present, self.sides = distinct(line.x.signs())
        self.line, self.size, self.cells = line, len(present), self.sides[line.places]
        self.slots = [Slot(self.cells, line.restored(line.x))]
        slopes: Any = [{side: 1} for side in range(self.size)]
        rows, self.constants = line.rising(slopes)
        self.constraints = Matrix.of(rows, self.size)
        self.ridge = Matrix.of(slopes if line.ridge != 0 else [], self.size)
        self.ridge_weights = Column(np.bincount(self.sides)[: self.ridge.height]) * line.ridge

    def wanted(self, guess: Guess) -> Index:
        return np.empty(0, np.intp)

    def changed(self, wanted: Index, tight: Array | None = None) -> Rays:
        return self

    def rounded(self, guess: Guess) -> None:
        return None

    def lifted(self, values: Column | None, forces: Column, multipliers: Column) -> Solution:
        line, x, m = self.line, self.line.x, len(self.sides)
        forces, slopes = forces[line.order] * line.sign, zeros(m) if values is None else values[self.sides]
        at_low = 0 if line.low is None else multipliers[0]
        chain = (forces * x - slopes * line.ridge).cumulative()[:-1] + at_low  # multiplies ζ_k − ζ_{k+1}
        links = np.flatnonzero(chain.signs())
        forward = chain.signs()[links] * x.signs()[links + 1] > 0  # whether the pair k→k+1 has that sign, or k+1→k
        i, j = np.where(forward, links, links + 1), np.where(forward, links + 1, links)
        amounts = chain[links] * Column(np.where(forward, 1, -1)) / x[j]
        returns = forces - spread(amounts, i, m) + spread(amounts, j, m)
        return Solution.of(
            heights=None if values is None else line.restored(slopes * x),
            slopes=None if values is None else line.restored(slopes),
            multipliers=Part.keyed((line.order[i], line.order[j]), amounts),
            returns_multipliers=line.restored(returns),
        )
