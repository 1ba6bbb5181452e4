"""A fit without parameters, under any model, stated on the rows as given. Its dual comes from the form.

The form has variables for points, and the statement for rows. So a point's multipliers go to its first row.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from symcert.exact.column import Column, Index
from symcert.exact.values import ZERO, Value
from symcert.kernel.duality import Duality
from symcert.model.blocks import Block
from symcert.model.certificate import Certificate
from symcert.model.fit import Fit
from symcert.model.linear import zeros
from symcert.model.losses import SQUARED, Loss
from symcert.model.pairs import Supports
from symcert.model.solution import Solution
from symcert.render.lean.claims import numerical
from symcert.render.lean.writing import filled, lines, optional, record, require_at_most, template, term
from symcert.render.subgradients import with_subgradients

_ENTRIES, _PRODUCTS = 1000, 360_000
"""The most entries of the data, and products in all the pairs. They admit 500 rows on a line and 300 in the plane,
which are the largest fits that Lean has been seen to finish, in minutes."""
_PAIRS = 6000
"""The most pairs that Lean's kernel has in memory at once."""
_TIES = """ ∧
    (problem.loss f = (least : R) → ∀ i < problem.n, problem.fitted f i = problem.fitted (R := R) fit.cast i)"""

type Multiplier = tuple[str, tuple[int, ...], Value]
"""A constraint of duality.lean, the numbers that it takes, and an amount."""


def require_small(problem: Fit) -> None:
    count = len(problem.y)
    entries = count * (problem.d + len(problem.covariates) + 1)
    require_at_most(_ENTRIES, entries, "rows × (coordinates + covariates + 1)")
    if problem.d > 1:
        require_at_most(_PRODUCTS, count**2 * (problem.d + 2), "rows² × (coordinates + 2)")


def body(certificate: Certificate, theorem: str) -> str:
    problem: Any = certificate.problem
    fit = _Rows(problem, problem.spelled_out(certificate.branches[0].solution))
    rows = lines(map(record, zip(zip(*problem.x), problem.y, problem.weights)))
    options = "\n".join(f"  {key} := {term(value)}" for key, value in fit.options())
    statement = f"{template('rationals', 'entries', 'fits')}\n{filled('problem', rows=rows, options=options)}\n"
    lemmas = template("lemmas", "duality", "covers")
    if theorem == "infeasible":
        left = {block: fit.duality.pull(block) for block in problem.form.blocks}
        return statement + filled(theorem, lemmas=lemmas, multipliers=fit.multipliers(left, zeros(len(problem.y))))
    claims = numerical(certificate.statements[0], problem, fit.solution, fit.variables())
    parts = {**fit.answer(), **fit.dual(), **fit.conclusion(), "cover": fit.cover(), "claims": claims}
    return statement + filled("optimal", lemmas=lemmas, theorem=theorem, Theorem=theorem.title(), **parts)


def _loss(loss: Loss) -> str:
    first, *others = (f"(.quadratic ({term(p.curvature)}) ({term(p.slope)}) ({term(p.offset)}))" for p in loss.pieces)
    for point, piece in zip(loss.breaks, others):
        first = f"(.cut ({term(point)}) {first} {piece})"
    return first


class _Rows:
    def __init__(self, problem: Fit, solution: Solution) -> None:
        self.problem, self.solution = problem, solution
        self.of_row = problem.points.of_row
        self.first: Index = np.unique(self.of_row, return_index=True)[1]
        self.slopes = problem.pairs.slopes if isinstance(problem.pairs, Supports) else ()
        self.ridge = [atom for atom in problem.form.atoms if atom is not problem.losses]
        self.duality = Duality(problem.form, solution, problem.region)

    def options(self) -> Iterator[tuple[str, Any]]:
        """The fields of the problem, but for those that have their defaults."""
        problem: Any = self.problem
        yield "d", problem.d
        yield "shape", f".planes ({problem.sign})" if self.slopes else f".order {term(problem.turns)}"
        if problem.row_loss != SQUARED:
            yield "ℓ", _loss(problem.row_loss)
        if problem.covariates:
            yield from (("c", len(problem.covariates)), ("covariates", list(zip(*problem.covariates))))
        bounds = {"heightMin": problem.height_min.each(), "heightMax": problem.height_max.each()}
        bounds |= {"slopeMin": problem.slope_min, "slopeMax": problem.slope_max} if self.slopes else {}
        yield from ((key, [*map(optional, own)]) for key, own in bounds.items() if own.count(None) < len(own))
        if self.slopes and problem.constant_returns:
            yield "throughOrigin", "true"
        if self.ridge:
            yield from (("ridge", problem.ridge), ("penalised", self.first.tolist()))

    def variables(self) -> dict[Block, list[str]]:
        first = self.first.tolist()
        found = {self.problem.heights: [f"fit.θ {i}" for i in first]}
        found |= {block: [f"fit.ζ {i} {k}" for i in first] for k, block in enumerate(self.slopes)}
        return found | {block: [f"fit.δ {k}" for k in range(block.size)] for block in self.problem.coefficients}

    def _by_row(self, block: Block) -> Column:
        return block.of(self.solution)[self.of_row]

    def answer(self) -> dict[str, Any]:
        return {
            "heights": lines(self._by_row(self.problem.heights)),
            "slopes": lines(zip(*map(self._by_row, self.slopes))),
            "coefficients": [value for block in self.problem.coefficients for value in block.of(self.solution)],
            "loss": self.problem.loss(self.solution),
        }

    def conclusion(self) -> dict[str, str]:
        if (gap := self.solution.gap) is not None:
            words = "no competitor is better by more than the gap"
            return {"words": words, "floor": f"least - {term(gap)}", "ties": "", "finish": "bound.1"}
        if not self.problem.row_loss.strictly_convex:
            return {"words": "no competitor has less", "floor": "least", "ties": "", "finish": "bound.1"}
        words = "no competitor has less. One that ties has the same fitted values"
        return {"words": words, "floor": "least", "ties": _TIES, "finish": "⟨bound.1, bound.2 (by decide +kernel) rfl⟩"}

    def dual(self) -> dict[str, Any]:
        problem, atom = self.problem, self.problem.losses
        u, left = with_subgradients(self.duality).gap_slopes
        e = atom.argument.at(self.solution)
        shifts = zeros(len(e)) if self.solution.gap is None else atom.touching(u[atom])[0] - e
        if problem.merges:
            shifts = shifts[self.of_row]
            pulls = problem.row_losses.argument.at(self.solution) + shifts
        else:
            pulls = u[atom] / problem.weights
        shrunk = ((u[penalty] / problem.ridge)[self.of_row] for penalty in self.ridge)  # type: ignore[attr-defined]
        return {
            "bend": min(piece.curvature for piece in problem.row_loss.pieces),  # type: ignore[type-var]
            "pulls": lines(pulls),
            "shifts": lines(() if self.solution.gap is None else shifts),
            "shrunk": lines(zip(*shrunk)),
            "multipliers": self.multipliers(left, -problem.weights * pulls),
        }

    def multipliers(self, left: dict[Block, Column], gradient: Column) -> str:
        """`left` is what the bounds must take up in each block, and `gradient` that of the loss in each row's height.

        A row that is not the first of its point passes its own share to the first, along a pair that is tight.
        """
        found, own = [*self._of_families(), *self._of_bounds(left)], gradient.values()
        for name, (row, *_), amount in found:
            own[row] += {"heightMin": -amount, "heightMax": amount}.get(name, ZERO)
        for row, leader in enumerate(self.first[self.of_row].tolist()):
            if row != leader:
                share: Any = self.problem.sign * own[row]
                found.append(("pair", (leader, row), share) if share > 0 else ("pair", (row, leader), -share))
        found.sort(key=lambda multiplier: multiplier[1])
        return lines(
            f"(.{name} {' '.join(map(str, keys))}, {term(amount)})" for name, keys, amount in found if amount != 0
        )

    def _of_families(self) -> Iterator[Multiplier]:
        for name, family in zip(("pair", "origin"), self.problem.form.families):
            keys, amounts = family.multipliers(self.solution)
            yield from (
                (name, rows, amount) for rows, amount in zip(zip(*(self.first[k].tolist() for k in keys)), amounts)
            )

    def _of_bounds(self, left: dict[Block, Column]) -> Iterator[Multiplier]:
        bounds, r = self.problem.height_bounds, left[self.problem.heights]
        for name, sign, rows in ("heightMin", 1, bounds.low_rows), ("heightMax", -1, bounds.high_rows):
            amounts = r[self.of_row[rows]] * sign
            yield from ((name, (int(rows[k]),), amounts[k]) for k in np.flatnonzero(amounts.signs() > 0).tolist())
        for k, block in enumerate(self.slopes):
            for i, slope in zip(self.first.tolist(), left[block]):
                yield ("slopeMin", (i, k), slope) if slope > 0 else ("slopeMax", (i, k), -slope)  # type: ignore[operator]

    def cover(self) -> str:
        """The proof that the fit has its shape: by neighbours, by its distinct planes, or pair by pair."""
        problem, count = self.problem, len(self.of_row)
        if problem.pairs.line is not None:
            order = np.argsort(np.argsort(problem.pairs.line)[self.of_row], kind="stable")
            lists = f"{term(order.tolist())}\n  {term(np.argsort(order).tolist())}"
            return f"Problem.on_a_line {lists}\n  rfl (by decide +kernel) (by decide +kernel)"
        if not self.slopes:
            return f"Problem.by_pairs {_in_batches(range(count), count)}"
        slopes = [self._by_row(block) for block in self.slopes]
        intercepts = self._by_row(problem.heights) - sum((z * x for z, x in zip(slopes, problem.x)), zeros(count))
        planes: dict[tuple[Value, ...], int] = {}
        leaders = [planes.setdefault(plane, i) for i, plane in enumerate(zip(intercepts, *slopes))]
        return f"Problem.by_planes {term(leaders)}\n  {_in_batches(list(planes.values()), count)}"


def _in_batches(rows: Sequence[int], count: int) -> str:
    """Rows that are each compared with `count` others, and the proofs that the covers ask for, one for each batch."""
    size = max(1, _PAIRS // count)
    batches = [rows[start : start + size] for start in range(0, len(rows), size)]
    each = "List.forall_mem_cons.2 ⟨by decide +kernel, " * len(batches) + "nofun" + "⟩" * len(batches)
    return f"{term(batches)}\n  (by decide +kernel) ({each})"
