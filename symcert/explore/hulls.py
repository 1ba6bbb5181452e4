"""Searches for the largest feasible heights under given ones. Each also finds the α that holds a given point down."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from flint import fmpq

from symcert.exact.bounds import clipped
from symcert.exact.column import Column, dot
from symcert.exact.polyhedra import taken
from symcert.exact.values import ONE
from symcert.kernel.questions.shapes import Hull
from symcert.model.isotonic import Isotonic
from symcert.model.points import ranks
from symcert.model.predictions.planes import Planes
from symcert.model.regression import Regression
from symcert.model.solution import Solution


def convex_hull(problem: Regression, theta: Column) -> Hull:
    search = _conic_hull if problem.constant_returns else _line_hull if problem.d == 1 else _lower_hull
    return search(problem, theta)


def order_hull(problem: Isotonic, theta: Column) -> Hull:
    """Each height drops to the least at or after its point."""
    rising = np.argsort(ranks(theta, problem.region), kind="stable")
    if problem.d == 1:
        backwards = np.argsort(-problem.ranks[0])
        least = rising[np.minimum.accumulate(np.argsort(rising)[backwards])][np.argsort(backwards)]
    else:
        at_or_after = (problem.pairs.has(i, rising) | (rising == i) for i in range(problem.m))
        least = rising[[mask.argmax() for mask in at_or_after]]
    return Hull(theta[least], (), lambda i: {int(least[i]): ONE})


def _line_hull(problem: Regression, theta: Column) -> Hull:
    """One sweep finds the corners. Those beyond the slope bounds go, and a ray at the bound takes their place."""
    line, s = np.asarray(problem.line), problem.sign
    (x, x_scale), (h, h_scale) = problem.points.x[0][line].scaled(), (s * theta[line]).scaled()
    corners = _corners(x.tolist(), h.tolist())
    chords: Any = Column.unscaled(h[corners[1:]].astype(object) - h[corners[:-1]], h_scale)
    chords = s * chords / Column.unscaled(x[corners[1:]].astype(object) - x[corners[:-1]], x_scale)
    left, right = (problem.slope_min[0], problem.slope_max[0])[::s]
    first = 0 if left is None else int((s * (chords - left).signs() < 0).sum())
    last = len(chords) - (0 if right is None else int((s * (chords - right).signs() > 0).sum()))
    corners, chords = corners[first : last + 1], chords[first:last]
    flattest = clipped(Column([0]), problem.slope_min[0], problem.slope_max[0])[0]
    # Piece k ends at corner k, and the last piece starts at the last corner.
    ends = [chords[0], chords[-1]] if len(chords) else [flattest] * 2
    before = left if corners[0] > 0 else ends[0]
    after = right if corners[-1] < problem.m - 1 else ends[1]
    piece = np.searchsorted(corners, np.argsort(line), side="right")
    slopes = Column.joined(Column.of([before]), chords, Column.of([after]))[piece]  # type: ignore[list-item]
    start, end, along = line[corners[np.maximum(piece - 1, 0)]], line[corners], problem.points.x[0]

    def alpha(i: int) -> dict[int, fmpq]:
        if not 0 < piece[i] < len(corners):
            return {int(start[i]): ONE}
        a, b = int(start[i]), int(end[piece[i]])
        share: Any = (along[i] - along[a]) / (along[b] - along[a])
        return {a: 1 - share, b: share}

    return Hull(theta[start] + slopes * (along - along[start]), (slopes,), alpha)


def _corners(x: list[Any], h: list[Any]) -> Any:
    """Of the lower hull of points from left to right."""
    kept: list[int] = []
    for c in range(len(x)):
        while len(kept) > 1:
            a, b = kept[-2:]
            if (h[b] - h[a]) * (x[c] - x[b]) < (h[c] - h[b]) * (x[b] - x[a]):
                break
            kept.pop()
        kept.append(c)
    return np.array(kept)


def _lower_hull(problem: Regression, theta: Column) -> Hull:
    """The solver's hull: found in floats, and corrected exactly."""
    from symcert.solvers.planes import doubles, hull, sites

    exact = sites.Sites(problem, theta)
    with np.errstate(all="ignore"):
        guess = doubles.Doubles(exact)
        guess.cuts(guess.y)
    planes, cuts = hull.Hull(exact, guess.bases).descend(exact.y)

    def alpha(i: int) -> dict[int, fmpq]:
        row = cuts.sites[:, 0].tolist().index(i)
        (_, total), *terms = zip(cuts.sites[row].tolist(), cuts.coefficients[row])
        return {j: fmpq(-c, total) for j, c in terms if c and j < problem.m}

    heights = problem.sign * dot(planes, [Column(c) for c in exact.vectors[: problem.m].T])
    return Hull(heights, exact.slopes(planes), alpha)


def _conic_hull(problem: Regression, theta: Column) -> Hull:
    """Under constant returns, the envelope at each point. Raises UndecidedError if no plane is feasible."""
    planes = Planes(problem, Solution.of(heights=theta))
    points, maxima, witnesses = zip(*planes.polyhedron.solved(planes.targets(problem.points.x)))
    back = np.argsort(np.concatenate(points))

    def joined(parts: Iterable[Column]) -> Column:
        return Column.joined(*parts)[back]

    _, *rises, scale = map(joined, zip(*(taken(w.normals, w.reaching[:, 0]) for w in witnesses)))

    def alpha(i: int) -> dict[int, fmpq]:
        witness, k = next((w, own.tolist().index(i)) for own, w in zip(points, witnesses) if i in own)
        weights: Any = zip(witness.support[k].tolist(), (column[k] for column in witness.weights))
        return {j: weight for j, weight in weights if weight and j < problem.m}

    slopes = tuple(rise / scale * -problem.sign for rise in rises)
    return Hull(joined(part.finite for part in maxima) * problem.sign, slopes, alpha)
