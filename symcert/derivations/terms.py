"""The pieces from which a witness is put together."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from flint import fmpq

from symcert.derivations.spelling import Speller, new_letters, product, stand_ins, summed_over, total
from symcert.exact.relations import Signs
from symcert.exact.syntax import Name, Negative, Tree
from symcert.exact.writing import written
from symcert.kernel.theorems.goals import Goal
from symcert.kernel.theorems.rules import needs_of
from symcert.kernel.theorems.sums import Form, Monomial, collected, form_of, multiplied, renamed, summed
from symcert.kernel.theorems.witnesses import NOUGHT, POSITIVE, Reading
from symcert.model.theorems.terms import Statement, free, put


@dataclass(frozen=True, eq=False)
class Factor:
    """A witness, as the kernel reads it. Its `letters` are those that the goal does not fix."""

    tree: Tree
    letters: tuple[str, ...]
    form: Form
    signs: Signs
    needs: tuple[Statement, ...]


def read(tree: Tree, goal: Goal) -> Factor:
    letters = goal.scope.running(free(tree) - set(goal.fixed))
    signed = Reading(goal, letters).read(tree)
    return Factor(tree, letters, form_of(signed.value, goal.scope), signed.signs, tuple(needs_of(signed)))


@dataclass(frozen=True, eq=False)
class Term:
    """The sum, over some letters, of a product. Either a factor is zero, or none is negative and `times` is 1."""

    letters: tuple[str, ...]
    factors: tuple[Factor, ...]
    times: Monomial = ()

    @property
    def is_zero(self) -> bool:
        return any(factor.signs == NOUGHT for factor in self.factors)

    @property
    def is_strict(self) -> bool:
        return all(factor.signs == POSITIVE for factor in self.factors)

    def form(self, goal: Goal) -> Form:
        found: Form = {self.times: fmpq(1)}
        for factor in self.factors:
            found = multiplied(found, factor.form)
        for letter in self.letters:
            found = summed(letter, str(goal.scope.range_of(letter)), found)
        return found


type Combination = list[tuple[fmpq, Term]]


def witness(combination: Iterable[tuple[fmpq, Term]], goal: Goal) -> Tree:
    """One formula, in which all the multiples of one fact are gathered."""
    groups: dict[tuple[tuple[str, ...], tuple[Tree, ...]], list[tuple[Monomial, fmpq]]] = defaultdict(list)
    for coefficient, term in combination:
        letters, factors, times = _tidied(term, goal)
        groups[letters, factors].append((times, coefficient))
    terms = []
    for (letters, factors), multiples in groups.items():
        if multiple := collected(multiples):
            coefficient, parts = Speller(goal.scope, (*goal.fixed, *letters)).factors(multiple)
            terms.append(product([summed_over(letters, product([*parts, *factors]))], coefficient))
    return total(terms)


def _tidied(term: Term, goal: Goal) -> tuple[tuple[str, ...], tuple[Tree, ...], Monomial]:
    """A term with the first letters that are free, in the order in which its facts read best."""
    scope, options = goal.scope, []
    letters = new_letters(scope, map(scope.range_of, term.letters), goal.fixed)
    for order in stand_ins(letters, term.letters, scope):
        names = dict(zip(term.letters, order))
        trees = tuple(put(factor.tree, {old: Name(new) for old, new in names.items()}) for factor in term.factors)
        options.append((trees, renamed(term.times, names)))
    trees, times = min(options, key=lambda option: [written(tree) for tree in option[0]][::-1])
    return scope.running(letters), trees, times


def not_negative(factor: Factor, read: Callable[[Tree], Factor]) -> Factor | None:
    """The factor or its negative, whichever is never negative."""
    if -1 not in factor.signs:
        return factor
    if 1 in factor.signs:
        return None
    return read(factor.tree.operand if isinstance(factor.tree, Negative) else Negative(factor.tree))
