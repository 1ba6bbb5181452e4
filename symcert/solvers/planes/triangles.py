"""The lower hull of many points in the plane, from Qhull. It is quicker than pivoting, but blind to tiny bends."""

import numpy as np
from scipy.spatial import ConvexHull, KDTree, QhullError

from symcert.exact.column import Array, Index

_OPTIONS = "Qt Q5 Q12"
"""Give triangles, and neither measure nor object to the facets' thickness."""
_FLAT = 1e-14
"""A triangle with less area than this is upright, or the flat part of a merged facet."""
_OUTSIDE = -1e-12
"""A share that is below this is more than a rounding error."""
_LONGEST_WALK = 300


def triangles_below(vectors: Array, heights: Array) -> tuple[Index, Index] | None:
    """Points that are not corners of the lower hull, and the triangle below each. A few may be missed.

    `vectors` has each point's three coordinates in a frame. None if Qhull gives up, as when all lie in one plane.
    """
    try:
        hull = ConvexHull(np.column_stack([vectors[:, 1:], heights]), qhull_options=_OPTIONS)
    except QhullError:
        return None
    a, b, c = vectors[hull.simplices.T]
    sides = np.stack([np.cross(b, c), np.cross(c, a), np.cross(a, b)], axis=1)
    areas = np.einsum("nj,nj->n", sides[:, 0], a)
    lower = (hull.equations[:, 2] < 0) & (abs(areas) > _FLAT)
    if not lower.any():
        return None
    # Each point walks from a triangle at the nearest corner, always across the side that it is furthest beyond.
    at_corner = np.full(len(vectors), -1)
    at_corner[hull.simplices[lower]] = np.flatnonzero(lower)[:, None]
    corners, points = np.flatnonzero(at_corner >= 0), np.flatnonzero(at_corner < 0)
    triangles = at_corner[corners[KDTree(vectors[corners]).query(vectors[points])[1]]]
    walking, arrived = np.arange(len(points)), np.zeros(len(points), bool)
    for _ in range(_LONGEST_WALK):
        here = triangles[walking]
        shares = np.einsum("nij,nj->ni", sides[here], vectors[points[walking]]) / areas[here, None]
        arrived[walking] = shares.min(axis=1) > _OUTSIDE
        beyond = hull.neighbors[here, shares.argmin(axis=1)]
        goes_on = ~arrived[walking] & lower[beyond]
        if not len(walking := walking[goes_on]):
            break
        triangles[walking] = beyond[goes_on]
    return points[arrived], hull.simplices[triangles[arrived]].astype(np.intp)
