"""The dual side of a witness: the constraints that it uses, a subgradient of each atom, and the bound they give.

With multipliers λ and subgradients u, let r be the gradient of the Lagrangian. Every competitor v has

    F(v) − value = Σ_a [f_a(e_a) − u_a e_a + f_a*(u_a)] − Σ λ g(v) + Σ r (v − bound),

where f* is the conjugate. This is (D1) at an optimum and (D2) for a bound. A witness of infeasibility has no atoms.
"""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np

from symcert.errors import UndecidedError
from symcert.exact.column import Column
from symcert.exact.values import ZERO, Value
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.worked import Affine
from symcert.kernel import boxes
from symcert.model.atoms import Atom, Losses
from symcert.model.blocks import Block
from symcert.model.form import Family
from symcert.model.linear import zeros
from symcert.model.requirement import Place
from symcert.render.subgradients import with_subgradients


@dataclass(frozen=True)
class Held:
    """A constraint `row <= 0`, or `row = 0`, whose multiplier is not zero."""

    family: Family
    place: Place
    multiplier: Value
    row: Affine


class Dual:
    def __init__(self, witness: Witness) -> None:
        self.form, self.solution, self.region = witness.problem.form, witness.solution, witness.region
        self.duality = witness.duality
        self.atoms = () if witness.outcome == "infeasible" else self.form.atoms
        self._multipliers = [(family, *family.multipliers(self.solution)) for family in self.form.families]
        self._rows = [(family.rows(keys), amounts) for family, keys, amounts in self._multipliers]

    @cached_property
    def held(self) -> list[Held]:
        found = []
        for (family, keys, amounts), (rows, _) in zip(self._multipliers, self._rows):
            used = [k for k in np.lexsort(keys[::-1]).tolist() if amounts[k] != 0]
            found += [Held(family, family.places(keys)(k), amounts[k], Affine.of(rows, k)) for k in used]
        return found

    @cached_property
    def u(self) -> dict[Atom, Column]:
        """Those that the solution states, and otherwise those that leave the least of r."""
        if self.solution.gap is not None:
            return self.duality.gap_slopes[0]
        if not self.atoms:
            return {}
        stated = with_subgradients(self.duality).solution
        return {atom: stated.column(atom.part) if atom.part in stated else self._slopes(atom) for atom in self.atoms}

    def _slopes(self, atom: Atom) -> Column:
        return atom.subgradients(atom.argument.at(self.solution), self.region)[0]

    def _gradient(self, block: Block) -> Column:
        terms = [term for rows, amounts in self._rows for term in rows.gradient(amounts, block)]
        terms += [term for atom, u in self.u.items() for term in atom.argument.gradient(u, block)]
        return reduce(add, terms, zeros(block.size))

    @cached_property
    def r(self) -> dict[Block, Column]:
        return {block: self._gradient(block) for block in self.form.blocks}

    def conjugates(self, atom: Losses) -> Column:
        """f*(u) for each row. It is u e − f(e), plus what (D2) leaves over if u is no subgradient at e."""
        e, u = atom.argument.at(self.solution), self.u[atom]
        at_fit = u * e - atom.each(e, self.region)
        if self.solution.gap is None:
            return at_fit
        rows = (slice(k, k + 1) for k in range(len(e)))
        return at_fit + Column.of(replace(atom, weights=atom.weights[k]).gap(e[k], u[k])[0] for k in rows)

    @cached_property
    def value(self) -> Value:
        """No feasible competitor has a lower F."""
        parts = [(amounts * rows.constant).total() for rows, amounts in self._rows if rows.constant is not None]
        parts += [boxes.least(block, r, self.region, "a bound's multiplier")[0] for block, r in self.r.items()]
        for atom, u in self.u.items():
            e = atom.argument.at(self.solution)
            at_fit: Any = atom.value(e, self.region)
            if at_fit is None:
                raise UndecidedError("the objective has no rational value")
            parts.append(at_fit - (u * atom.argument.along(self.solution)).total())
            if self.solution.gap is not None:
                parts.append(-atom.gap(e, u)[0])
        return sum(parts, self.form.constant if self.atoms else ZERO)
