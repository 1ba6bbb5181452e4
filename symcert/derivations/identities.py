"""The search for one witness: gather terms round by round, and ask a linear program for their coefficients."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, combinations, islice
from math import inf
from typing import NamedTuple

from flint import fmpq

from symcert.derivations import functions
from symcert.derivations.cancelling import Cancelling
from symcert.derivations.candidates import Candidates
from symcert.derivations.evident import Evident
from symcert.derivations.hints import Hints
from symcert.derivations.linear import Column, combine
from symcert.derivations.matching import positions_in
from symcert.derivations.order import Order
from symcert.derivations.spelling import opened, product
from symcert.derivations.squares import Squares
from symcert.derivations.terms import Combination, Factor, Term, not_negative, witness
from symcert.errors import InputError
from symcert.exact.limits import Effort
from symcert.exact.syntax import Name, Number, Power, Reciprocal, Tree
from symcert.kernel.theorems.sums import LETTER, Form, added, form_of, scaled
from symcert.kernel.theorems.witnesses import Reading
from symcert.model.theorems.terms import Position, fresh, slack


class Plan(NamedTuple):
    """How far to look. A `wide` plan starts from the facts too, and multiplies and divides them more."""

    rounds: int
    terms: int
    higher: int
    """By how much a term's degree may exceed that of the goal and the facts."""
    halved: int = 0
    """How many monomials, the first in sight, are looked at for the halves of squares."""
    wide: bool = False


_LEFT_OVER = 1000
"""The cost of leaving a monomial in the remainder, where a term costs about 5."""


class Identities:
    """For one opened goal."""

    def __init__(self, cancelling: Cancelling, order: Order, hints: Hints, effort: Effort) -> None:
        self.order = order
        self.cancelling, self.hints, self.effort = cancelling, hints, effort
        self.evident: Evident = cancelling.evident
        self.goal, self.scope = self.evident.goal, self.evident.scope

    @cached_property
    def parts(self) -> list[Tree]:
        """All that is written in the goal, then in the facts from the last to the first, then in the author's terms."""
        statements = [self.goal.statement, *reversed([*self.goal.facts.values()])]
        found: list[Tree] = []
        for statement in (statement for statement in statements if not statement.reals):
            taken = {*self.goal.fixed, *statement.variables}
            apart = {letter: Name(fresh(letter, taken)) for letter in statement.variables if letter in self.goal.fixed}
            found += functions.parts_of(statement.at(apart).sides, self.scope, self.evident.fixed)
        found += functions.parts_of(self._merged(), self.scope, self.evident.fixed)
        instances = [fact.tree for key, fact in self.evident.facts.items() if key not in self.goal.facts]
        trees = (*self.given, *instances)
        hinted = (Reading(self.goal, self.evident.read(tree).letters).read(tree).value for tree in trees)
        found += functions.parts_of(hinted, self.scope, self.evident.fixed)
        return list(dict.fromkeys(found))

    def _merged(self) -> Iterator[Tree]:
        """The exponentials of the goal once it is reduced, where exp(s) exp(t) has become exp(s + t)."""
        for monomial in self.cancelling.reduced(form_of(slack(self.goal.statement.relation)[0], self.scope)):
            factors = opened(monomial, self.scope, self.evident.fixed)[1]
            yield from (self.evident.speller.atom(atom) for atom in factors if atom.name == "exp")

    @cached_property
    def given(self) -> list[Tree]:
        """The author's terms, but for those that cite a condition of another part of the derivation."""
        found = []
        for tree in self.hints.terms:
            with suppress(InputError):
                found.append(self.evident.read(tree).tree)
        return found

    def completed(self, combination: Combination, form: Form) -> Tree:
        """The witness of a form, from a combination that equals it once both are reduced."""
        left = added(form, *(scaled(term.form(self.goal), -c) for c, term in combination))
        return witness([*combination, *self.cancelling.undone(left)], self.goal)

    def hinted(self, form: Form, strictly: bool, exactly: bool) -> Tree | None:
        """From the terms that the author gave, and no others."""
        return self._solved(self._start(form, 0), form, strictly, exactly)

    def find(self, form: Form, strictly: bool, exactly: bool, plan: Plan, keys: frozenset[str] | None) -> Tree | None:
        """A witness that is zero if `exactly`, positive if `strictly`, and otherwise not negative."""
        candidates = self._prepared(form, strictly, exactly, plan, keys)
        tried = -1
        for number in range(plan.rounds):
            candidates.grow(plan.terms, 0 if number else inf)
            for with_squares in (False, True):
                if with_squares and plan.halved and not exactly and number < 2:
                    self._add_squares(candidates, form, plan)
                if len(candidates.terms) > tried and (found := self._solved(candidates, form, strictly, exactly)):
                    return found
                tried = len(candidates.terms)
        return None

    def remainder(self, form: Form, exactly: bool, plan: Plan) -> Form:
        """What is left of a form by the combination that leaves least."""
        candidates = self._prepared(form, False, exactly, plan, None)
        for _ in range(plan.rounds):
            candidates.grow(plan.terms)
        columns = [column for column in candidates.columns if column.free or not exactly]
        spare = [Column({m: fmpq(1)}, True, False, _LEFT_OVER + len(m)) for m in candidates.monomials]
        target = self.cancelling.reduced(form)
        found = combine([*spare, *columns], target)
        if found is None:
            return target
        return added(*(scaled(spare[k].form, c) for k, c in found.items() if k < len(spare)))

    def _solved(self, candidates: Candidates, form: Form, strictly: bool, exactly: bool) -> Tree | None:
        found = candidates.solve(self.cancelling.reduced(form), strictly, exactly)
        return None if found is None else self.completed(found, form)

    def _start(self, form: Form, degree: int) -> Candidates:
        candidates = Candidates(self.cancelling, self.effort, degree)
        candidates.see(self.cancelling.reduced(form))
        for tree in self.given:
            if (factor := self.evident.usable(tree)) and (signed := self._signed(factor)):
                candidates.add(Term(signed.letters, (signed,)), inf)
        return candidates

    def _signed(self, factor: Factor) -> Factor | None:
        """A fact that is zero or not negative. One that is not zero has a positive square."""
        if factor.signs == {-1, 1}:
            return self.evident.read(Power(factor.tree, Number("2")))
        return not_negative(factor, self.evident.read)

    def _prepared(
        self, form: Form, strictly: bool, exactly: bool, plan: Plan, keys: frozenset[str] | None
    ) -> Candidates:
        stated = [fact for fact in map(self._signed, self._stated(form, keys)) if fact]
        forms = [self.cancelling.reduced(each) for each in (form, *(fact.form for fact in stated))]
        candidates = self._start(form, 0)
        degrees = (candidates.degree_of(m) for m in chain(*forms, candidates.monomials))
        candidates.degree = max(degrees, default=0) + plan.higher
        positions = dict.fromkeys(at for each in forms for m in each for atom in m for at in positions_in(atom))
        particular = [at for at in positions if not self.scope.range_of(at.base)]
        candidates.anchors = [*map(Position, self.goal.fixed), *particular]
        candidates.offsets = {0} | _offsets(forms)
        candidates.equal = self.order.equal()
        candidates.wide, candidates.exactly = plan.wide, exactly
        laws = [fact for fact in map(self._signed, map(self.evident.read, self._laws(strictly, plan))) if fact]
        for fact in (*stated, *laws, *(self._divided(stated) if plan.wide else ())):
            candidates.use(fact)
        if plan.wide or not form:
            for fact in stated:
                for tree in self.evident.instances(fact, {}, candidates.anchors):
                    if instance := self.evident.usable(tree):
                        candidates.add(Term((), (instance,)), inf)
        if strictly:
            candidates.see([()])
        return candidates

    def _stated(self, form: Form, keys: frozenset[str] | None) -> Iterator[Factor]:
        """The facts, with only those lines that `keys` names. Those of a range help only if an index is a value."""
        facts = self.evident.facts
        of_ranges = [key for key in facts if key.startswith(("first", "last", "next"))]
        unnamed = [key for key in facts if keys is not None and key.startswith("(") and key not in keys]
        others = [fact for key, fact in facts.items() if key not in of_ranges and key not in unnamed]
        hinted = [self._signed(self.evident.read(tree)) for tree in self.given]
        yield from (*others, *self.evident.lemmas, *filter(None, hinted))
        atoms = [atom for each in (form, *(fact.form for fact in others)) for monomial in each for atom in monomial]
        if any(part.kind == LETTER for atom in atoms for part in (atom, *atom.factors)):
            yield from (facts[key] for key in of_ranges if not key.startswith("next"))
            yield from map(self.evident.read, self.order.following())
        if any(atom.bound and not atom.factors for atom in atoms):
            yield from self.evident.sizes

    def _laws(self, strictly: bool, plan: Plan) -> Iterator[Tree]:
        yield from functions.squares_in(self.parts)
        yield from functions.laws_for(self.parts, strictly)
        if plan.halved:
            yield from functions.equal_values(self.parts, self.scope)

    def _divided(self, facts: list[Factor]) -> Iterator[Factor]:
        """Each fact over the factors of one of its monomials that are never zero."""
        for fact in (fact for fact in facts if len(fact.form) > 1):
            divisors: dict[tuple[Factor, ...], None] = {}
            for monomial in self.cancelling.reduced(fact.form):
                signed = [f for f in map(self.evident.atom, monomial) if f and 0 not in f.signs]
                divisors |= dict.fromkeys(part for size in (1, 2) for part in combinations(signed, size))
            for divisor in islice(divisors, 6):
                quotient = self.evident.read(product([fact.tree, *(Reciprocal(factor.tree) for factor in divisor)]))
                if signed_quotient := not_negative(quotient, self.evident.read):
                    yield signed_quotient

    def _add_squares(self, candidates: Candidates, form: Form, plan: Plan) -> None:
        """Each round may add a quarter of the plan's terms."""
        squares = Squares(candidates)
        target, monomials = self.cancelling.reduced(form), list(candidates.monomials)
        blocks = squares.blocks(monomials[: 4 * plan.halved], closely=True)
        blocks += squares.blocks(monomials[: plan.halved], closely=False)
        for term in islice(chain.from_iterable(squares.binomials(block, target) for block in blocks), plan.terms // 4):
            candidates.add(term)
        if plan.wide:
            for rest in _rests(target, candidates.columns[: plan.halved]):
                for term in chain.from_iterable(squares.completing(block, rest) for block in blocks):
                    candidates.add(term)


def _rests(target: Form, columns: list[Column]) -> list[Form]:
    """The target, and what is left of it by each multiple of one term that cancels a monomial."""
    found = [target]
    for column in (column for column in columns if len(column.form) > 1):
        ratios = dict.fromkeys(target[m] / c for m, c in column.form.items() if m in target)
        found += [added(target, scaled(column.form, -ratio)) for ratio in ratios if column.free or ratio > 0]
    return found


def _offsets(forms: list[Form]) -> set[int]:
    """What is added to a letter in any index, summed or not. A summed letter that is used as a value counts as 1."""
    factors = [part for form in forms for monomial in form for atom in monomial for part in (atom.factors or [atom])]
    found = {offset for atom in factors for base, offset in positions_in(atom) if base}
    return found | {1} if any(atom.kind == LETTER and "#" in atom.name for atom in factors) else found
