"""Linear programs over a polyhedron, one at a time and in exact arithmetic."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from symcert import progress
from symcert.errors import UndecidedError
from symcert.exact.column import Column, Index, dot
from symcert.exact.polyhedra import Polyhedron, Vectors, Witness
from symcert.explore.linear.floats import in_floats
from symcert.signs.simplex import minimize
from symcert.solvers.scaling import integers

type Vector = list[Any]
type Gain = tuple[int, Any]
"""(0, p·t) for a vector p. A recession direction has (1, 0), above all those, if it gains, and otherwise (−1, 0)."""


@dataclass(frozen=True)
class _Optimum:
    """The number of a normal, and the weights by site that limit it, with the face's site first."""

    normal: int
    weights: dict[int, fmpq]


def exact_optima(polyhedron: Polyhedron, targets: Vectors, faces: Index) -> Witness:
    """A witness that is right for every target. Raises UndecidedError for a face that is empty."""
    search, rows, optima = _Search(polyhedron), [], []
    for count, (target, own) in enumerate(zip(zip(*targets), faces.tolist())):
        progress.report(f"solving linear programs exactly: {len(faces) - count:,} to go")
        optimum, reaching = search.least_maximum(list(target), own)
        optima.append(optimum)
        rows.append(reaching)
    used, reaching_used = np.unique(rows, return_inverse=True)
    *planes, last = (Column.of(column) for column in zip(*(search.normals[k] for k in used)))
    mixtures = [[*optimum.weights.items(), *[(0, fmpq(0))] * len(polyhedron.sites)] for optimum in optima]
    slots = range(len(polyhedron.sites))
    return Witness(
        [*(column * fmpq(1, search.scale) for column in planes), last],
        reaching_used.reshape(faces.shape),
        np.array([search.normals[optimum.normal][-1] == 0 for optimum in optima]),
        np.array([[mixture[k][0] for k in slots] for mixture in mixtures]),
        [Column.of(mixture[k][1] for mixture in mixtures) for k in slots],
    )


class _Search:
    """Heights are taken times a `scale` that makes them whole, which keeps every denominator short."""

    def __init__(self, polyhedron: Polyhedron) -> None:
        self.polyhedron = polyhedron
        heights, self.scale = integers(polyhedron.sites[-1])
        self.sites: list[Vector] = [list(site) for site in zip(*polyhedron.sites[:-1], heights)]
        self.matrix = fmpq_mat(self.sites)
        self.normals: list[Vector] = []
        self.on_face: dict[int, set[int]] = {}
        """For each point, the normals that are known to be on its face."""

    def least_maximum(self, target: Vector, faces: list[int]) -> tuple[_Optimum, list[int]]:
        """The optimum on the face whose maximum is least, and for each face a normal that gains at least as much."""
        if len(faces) == 1:
            optimum = self._maximum(target, faces[0])
            return optimum, [optimum.normal]
        self._start_from_known()
        gains: list[Gain] = []
        while True:
            gains += [_gain(normal, target) for normal in self.normals[len(gains) :]]
            reaching = [max(self.on_face[face], key=gains.__getitem__) for face in faces]
            face, best = min(zip(faces, reaching), key=lambda pair: gains[pair[1]])
            optimum = self._maximum(target, face)
            if _gain(self.normals[optimum.normal], target) <= gains[best]:
                return optimum, reaching

    def _start_from_known(self) -> None:
        if not self.normals:
            *planes, last = self.polyhedron.known
            self.normals = [list(normal) for normal in zip(*(column * self.scale for column in planes), last)]
            known_at: Any = self.polyhedron.known_at
            self.on_face = {point: {k} for point, k in enumerate(known_at.tolist())}

    def _maximum(self, target: Vector, face: int) -> _Optimum:
        """Solve on a few sites, and add the one that the answer breaks most, until it breaks none."""
        own = [] if face == self.polyhedron.whole else [face]
        taken = own + self._likely_sites(target, face)
        while True:
            # The face's weight may be negative, so its site comes once more, with the other sign.
            columns = [*(self.sites[j] for j in taken), *([-c for c in self.sites[j]] for j in own)]
            vectors = fmpq_mat(len(columns), len(target), [c for column in columns for c in column[:-1]])
            found = minimize(vectors.transpose(), target, [column[-1] for column in columns])
            if found.status == "unbounded":
                raise UndecidedError("no plane of the fit's class lies on the right side of all these heights")
            normal = [*found.dual, fmpq(-1 if found.status == "optimal" else 0)]
            excess = (self.matrix * fmpq_mat(len(normal), 1, normal)).entries()
            worst = max(range(len(excess)), key=excess.__getitem__)
            if excess[worst] <= 0:
                break
            taken.append(worst)
        for point, normals in self.on_face.items():
            if excess[point] == 0:
                normals.add(len(self.normals))
        self.normals.append(normal)
        weights = dict.fromkeys(own, fmpq(0))
        for k, weight in found.point.items():
            site, sign = (taken[k], 1) if k < len(taken) else (face, -1)
            weights[site] = weights.get(site, 0) + sign * weight
        return _Optimum(len(self.normals) - 1, weights)

    @np.errstate(all="ignore")
    def _likely_sites(self, target: Vector, face: int) -> list[int]:
        floats = in_floats(self.polyhedron)
        directions, _ = floats.directions([Column.of([c]) for c in target])
        (basis,) = floats.optimal_bases(directions, np.array([face])).tolist()
        return [j for j in basis if j < floats.real and j != face]


def _gain(normal: Vector, target: Vector) -> Gain:
    product = dot(normal[:-1], target)
    if normal[-1] != 0:
        return 0, product
    return 1 if product > 0 else -1, 0
