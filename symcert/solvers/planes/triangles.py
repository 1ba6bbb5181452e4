"""The lower hull of many points in the plane, from Qhull. It is quicker than pivoting, but blind to tiny bends."""

import numpy as np
from scipy.spatial import ConvexHull, KDTree, QhullError

from symcert.exact.column import Array, Index

_OPTIONS = "Qt Q5 Q12"
"""Give triangles, and neither measure nor object to the facets' thickness."""
_FLAT = 1e-14
"""A triangle with less area than this is upright, or the flat part of a merged facet."""
_LONGEST_WALK = 300


def triangles_below(targets: Array, vectors: Array, heights: Array) -> tuple[Index, Index]:
    """The targets for which a triangle of the lower hull was found, and those triangles.

    Points and targets have three coordinates in a frame, and target k lies just beside point k. A few targets may be
    missed, and all are if Qhull gives up, as it does when the points lie in one plane.
    """
    nothing = np.empty(0, np.intp), np.empty((0, 3), np.intp)
    try:
        hull = ConvexHull(np.column_stack([vectors[:, 1:], heights]), qhull_options=_OPTIONS)
    except QhullError:
        return nothing
    a, b, c = vectors[hull.simplices.T]
    sides = np.stack([np.cross(b, c), np.cross(c, a), np.cross(a, b)], axis=1)
    areas = np.einsum("nj,nj->n", sides[:, 0], a)
    lower = (hull.equations[:, 2] < 0) & (abs(areas) > _FLAT)
    if not lower.any():
        return nothing
    # Each target walks from a triangle at the nearest corner, always across the side that it is furthest beyond.
    triangles = np.full(len(vectors), -1)
    triangles[hull.simplices[lower]] = np.flatnonzero(lower)[:, None]
    corners, others = np.flatnonzero(triangles >= 0), np.flatnonzero(triangles < 0)
    triangles[others] = triangles[corners[KDTree(vectors[corners]).query(vectors[others])[1]]]
    walking, arrived = np.arange(len(targets)), np.zeros(len(targets), bool)
    for _ in range(_LONGEST_WALK):
        here = triangles[walking]
        shares = np.einsum("nij,nj->ni", sides[here], targets[walking]) / areas[here, None]
        arrived[walking] = shares.min(axis=1) >= 0
        beyond = hull.neighbors[here, shares.argmin(axis=1)]
        goes_on = ~arrived[walking] & lower[beyond]
        if not len(walking := walking[goes_on]):
            break
        triangles[walking] = beyond[goes_on]
    return np.flatnonzero(arrived), hull.simplices[triangles[arrived]].astype(np.intp)
