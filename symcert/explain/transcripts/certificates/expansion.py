"""The right side of identity (10) with a witness's own numbers: terms of which none can be negative.

`multipliers.py` states the identity in general.
"""

from collections.abc import Callable, Iterator
from functools import singledispatchmethod

from symcert.errors import UndecidedError
from symcert.exact.column import Column
from symcert.exact.relations import Relation
from symcert.exact.sparse import Matrix
from symcert.exact.syntax import Call, Comparison, Tree
from symcert.exact.values import ONE, Value, denominator
from symcert.explain.transcripts.certificates.multipliers import Dual, Held
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.worked import Affine, Variables, pulls
from symcert.model.atoms import Atom, Losses
from symcert.model.blocks import Block
from symcert.model.losses import SQUARED
from symcert.model.quadratic import Quadratic
from symcert.model.requirement import Place
from symcert.render.trees import is_negative, own, plus, signed, square, times, total
from symcert.solvers.preimage import preimage


def row_loss(residual: Tree) -> Tree:
    return Call("ℓ", (residual,))


def square_of(row: Affine, variables: Variables) -> Tree:
    """With its first variable positive: (t − 2)², not (−t + 2)²."""
    first = next(iter(row.coefficients.values()))
    return square(total((-row if is_negative(first) else row).terms(variables)))


class Expansion:
    """`definitions` gains the meaning of each abbreviation in the terms. `name_of` may give one to an inequality."""

    def __init__(self, witness: Witness, unknowns: Variables, name_of: Callable[[Place], Tree | None]) -> None:
        self.witness, self.dual, self.unknowns = witness, Dual(witness), unknowns
        self.definitions: dict[Tree, Tree] = {}
        self.terms = [term for atom in self.dual.atoms for term in self._of_atom(atom)]
        self.terms += [self._of_constraint(held, name_of(held.place)) for held in self.dual.held]
        self.terms += [term for block, r in self.dual.r.items() for term in self._of_bounds(block, r)]

    def derivative(self, block: Block, k: int) -> Tree | Comparison | None:
        """That of the Lagrangian in one unknown, term by term and with its value. None if it has no terms."""
        slopes = (term[k] for atom, u in self.dual.u.items() for term in atom.argument.gradient(u, block))
        terms = [*(signed(slope) for slope in slopes if slope != 0), *pulls(self.witness.duality, block, k)]
        return self.witness.worked_out(total(terms), self.dual.r[block][k]) if terms else None

    @singledispatchmethod
    def _of_atom(self, atom: Atom) -> Iterator[Tree]:
        raise UndecidedError("this atom is argued in general")

    @_of_atom.register
    def _of_losses(self, atom: Losses) -> Iterator[Tree]:
        return self._squares(atom) if atom.loss is SQUARED else self._above_tangents(atom)

    def _squares(self, atom: Losses) -> Iterator[Tree]:
        """w e²/2 − u e + u²/(2 w) is w (e − u/w)²/2."""
        for k, (w, u) in enumerate(zip(atom.weights, self.dual.u[atom])):
            self.witness.needs(w, ">", "as a weight")
            yield times(w / 2, square_of(Affine.of(atom.argument, k) - u / w, self.unknowns))

    def _above_tangents(self, atom: Losses) -> Iterator[Tree]:
        """w ℓ(e) − u e + f*(u), with a name for each residual e."""
        self._require_tangents(atom)
        for k, (w, u, conjugate) in enumerate(zip(atom.weights, self.dual.u[atom], self.dual.conjugates(atom))):
            self.witness.needs(w, ">", "as a weight")
            e = own("e", k)
            self.definitions[e] = Affine.of(atom.argument, k).tree(self.unknowns)
            line = [] if u == 0 else [times(-u, e)]
            yield total(plus([times(w, row_loss(e)), *line], conjugate))

    def _require_tangents(self, atom: Losses) -> None:
        witness, e, u = self.witness, atom.argument.at(self.witness.solution), self.dual.u[atom]
        if witness.outcome == "bounded":
            for requirement in atom.gap(e, u)[1]:
                witness.vanish(requirement.values, requirement.operator)
            return
        for k, residual in enumerate(e):
            for beyond in (residual - at for at in atom.loss.breaks):
                side = ">=" if witness.region.proves(Relation(beyond, ">=")) else "<="
                witness.needs(beyond, side, f"for the residual of row {k + 1}")
        low, high = atom.subgradients(e, witness.region)
        for k, (above, below) in enumerate(zip(u - low, high - u)):
            for room in above, below:
                witness.needs(room, ">=", f"for the slope of row {k + 1}")

    @_of_atom.register
    def _of_quadratic(self, atom: Quadratic) -> Iterator[Tree]:
        """½ (v − v*)ᵀ H (v − v*), by completing squares. The gradient at v* is u, which for a bound is elsewhere."""
        (term,) = atom.argument.terms
        at = term.block.of(self.witness.solution)
        if self.witness.outcome == "bounded":
            at += preimage(atom.curvature, self.dual.u[atom] - atom.subgradients(at, self.witness.region)[0])
        for pivot, row in _completed_squares(atom.curvature):
            self.witness.needs(pivot, ">=", "for the factor of a square")
            for entry in row:
                self.witness.needs(denominator(entry), "!=", "as a denominator")
            base = Affine({(term.block, k): entry for k, entry in enumerate(row) if entry != 0}) - (row * at).total()
            yield times(pivot / 2, square_of(base, self.unknowns))

    def _of_constraint(self, held: Held, name: Tree | None) -> Tree:
        """−λ g. Without a name, −g is written as the slack that it is."""
        if name is not None and not held.family.equalities:
            return times(-held.multiplier, name)
        return times(held.multiplier, (-held.row).tree(self.unknowns))

    def _of_bounds(self, block: Block, r: Column) -> Iterator[Tree]:
        """r (v − bound), where the bound is the lower one if r is positive."""
        for k, amount in enumerate(r):
            if amount == 0:
                continue
            side = -1 if self.witness.region.proves(Relation(amount, ">=")) else 1
            bound = dict(block.sides())[side]
            if bound is None or k not in bound.index:
                self.witness.needs(amount, "==", "for stationarity")
                continue
            self.witness.needs(-side * amount, ">=", "for the multiplier of a bound")
            beyond = Affine({(block, k): ONE}) - bound.values[bound.index.tolist().index(k)]
            yield times(-side * amount, (beyond if side < 0 else -beyond).tree(self.unknowns))


def _completed_squares(hessian: Matrix) -> Iterator[tuple[Value, Column]]:
    """Each pivot of H = L D Lᵀ that is not zero, with its column of L. The expansion checks them."""
    rows = hessian.dense()
    for k in range(len(rows)):
        if (pivot := rows[k][k]) != 0:
            column = Column.of(rows[k] / pivot)
            rows = [Column.of(row - column * row[k]) for row in rows]
            yield pivot, column
