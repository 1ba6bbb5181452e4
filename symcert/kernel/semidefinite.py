"""Whether a symmetric matrix is positive semidefinite."""

from collections.abc import Iterator

import numpy as np

from symcert.errors import UndecidedError
from symcert.exact import limits
from symcert.exact.column import Column
from symcert.exact.printing import brief
from symcert.exact.region import Region
from symcert.exact.relations import Relation
from symcert.exact.sparse import Matrix
from symcert.kernel.sparse_semidefinite import ELIMINATED, Semidefinite, curvature, curvature_along
from symcert.model.requirement import Places, Requirement, among, named

MOST_IN_ORDER = 12
"""Up to so many variables, the reason for convexity is the pivots in their order, which a reader can follow."""


def semidefinite(hessian: Matrix, places: Places, region: Region) -> Iterator[Requirement]:
    """The Hessian H is positive semidefinite."""
    if hessian.entries.symbolic:
        used = np.unique(hessian.rows)
        yield from _by_pivots(hessian.part(used, used), among(places, used), region)
    elif not isinstance(found := curvature(hessian), Semidefinite):
        along = Column.of([curvature_along(hessian, found)])  # negative, so this fails
        yield Requirement("convexity", "", "rᵀHr", along, ">=", named([_in_words(found, places)]))
    elif hessian.width <= MOST_IN_ORDER:
        yield from _by_pivots(hessian, places, region)
    else:
        formula = "the pivot of H" if found.lemma == ELIMINATED else "the margin of a row of H"
        yield Requirement("convexity", "", formula, found.values, ">=", among(places, found.rows), found.lemma)


def _in_words(direction: Column, places: Places) -> str:
    moved = np.flatnonzero(direction.signs())
    listed = [f"{places(k)} = {brief(direction[k])}" for k in moved[:6].tolist()]
    more = f" and {len(moved) - len(listed):,} more" if len(moved) > len(listed) else ""
    return f"the direction r with {', '.join(listed)}{more}"


def _by_pivots(hessian: Matrix, places: Places, region: Region) -> Iterator[Requirement]:
    """H = L D Lᵀ, in the order of the variables.

    Where its first pivot is positive, H is so exactly when the Schur complement is. Where the pivot is zero, its row
    must be zero, and the rest of H semidefinite. With parameters both may happen, each on a part of the region.
    """
    pending: list[tuple[list[Column], tuple[Relation, ...]]] = [(hessian.dense(), ())]
    for _ in range(limits.SPLITS):
        if not pending:
            return
        (first, *rest), where = pending.pop()
        pivot, beside, without_pivot = first[0], first[1:], [below[1:] for below in rest]
        at = [str(places(k)) for k in range(hessian.width - len(first), hessian.width)]
        yield Requirement("convexity", "", "the pivot of H", first[:1], ">=", named(at), ELIMINATED, where)
        if all(entry == 0 for entry in beside):
            if rest:
                pending.append((without_pivot, where))
            continue
        zero, positive = (*where, Relation(pivot, "==")), (*where, Relation(pivot, ">"))
        if not region.where(*zero).is_empty():
            formula = "an entry of H beside a zero pivot"
            yield Requirement("convexity", "", formula, beside, "==", named(at[1:]), ELIMINATED, zero)
            pending.append((without_pivot, zero))
        if not region.where(*positive).is_empty():
            complement = [below[1:] - beside * (below[0] / pivot) for below in rest]
            pending.append((complement, positive))
    raise UndecidedError(f"convexity needs over {limits.SPLITS} case distinctions")
