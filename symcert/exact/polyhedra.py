"""Many linear programs over one polyhedron. A search proposes their optima, and weak duality decides.

The polyhedron is {p : p·v_j <= h_j for each j}, and (v_j, h_j) is called site j. The face of a site is the part of
the polyhedron where its inequality is tight. A vector p is written as a normal c (p, −1) with c > 0, and a recession
direction r, which can be added to p without end, as (r, 0). Either belongs to the polyhedron exactly when its product
with every site is at most 0.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from symcert import untrusted
from symcert.errors import SymcertError
from symcert.exact.column import Array, Column, Index, dot
from symcert.exact.extended import Extended
from symcert.exact.screen import not_surely_negative

type Vectors = Sequence[Column]
"""Some vectors, as one column for each coordinate."""

_TARGETS, _PAIRS = 2048, 2**22
"""The most targets, and pairs of a target and a face, in one witness. They limit only the memory that it takes."""


@dataclass(frozen=True, eq=False)
class Witness:
    """For each target q: normals[reaching[q, f]] attains its value on its f-th face, or shows that it is `unbounded`.

    Otherwise the target is Σ_k weights[k][q] v_j with j = support[q, k], which limits it to Σ_k weights[k][q] h_j.
    No weight is negative, but the first may be if its site is one of the faces, where that inequality is an equation.
    """

    normals: Vectors
    reaching: Index
    unbounded: Array
    support: Index
    weights: Sequence[Column]


@dataclass(frozen=True, eq=False)
class Polyhedron:
    """`sites` has the coordinates of v_j, and then h_j.

    The rest only helps the search: the first sites are `points`, and each may have the normal known[known_at[j]] on
    its face.
    """

    sites: Vectors
    points: int
    known: Vectors = ()
    known_at: Index | None = None

    @property
    def whole(self) -> int:
        """The number that stands for the whole polyhedron among faces."""
        return len(self.sites[0])

    def maxima(self, targets: Vectors, faces: Index | None = None) -> Extended:
        """For each target t, the greatest p·t on a face, and of those the least over its row of `faces`.

        By default the one face is the whole polyhedron. No face may be empty.
        """
        places, values, _ = zip(*self.solved(targets, faces))
        return Extended.joined(*values)[np.argsort(np.concatenate(places))]

    def solved(self, targets: Vectors, faces: Index | None = None) -> Iterator[tuple[Index, Extended, Witness]]:
        """The maxima in batches: the numbers of some targets, their values, and the witness that was accepted."""
        count = len(targets[0])
        faces = np.full((count, 1), self.whole) if faces is None else faces
        step = min(_TARGETS, 1 + _PAIRS // faces.shape[1])
        for start in range(0, count, step):
            unsettled = np.arange(start, min(start + step, count))
            for search in "optima_in_floats", "exact_optima":
                if len(unsettled):
                    asked = taken(targets, unsettled), faces[unsettled]
                    witness: Witness = untrusted.ask(search, self, *asked)
                    values, holds = self._judged(*asked, witness)
                    yield unsettled[holds], values[np.flatnonzero(holds)], _rows(witness, np.flatnonzero(holds))
                    unsettled = unsettled[~holds]
            if len(unsettled):
                raise SymcertError("the search's witness was rejected: it does not solve a linear program")

    def _judged(self, targets: Vectors, faces: Index, witness: Witness) -> tuple[Extended, Array]:
        """The values that a witness claims, and whether it proves each."""
        support, unbounded = witness.support, witness.unbounded.astype(bool).reshape(len(faces))
        *mixture, values = (dot(witness.weights, [column[j] for j in support.T]) for column in self.sites)
        is_limited = np.all([(c - t).signs() == 0 for c, t in zip(mixture, targets, strict=True)], axis=0)
        is_limited &= (witness.weights[0].signs() >= 0) | (faces == support[:, :1]).any(axis=1)
        for weights in witness.weights[1:]:
            is_limited &= weights.signs() >= 0
        reaching = witness.reaching.reshape(faces.shape)
        is_reached = self._on_faces(witness.normals, reaching, faces)
        is_reached &= _reach(witness.normals, reaching, [*targets, values], unbounded)
        return Extended(values, unbounded.astype(np.int64)), (is_limited | unbounded) & is_reached.all(axis=1)

    def _on_faces(self, normals: Vectors, chosen: Index, faces: Index) -> Array:
        """Whether each chosen normal belongs to the polyhedron, and lies on the face beside it."""
        count = len(normals[0])
        belongs, shape = normals[-1].signs() <= 0, (count, self.whole + 1)
        tight = [np.ravel_multi_index((np.arange(count), self.whole), shape)]
        for k, j in not_surely_negative(normals, self.sites):
            signs = product_signs(normals, k, self.sites, j)
            belongs[k[signs > 0]] = False
            tight.append(np.ravel_multi_index((k[signs == 0], j[signs == 0]), shape))
        is_tight = np.isin(np.ravel_multi_index((chosen, faces), shape), np.concatenate(tight))
        return np.asarray(belongs[chosen] & is_tight)


def _reach(normals: Vectors, chosen: Index, goals: Vectors, unbounded: Array) -> Array:
    """For each goal (t, value) and the normals in its row of `chosen`: whether p·t >= value, or else r·t > 0."""
    rows = np.arange(len(unbounded))[:, None]
    signs = np.zeros((len(rows), len(normals[0])), np.int8)
    signs[rows, chosen] = 1  # which is right for every chosen pair that the screen leaves out
    for k, q in not_surely_negative([-column for column in normals], goals):
        is_chosen = signs[q, k] != 0
        k, q = k[is_chosen], q[is_chosen]
        signs[q, k] = product_signs(normals, k, goals, q)
    recedes = (normals[-1].signs() == 0)[chosen]
    return np.where(recedes, signs[rows, chosen] > 0, (signs[rows, chosen] >= 0) & ~unbounded[:, None])


def product_signs(left: Vectors, i: Index, right: Vectors, j: Index) -> Array:
    """The sign of the product of left vector i[k] and right vector j[k], for each k."""
    products: Column = dot(taken(left, i), taken(right, j))
    return products.signs()


def taken(vectors: Vectors, index: Index) -> list[Column]:
    return [column[index] for column in vectors]


def _rows(witness: Witness, kept: Index) -> Witness:
    reaching, unbounded, support = witness.reaching[kept], witness.unbounded[kept], witness.support[kept]
    return Witness(witness.normals, reaching, unbounded, support, taken(witness.weights, kept))
