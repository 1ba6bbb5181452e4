"""The atom of a linear or quadratic objective."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from symcert import untrusted
from symcert.exact.column import Column
from symcert.exact.region import Region
from symcert.exact.sparse import Matrix
from symcert.exact.values import Value
from symcert.model.atoms import Atom, Interval
from symcert.model.requirement import Requirement


@dataclass(frozen=True, eq=False)
class Quadratic(Atom):
    """½ vᵀHv + q·v of a whole block v, with H symmetric."""

    curvature: Matrix
    linear: Column

    @property
    def hessian(self) -> Matrix:
        return self.curvature

    def value(self, e: Column, region: Region) -> Value:
        return (((self.curvature @ e) / 2 + self.linear) * e).total()

    def subgradients(self, e: Column, region: Region) -> Interval:
        return (gradient := self.curvature @ e + self.linear), gradient

    def absorbing(self, excess: Column) -> Column:
        """Nothing, in a variable in which it is linear."""
        return -excess * Column(np.isin(np.arange(len(excess)), self.curvature.rows).astype(np.int64))

    def gap(self, e: Column, u: Column) -> tuple[Value, list[Requirement]]:
        """If u − ∇f(e) = H z, the conjugate is attained at e + z, which leaves ½ zᵀHz."""
        change = u - self.subgradients(e, Region())[0]
        z: Column = untrusted.ask("preimage", self.curvature, change)
        formula = "what the objective's curvature cannot take up of the gradient"
        needed = Requirement("stationarity", "(D2)", formula, self.curvature @ z - change, "==", self.places)
        return (z * change).total() / 2, [needed]

    def expression(self, e: Sequence[Any], exact: Any) -> Any:
        import sympy

        entries = zip(self.curvature.rows.tolist(), self.curvature.columns.tolist(), self.curvature.entries)
        squares = (exact(entry / 2) * e[a] * e[b] for a, b, entry in entries)
        return sympy.Add(*squares, *(exact(slope) * v for slope, v in zip(self.linear, e)))
