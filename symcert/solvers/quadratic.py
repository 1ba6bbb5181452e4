"""A form as a quadratic program on plain matrices, with the way back. Every general solver starts from this.

A loss with breaks b_1 < … < b_k is split into a step s_p through each piece: e = b_1 + s_0 + … + s_k, with s_0 <= 0,
0 <= s_p <= b_{p+1} − b_p and s_k >= 0. By convexity the cheapest steps are taken first, so their costs add up to the
loss. The multiplier of that equation is a subgradient.
"""

from collections.abc import Mapping

import numpy as np

from symcert.errors import UndecidedError
from symcert.exact.bounds import Bounds
from symcert.exact.column import Array, Column, Index
from symcert.exact.sparse import Matrix, Triples
from symcert.exact.values import ZERO
from symcert.model.atoms import Atom, Losses
from symcert.model.form import Family, Form, Listed
from symcert.model.linear import Linear, ones, spread, zeros
from symcert.model.problem import Problem
from symcert.model.quadratic import Quadratic
from symcert.model.solution import Keys, Part, Solution
from symcert.solvers.sparse.program import QuadraticProgram


class Reduction:
    """The `program` of a form, with the rows of each family that are `chosen`, or else enough."""

    def __init__(self, form: Form, chosen: Mapping[Family, Keys] | None = None) -> None:
        self.form = form
        self.width = self.height = 0
        self._hessian: list[Triples] = []
        self._linear: list[tuple[Index, Column]] = []
        self._matrix: list[Triples] = []
        self._constants: list[Column] = []
        self._equalities: list[Array] = []
        self._bounds: dict[int, list[tuple[Index, Column]]] = {-1: [], 1: []}
        self.variables = {block: self._new_variables(block.size) for block in self.form.blocks}
        for block, places in self.variables.items():
            for side, bound in block.bounds():
                self._bounds[side].append((places[bound.index], bound.values))
        self.keys = {family: (chosen or {}).get(family) or family.enough() for family in self.form.families}
        self.rows = {family: self._new_rows(family.rows(keys), family.equalities) for family, keys in self.keys.items()}
        self.splits: dict[Atom, Index] = {}
        """The rows that split each atom's argument into steps."""
        for atom in self.form.atoms:
            self._add(atom)
        self.program = self._assembled()

    def _new_variables(self, count: int) -> Index:
        self.width += count
        return np.arange(self.width - count, self.width)

    def _new_rows(self, linear: Linear, equalities: bool) -> Index:
        matrices = [(term.matrix(), self.variables[term.block]) for term in linear.terms]
        count, start = matrices[0][0].height, self.height
        self._matrix += [(start + matrix.rows, places[matrix.columns], matrix.entries) for matrix, places in matrices]
        self._constants.append(zeros(count) if linear.constant is None else linear.constant)
        self._equalities.append(np.full(count, equalities))
        self.height += count
        return np.arange(start, self.height)

    def _add(self, atom: Atom) -> None:
        if isinstance(atom, Quadratic):
            places, hessian = self.variables[atom.argument.terms[0].block], atom.curvature
            self._hessian.append((places[hessian.rows], places[hessian.columns], hessian.entries))
            self._linear.append((places, atom.linear))
        elif isinstance(atom, Losses) and atom.own_block is not None and not atom.loss.breaks:
            self._add_squares(atom)
        elif isinstance(atom, Losses):
            self._add_steps(atom)
        else:
            raise UndecidedError("this objective is not made of quadratic pieces")

    def _add_squares(self, atom: Losses) -> None:
        """Each argument is a v + c for one variable v."""
        (term,), (piece,) = atom.argument.terms, atom.loss.pieces
        a, places = term.matrix().entries, self.variables[term.block][term.matrix().columns]
        c = zeros(len(a)) if atom.argument.constant is None else atom.argument.constant
        self._hessian.append((places, places, atom.weights * a * a * piece.curvature))
        self._linear.append((places, atom.weights * a * (c * piece.curvature + piece.slope)))

    def _add_steps(self, atom: Losses) -> None:
        breaks, count = atom.loss.breaks, len(atom.weights)
        rows = self.splits[atom] = self._new_rows(atom.argument, equalities=True)
        first = breaks[0] if breaks else ZERO
        self._constants[-1] -= first
        for piece, start, stop in zip(atom.loss.pieces, [None, *breaks], [*breaks, None]):
            steps, anchor = self._new_variables(count), first if start is None else start
            self._matrix.append((rows, steps, -ones(count)))
            self._linear.append((steps, atom.weights * (piece.curvature * anchor + piece.slope)))
            if piece.curvature != 0:
                self._hessian.append((steps, steps, atom.weights * piece.curvature))
            for side, end in (-1, start), (1, stop):
                if end is not None:
                    self._bounds[side].append((steps, ones(count) * (end - anchor)))

    def _assembled(self) -> QuadraticProgram:
        (low, has_low), (high, has_high) = self._side(-1), self._side(1)
        places, slopes = _joined(self._linear)
        return QuadraticProgram(
            Matrix.assembled(self._hessian, self.width, self.width),
            spread(slopes, places, self.width),
            Matrix.assembled(self._matrix, self.height, self.width),
            Column.joined(*self._constants),
            np.concatenate(self._equalities),
            Bounds(low, high, has_low, has_high),
        )

    def _side(self, side: int) -> tuple[Column, Array]:
        """Each variable's bound on that side, and whether it has one."""
        places, values = _joined(self._bounds[side])
        return spread(values, places, self.width), np.isin(np.arange(self.width), places)

    def solution(self, values: Column | None, multipliers: Column | None, ray: Column | None = None) -> Solution:
        """From the program's own. Multipliers alone show that it is infeasible, and a ray that it is unbounded."""
        parts: dict[str, Part | tuple[Column, ...] | Column] = {}
        if values is not None:
            for name in self.form.value_parts():
                parts[name] = tuple(values[places] for block, places in self.variables.items() if block.part == name)
        if ray is not None:
            return Solution.of(**parts, ray=ray[self.variables[self.form.blocks[0]]], outcome="unbounded")
        if multipliers is not None:
            parts |= self._multipliers(multipliers)
        if multipliers is not None and values is not None:
            needed = self.form.needs("optimal")
            parts |= {atom.part: multipliers[rows] for atom, rows in self.splits.items() if atom.part in needed}
        return Solution.of(**parts, outcome="infeasible" if values is None else "optimal")

    def _multipliers(self, multipliers: Column) -> dict[str, Part | Column]:
        found: dict[str, Part | Column] = {}
        listed: dict[str, list[tuple[Index, Column]]] = {}
        sizes = {}
        for family, rows in self.rows.items():
            if isinstance(family, Listed):
                sizes[family.part] = family.size
                listed.setdefault(family.part, []).append((family.numbers, multipliers[rows]))
            else:
                used = np.flatnonzero(multipliers[rows].tops != 0)
                found[family.part] = Part.keyed(tuple(end[used] for end in self.keys[family]), multipliers[rows[used]])
        for part, pieces in listed.items():
            numbers, amounts = _joined(pieces)
            found[part] = spread(amounts, numbers, sizes[part])
        return found


def in_full(problem: Problem, solution: Solution) -> Solution:
    """A solution of the problem's smallest form, as one of its full form alone."""
    solution = problem.spelled_out(solution)
    needed = problem.form.needs(solution.outcome)
    return solution.changed(**{name: None for name in solution.parts if name not in needed})


def _joined(pieces: list[tuple[Index, Column]]) -> tuple[Index, Column]:
    index = np.concatenate([np.empty(0, np.intp), *(places for places, _ in pieces)])
    return index, Column.joined(zeros(0), *(values for _, values in pieces))
