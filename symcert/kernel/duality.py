"""The conditions under which weak duality proves what a solution claims of a form.

With multipliers λ >= 0 on the rows g <= 0, and subgradients u of the atoms, let r be the gradient of the Lagrangian.
- Optimal (D1): the values are feasible, λ g = 0, and r is zero but where it points into a bound that is reached.
- Within a gap (D2): the values are feasible, and what those last two conditions leave over is at most the gap.
- Infeasible: Σ λ g is positive everywhere within the bounds.
- Unbounded: from feasible values, a ray stays feasible and the objective falls along it without end.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add

from symcert.exact.bounds import only_where
from symcert.exact.column import Column
from symcert.exact.region import Region
from symcert.exact.values import ZERO, Value
from symcert.kernel import boxes
from symcert.kernel.argument import Argument, Named, Requirements
from symcert.kernel.semidefinite import semidefinite
from symcert.model.atoms import Atom, Interval
from symcert.model.blocks import Block
from symcert.model.form import Family, Form, Listed
from symcert.model.linear import Linear, zeros
from symcert.model.requirement import Requirement
from symcert.model.signs import suspects
from symcert.model.solution import Keys, Solution

_BATCH = 10_000
"""Rows evaluated at a time. Their terms are long, though they add up to 0."""


@dataclass(frozen=True)
class Subject:
    """What a requirement is about: some rows of a family, or the stationarity of a block."""

    duality: Duality
    family: Family | None = None
    keys: Keys = ()
    block: Block | None = None


class Duality(Argument):
    """For a form of atoms and linear rows."""

    def __init__(self, form: Form, solution: Solution, region: Region) -> None:
        self.form, self.solution, self.region = form, solution, region
        self.inequalities = [family for family in form.families if not family.equalities]
        self._held: dict[Family, tuple[Keys, Linear, Column]] = {}
        self._last_evaluated: dict[Family, tuple[Linear, Column]] = {}

    def convex(self) -> Named:
        for atom in self.form.atoms:
            if atom.hessian is not None:
                yield "convexity", semidefinite(atom.hessian, atom.places, self.region)

    def feasible(self) -> Named:
        for atom in self.form.atoms:
            if atom.has_domain:
                yield "feasibility", self.in_domain(atom)
        for family in self.form.families:
            yield family.wording.condition, self.rows_hold(family)
        for block in self.form.blocks:
            if block.bounds():
                yield "feasibility", boxes.within(block, self.solution)

    def signed(self) -> Named:
        for family in self.inequalities:
            yield "multiplier-sign", self.multiplier_sign(family)

    def optimal(self) -> Named:
        for family in self.inequalities:
            yield "complementarity", self.complementarity(family)
        for atom in self.form.atoms:
            if atom.part in self.solution:
                yield "subgradient", self.subgradient(atom)
        for block in self.form.blocks:
            yield block.stationarity.condition, self.stationarity(block)

    def infeasible(self) -> Named:
        for block in self.form.blocks:
            yield block.stationarity.condition, self.bounded_below(block)
        yield "contradiction", self.contradiction()

    def in_domain(self, atom: Atom) -> Requirements:
        yield from atom.domain(atom.argument.at(self.solution))

    def rows_hold(self, family: Family) -> Requirements:
        """(7), first part: g <= 0, or g = 0."""
        words, operator = family.wording, "==" if family.equalities else "<="
        for keys, lemma in family.cover(self.solution, self.region):
            g = self._evaluated(family, family.rows(keys))
            yield Requirement(
                words.condition,
                words.own or words.equation,
                words.row,
                g,
                operator,
                family.places(keys),
                lemma,
                subject=Subject(self, family, keys),
            )
            if not g.symbolic and suspects(g, operator):
                return  # it is rejected, and might have m² more failures to list

    def multiplier_sign(self, family: Family) -> Requirements:
        """(7), second part: λ >= 0."""
        (keys, amounts), words = family.multipliers(self.solution), family.wording
        yield Requirement("multiplier-sign", words.equation, words.multiplier, amounts, ">=", family.places(keys))

    def complementarity(self, family: Family) -> Requirements:
        """(7), third part: λ g = 0."""
        words, keys = family.wording, self._holding(family)[0]
        products = self._products(family) if words.product_sign == 1 else -self._products(family)
        yield Requirement(
            "complementarity",
            words.equation,
            words.product,
            products,
            "==",
            family.places(keys),
            subject=Subject(self, family, keys),
        )

    def subgradient(self, atom: Atom) -> Requirements:
        """What the solution states is a subgradient of the atom."""
        low, high = atom.subgradients(atom.argument.at(self.solution), self.region)
        u = self.solution.column(atom.part)
        yield Requirement("subgradient", "", "u_r minus the loss's slope to the left", u - low, ">=", atom.places)
        yield Requirement("subgradient", "", "u_r minus the loss's slope to the right", u - high, "<=", atom.places)

    def stationarity(self, block: Block) -> Requirements:
        """(8), (9) and their like: for some subgradients, r is zero or points into a bound that is reached."""
        yield from boxes.stationary(block, self.gradient(block), self.solution, Subject(self, block=block))

    def gradient(self, block: Block) -> Interval:
        """The values that r can take in a block, over the subgradients that the solution leaves open."""
        own, terms = self._open_atom(block), self._pulls(block)
        for atom in self.form.atoms:
            if atom is not own and atom.argument.involves(block):
                terms += atom.argument.gradient(self._one_subgradient(atom), block)
        rest = _total(terms, block)
        return (rest, rest) if own is None else own.balance(own.argument.at(self.solution), rest, self.region)

    def _open_atom(self, block: Block) -> Atom | None:
        """An atom of this block alone with no stated subgradient. Each variable's share of it can be chosen apart."""
        atoms = (atom for atom in self.form.atoms if atom.own_block is block and atom.part not in self.solution)
        return next(atoms, None)

    def _one_subgradient(self, atom: Atom) -> Column:
        """The stated one, which an atom with kinks in several blocks must have, or else the least."""
        if atom.part in self.solution or (atom.kinked and atom.own_block is None):
            return self.solution.column(atom.part)
        return atom.subgradients(atom.argument.at(self.solution), self.region)[0]

    def within_gap(self, stated: Value) -> Requirements:
        """(D2)."""
        shown, needed = self.gap
        yield from needed
        formula = "the stated gap minus the one that the multipliers show"
        yield Requirement("gap", "(D2)", formula, Column.of([stated - shown]), ">=")

    @cached_property
    def gap_slopes(self) -> tuple[dict[Atom, Column], dict[Block, Column]]:
        """The u of (D2), and the r that they leave.

        (D2) holds for any u. So where none is stated, an atom's u is moved to take up what it can of r.
        """
        u = {atom: self._one_subgradient(atom) for atom in self.form.atoms}
        left = {}
        for block in self.form.blocks:
            of_atoms = [term for atom in u for term in atom.argument.gradient(u[atom], block)]
            r = _total([*self._pulls(block), *of_atoms], block)
            if (atom := self._open_atom(block)) is not None:
                for_bounds = boxes.pressing(block, r, block.of(self.solution), atom.variable_weights)
                change = atom.absorbing(only_where(~for_bounds, r))
                u[atom] += change
                r = _total([r, *atom.argument.gradient(change, block)], block)
            left[block] = r
        return u, left

    @cached_property
    def gap(self) -> tuple[Value, list[Requirement]]:
        """The right side of (D2) for numbers, and the requirements under which the optimum is no further than that."""
        total: Value = -sum((self._products(family).total() for family in self.form.families), ZERO)
        needed: list[Requirement] = []
        u, left = self.gap_slopes
        for block, r in left.items():
            least, conditions = boxes.least(block, r, self.region, block.stationarity.formula)
            total += (r * block.of(self.solution)).total() - least
            needed += conditions
        for atom in u:
            excess, conditions = atom.gap(atom.argument.at(self.solution), u[atom])
            total += excess
            needed += conditions
        return total, needed

    def bounded_below(self, block: Block) -> Requirements:
        """Σ λ g is a constant plus r·v, which must have a least value within the bounds."""
        yield from self._least(block)[1]

    def contradiction(self) -> Requirements:
        """That least value is positive, while at a feasible point Σ λ g could not be."""
        total = sum((self._least(block)[0] for block in self.form.blocks), ZERO)
        for _, rows, amounts in map(self._holding, self.form.families):
            if rows.constant is not None:
                total = total + (amounts * rows.constant).total()
        yield Requirement("contradiction", "", "Σ_k λ_k g_k", Column.of([total]), ">")

    def _least(self, block: Block) -> tuple[Value, list[Requirement]]:
        return boxes.least(block, self.pull(block), self.region, "Σ_k λ_k ∇g_k")

    def ray(self) -> Requirements:
        """v + t r is feasible for all t >= 0, and a quadratic f(v + t r) = f(v) + t ∇f(v)·r + t² rᵀHr/2."""
        (block,), (atom,) = self.form.blocks, self.form.atoms
        ray = Solution({block.part: self.solution.part("ray")})
        for family in self.form.families:
            keys, operator = family.enough(), "==" if family.equalities else "<="
            changes = family.rows(keys).along(ray)
            yield Requirement("ray", "", f"r·∇{family.wording.row}", changes, operator, family.places(keys))
        yield from boxes.recedes(block, block.of(ray))
        if atom.hessian is None:
            raise TypeError("only a quadratic objective has rays")
        step, gradient = atom.argument.along(ray), self._one_subgradient(atom)
        yield Requirement("ray", "", "r·∇f", Column.of([(gradient * step).total()]), "<")
        yield Requirement("ray", "", "rᵀHr", Column.of([(atom.hessian @ step * step).total()]), "<=")

    def _holding(self, family: Family) -> tuple[Keys, Linear, Column]:
        """The rows that have multipliers: their keys, the rows, and the multipliers."""
        if family not in self._held:
            keys, amounts = family.multipliers(self.solution)
            self._held[family] = keys, family.rows(keys), amounts
        return self._held[family]

    def _evaluated(self, family: Family, rows: Linear) -> Column:
        """A listed family has the same rows in its cover as under its multipliers, and evaluates them once."""
        if family not in self._last_evaluated or self._last_evaluated[family][0] is not rows:
            self._last_evaluated[family] = rows, rows.at(self.solution)
        return self._last_evaluated[family][1]

    def _products(self, family: Family) -> Column:
        keys, rows, amounts = self._holding(family)
        if isinstance(family, Listed) or len(amounts) <= _BATCH:
            return amounts * self._evaluated(family, rows)
        parts = (slice(start, start + _BATCH) for start in range(0, len(amounts), _BATCH))
        return Column.joined(
            *(amounts[k] * family.rows(tuple(key[k] for key in keys)).at(self.solution) for k in parts)
        )

    def pull(self, block: Block) -> Column:
        """Σ λ ∇g in a block."""
        return _total(self._pulls(block), block)

    def _pulls(self, block: Block) -> list[Column]:
        """The terms of Σ λ ∇g in a block."""
        held = (self._holding(family) for family in self.form.families if block in family.blocks)
        return [term for _, rows, amounts in held for term in rows.gradient(amounts, block)]


def _total(terms: list[Column], block: Block) -> Column:
    return reduce(add, terms) if terms else zeros(block.size)
