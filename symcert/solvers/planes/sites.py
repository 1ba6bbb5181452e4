"""A convex regression in homogeneous integer coordinates, where a slope bound is one more site.

A point is the vector (1, x) and has an unknown height. The bound ζ_k <= u is the ray (0, e_k) with the fixed
height u, and l <= ζ_k is the ray (0, −e_k) with height −l. A plane p is then feasible exactly when p·v <= height
at every site v, and the Jensen inequalities (6) need no second form for bounds.
"""

from dataclasses import dataclass

import numpy as np
from flint import fmpq

from symcert.exact.column import Array, Column, Index
from symcert.solvers.planes.integers import Floats, pivot, python_integers, whole

FAR = 10**6  # floats see no bound as looser than this many times the spread of the responses


@dataclass(frozen=True)
class Sites:
    """The m points, then the rays."""

    vectors: Array  # a row per site; the columns are linearly independent
    y: Column  # a point's response, or a ray's height
    weights: Array  # of the points
    frame: Index  # well-spread sites that form a basis

    @property
    def m(self) -> int:
        return len(self.weights)


@dataclass(frozen=True)
class Sketch:
    """The sites in floats of ordinary size: in the basis of the frame, whose plane is subtracted."""

    vectors: Floats
    y: Floats
    weights: Floats
    frame: Index
    unit: fmpq  # the multiplier of the sites that a multiplier of 1 here stands for


def middle(size: int) -> Array:
    """Coordinates of a spot well inside the frame, uneven so that it lies on no line of a grid."""
    return 3001 + np.arange(size) ** 3 * 397 % 1009


def arrange(vectors: Array, y: Column, weights: Array) -> tuple[Sites, Sketch, list[int]]:
    """Choose a frame, and keep the coordinates (also returned) that earlier ones do not fix.

    The change of basis is exact, so scales beyond floats and nearly flat designs are nothing special to the sketch.
    """
    m, (heights, y_scale) = len(weights), whole(y)
    table, scale = np.column_stack([vectors, python_integers(heights)]), 1
    frame, kept = [], []
    for column in range(vectors.shape[1]):
        sizes = abs(table[:, column]) if column else vectors[:, -1] - vectors[:, -1].min() + 1
        site = (sizes[:m] if any(sizes[:m]) else sizes).argmax()
        if sizes[site]:
            table, scale = pivot(table, table[site], column, scale), table[site, column]
            frame.append(site)
            kept.append(column)
    table, scale = table * (1 if scale > 0 else -1), abs(scale)
    lengths = np.concatenate([np.full(m, scale, object), abs(table[m:, kept]).max(axis=1)])
    heights = table[:, -1] * scale * FAR // lengths
    spread = max(abs(heights[:m]).max(), -heights.min(), 1)
    sketch = Sketch(
        vectors=(table[:, kept] / lengths[:, None]).astype(float),
        y=(np.minimum(heights, FAR * spread) / spread).astype(float),
        weights=(weights / weights.max()).astype(float).clip(1e-100),
        frame=np.array(frame),
        unit=fmpq(spread * weights.max(), scale * FAR * y_scale),
    )
    return Sites(vectors[:, kept], y, weights, sketch.frame), sketch, kept
