"""The rows and the conditions of a form, with the user's own numbers put in. Diagnoses and transcripts print them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from symcert.exact.printing import brief
from symcert.exact.syntax import Negative, Number, Product, Sum, Tree
from symcert.exact.values import ZERO, Value
from symcert.exact.writing import Writer
from symcert.kernel.duality import Duality, Subject
from symcert.kernel.verdict import Failure
from symcert.model.atoms import Atom, Likelihood, Losses
from symcert.model.blocks import Block
from symcert.model.linear import Linear
from symcert.model.losses import SQUARED
from symcert.model.requirement import Requirement
from symcert.model.signs import suspects
from symcert.model.solution import Solution
from symcert.render.trees import Known, known, plus, positive_first, signed, times, total

_TERMS = 8
"""Of a failing sum that are written out."""

type Variables = Callable[[Block, int], Tree]
"""What to write for the k-th variable of a block: a name, or its value."""


def values_of(solution: Solution) -> Variables:
    return lambda block, k: known(block.of(solution)[k])


@dataclass(frozen=True)
class Affine:
    """One row of a form: a coefficient for each variable that is in it, and a constant."""

    coefficients: Mapping[tuple[Block, int], Value]
    constant: Value = ZERO

    @staticmethod
    def of(rows: Linear, k: int) -> Affine:
        found: dict[tuple[Block, int], Value] = {}
        for term in rows.terms:
            matrix = term.matrix()
            for place in np.flatnonzero(matrix.rows == k):
                variable = term.block, int(matrix.columns[place])
                found[variable] = found.get(variable, ZERO) + matrix.entries[place]
        kept = {variable: coefficient for variable, coefficient in found.items() if coefficient != 0}
        return Affine(kept, ZERO if rows.constant is None else rows.constant[k])

    def __neg__(self) -> Affine:
        return Affine({variable: -coefficient for variable, coefficient in self.coefficients.items()}, -self.constant)

    def __sub__(self, value: Value) -> Affine:
        return Affine(self.coefficients, self.constant - value)

    def at(self, solution: Solution) -> Value:
        return sum((c * block.of(solution)[k] for (block, k), c in self.coefficients.items()), self.constant)

    def terms(self, variables: Variables) -> list[Tree]:
        return plus((times(c, variables(*variable)) for variable, c in self.coefficients.items()), self.constant)

    def tree(self, variables: Variables) -> Tree:
        return total(positive_first(self.terms(variables)))


def stationarity(duality: Duality, block: Block, k: int) -> list[Tree] | None:
    """The terms of the Lagrangian's derivative in one variable. None if a kink leaves it an interval."""
    atoms = [atom for atom in duality.form.atoms if atom.argument.involves(block)]
    if any(atom.kinked and atom.part not in duality.solution for atom in atoms):
        return None
    if atoms and isinstance(atoms[0], Likelihood):  # multiplied by −q_k, as the kernel has it
        pulled = total(pulls(duality, block, k, sign=-1))
        return [Product((pulled, known(block.of(duality.solution)[k]))), known(atoms[0].masses[k])]
    return [*(_derivative(duality, atom, block, k) for atom in atoms), *pulls(duality, block, k)]


def _derivative(duality: Duality, atom: Atom, block: Block, k: int) -> Tree:
    targets = atom.argument.constant
    if isinstance(atom, Losses) and atom.loss is SQUARED and not atom.part and targets is not None:
        residual = Sum((known(block.of(duality.solution)[k]), Negative(known(targets[k]))))
        return Product((known(atom.weights[k]), residual))
    u = duality.solution.get(atom.part)
    if u is None:
        u = atom.subgradients(atom.argument.at(duality.solution), duality.region)[0]
    return known(sum((term[k] for term in atom.argument.gradient(u, block)), ZERO))


def pulls(duality: Duality, block: Block, k: int, sign: int = 1) -> Iterator[Tree]:
    """Each multiplier, times its row's coefficient of the variable. A flow, whose coefficients are ±1, stands alone."""
    for family in duality.form.families:
        if block not in family.blocks:
            continue
        keys, amounts = family.multipliers(duality.solution)
        for term in (term for term in family.rows(keys).terms if term.block is block):
            matrix, is_flow = term.matrix(), isinstance(getattr(term, "factors", None), int)
            for place in np.flatnonzero(matrix.columns == k):
                amount, coefficient = amounts[matrix.rows[place]], sign * matrix.entries[place]
                if not family.part:  # its multiplier is always 1
                    yield signed(coefficient)
                elif amount != 0 and coefficient != 0:
                    yield times(coefficient, known(amount)) if is_flow else Product((known(amount), known(coefficient)))


def failing_sum(failure: Failure) -> Tree | None:
    """The sum whose value is wrong at the failure's place, if it has more to show than that value."""
    rule = failure.requirement
    if rule is None or failure.exact is None or not isinstance(rule.subject, Subject):
        return None
    return sum_at(
        rule, next(k for k in suspects(rule.values, rule.operator) if rule.at(k) == failure.place), _shortened
    )


def sum_at(rule: Requirement, k: int, summed: Callable[[list[Tree]], Tree] = total) -> Tree | None:
    """The k-th value of a requirement on a form's rows or on its stationarity, as the sum that it is."""
    if not isinstance(subject := rule.subject, Subject):
        return None
    solution = subject.duality.solution
    if subject.block is not None:
        terms = stationarity(subject.duality, subject.block, k)
        return None if terms is None else summed(terms)
    if subject.family is None:
        return None
    row = summed(Affine.of(subject.family.rows(subject.keys), k).terms(values_of(solution)))
    if rule.condition != "complementarity":
        return row
    return Product((known(subject.family.multipliers(solution)[1][k] * subject.family.wording.product_sign), row))


def _shortened(terms: list[Tree]) -> Tree:
    return total(terms if len(terms) <= _TERMS else [*terms[:_TERMS], Number("…")])


def worked(failure: Failure) -> str | None:
    """A sentence with the failing sum, for a message."""
    if failure.requirement is None or failure.exact is None or (left := failing_sum(failure)) is None:
        return None
    name, place = failure.requirement.equation or failure.condition, f" at {failure.at}" if failure.at else ""
    return f"{name}{place} reads {_InMessages().write(left)} = {brief(failure.exact)}."


class _InMessages(Writer):
    """Values as every message has them, in brackets if they have a sign or are sums."""

    minus = "−"

    def number(self, number: Number) -> str:
        shown = brief(number.value) if isinstance(number, Known) else number.written
        return f"({shown})" if "-" in shown or " " in shown else shown

    def quotient(self, above: list[Tree], below: list[Tree]) -> str:
        return "·".join(map(self.term, above))
