"""The terms that a witness might have. Each monomial in sight asks for the multiples of facts that contain it."""

from collections.abc import Iterable, Iterator
from itertools import islice

from flint import fmpq

from symcert.derivations.cancelling import Cancelling
from symcert.derivations.linear import Column, combine
from symcert.derivations.matching import closed, positions_in
from symcert.derivations.spelling import opened, product, summed_over
from symcert.derivations.terms import Combination, Factor, Term, not_negative
from symcert.exact.limits import Effort
from symcert.exact.syntax import Call, Name, Product, Tree
from symcert.kernel.theorems.sums import ENTRY, LETTER, Form, Monomial, scaled
from symcert.kernel.theorems.witnesses import NOUGHT
from symcert.model.theorems.terms import Position, put, sum_over

_PRODUCTS = 60
"""Products of inequalities that are tried for one monomial."""


class Candidates:
    """Terms with their reduced forms. `waiting` are the monomials that have not yet asked for terms."""

    def __init__(self, cancelling: Cancelling, effort: Effort, degree: int) -> None:
        self.cancelling, self.effort, self.degree = cancelling, effort, degree
        self.evident = cancelling.evident
        self.goal, self.scope, self.fixed = self.evident.goal, self.evident.scope, self.evident.fixed
        self.equations: list[tuple[Factor, Monomial]] = []
        self.inequalities: list[tuple[Factor, Monomial]] = []
        self.anchors: list[Position] = []
        """The particular positions at which one term of a sum may matter."""
        self.equal: list[tuple[Position, Position]] = []
        self.offsets: set[int] = set()
        self.wide = False
        """Whether to multiply two inequalities, beside the signs of atoms, and to match an equation's constant."""
        self.exactly = False
        """Whether only equations are of use."""
        self.terms: list[Term] = []
        self.columns: list[Column] = []
        self.monomials: dict[Monomial, None] = {}
        self.waiting: list[Monomial] = []
        self._seen: set[object] = set()

    def use(self, fact: Factor) -> None:
        """Let a fact be matched."""
        form = self.cancelling.reduced(fact.form)
        if fact.signs == NOUGHT:
            self.equations += [(fact, monomial) for monomial in form if monomial or self.wide]
        elif len(form) > 1 or any(self.evident.monomial(monomial) is None for monomial in form):
            self.inequalities += [(fact, monomial) for monomial in form if monomial]

    def see(self, monomials: Iterable[Monomial]) -> None:
        new = [monomial for monomial in monomials if monomial not in self.monomials]
        self.monomials |= dict.fromkeys(new)
        self.waiting += new

    def degree_of(self, monomial: Monomial) -> int:
        return sum(len(atom.factors) or 1 for atom in monomial)

    def add(self, term: Term, degree: float = 0) -> None:
        """Keep a term if it is new, and no higher than the usual degree or the one given."""
        if (key := (term.letters, term.factors, term.times)) in self._seen:
            return
        self._seen.add(key)
        self.effort.spend(1 + sum(len(factor.form) for factor in term.factors))
        form = self.cancelling.reduced(term.form(self.goal))
        if any(self.degree_of(monomial) > max(degree, self.degree) for monomial in form):
            return
        same = _up_to_a_factor(form, any_sign=term.is_zero), term.is_zero, term.is_strict
        if same in self._seen or not (form or term.is_strict):
            return
        self._seen.add(same)
        self.terms.append(term)
        self.columns.append(Column(form, term.is_zero, term.is_strict, self._cost(term)))
        self.see(form)
        if not term.is_zero:
            for other in self._without_one(term):
                self.add(other, degree)

    def _cost(self, term: Term) -> int:
        """Short terms are preferred."""
        return 4 + len(term.times) + len(term.factors)

    def solve(self, target: Form, strictly: bool, exactly: bool) -> Combination | None:
        self.effort.spend(len(self.columns) // 4)
        allowed = [k for k, column in enumerate(self.columns) if column.free or not exactly]
        found = combine([self.columns[k] for k in allowed], target, strictly)
        return None if found is None else [(c, self.terms[allowed[k]]) for k, c in found.items()]

    def grow(self, most: int, degree: float = 0) -> None:
        """One round, or until there are `most` terms. A term may always be as high as the monomial that asks."""
        asking, self.waiting = self.waiting, []
        for k, monomial in enumerate(asking):
            if len(self.terms) >= most:
                self.waiting = asking[k:] + self.waiting
                break
            self.effort.spend(1 + (len(self.equations) + len(self.inequalities)) // 20)
            inequalities = 2 if self.wide else 1
            products = () if self.exactly else islice(self._products(monomial, (), inequalities), _PRODUCTS)
            for term in (
                *self._multiples(monomial),
                *products,
                *self._parts_of_sum(monomial),
                *self._shifts(monomial),
                *self._equals(monomial),
            ):
                self.add(term, max(degree, self.degree_of(monomial)))

    def _divisions(
        self, facts: list[tuple[Factor, Monomial]], monomial: Monomial, outer: tuple[str, ...]
    ) -> Iterator[tuple[tuple[str, ...], Factor, Monomial]]:
        """Each way to write a monomial as a sum, over some letters, of a quotient times a monomial of a fact."""
        for fact, own in facts:
            for found, letters, rest in self.evident.pattern(fact, own).matches(monomial, self.fixed | set(outer)):
                present = [*map(Position, (*outer, *letters)), *found.values(), *self.anchors]
                for tree in self.evident.instances(fact, found, list(dict.fromkeys(present))):
                    if instance := self.evident.usable(tree):
                        inner = tuple(letter for letter in letters if letter not in instance.letters)
                        kept = tuple(letter for letter in letters if letter in instance.letters)
                        yield kept, instance, closed(inner, rest, self.scope)

    def _multiples(self, monomial: Monomial) -> Iterator[Term]:
        for letters, equation, quotient in self._divisions(self.equations, monomial, ()):
            yield Term(letters, (equation,), quotient)

    def signed(self, monomial: Monomial) -> tuple[Factor, ...] | None:
        """Factors that are not negative, and multiply to the monomial or its negative."""
        if (factors := self.evident.monomial(monomial)) is None:
            return None
        turned = [not_negative(factor, self.evident.read) for factor in factors]
        return tuple(filter(None, turned)) if all(turned) else None

    def _products(self, monomial: Monomial, outer: tuple[str, ...], depth: int) -> Iterator[Term]:
        """Sums, over the `outer` letters and others, of signed atoms times at most `depth` inequalities."""
        if (factors := self.signed(monomial)) is not None:
            yield Term(outer, factors)
        if depth:
            for letters, inequality, quotient in self._divisions(self.inequalities, monomial, outer):
                for term in self._products(quotient, (*outer, *letters), depth - 1):
                    yield Term(term.letters, (*term.factors, inequality))

    def _without_one(self, term: Term) -> Iterator[Term]:
        """A sum of terms that are not negative is at least any one of them: at an anchor, or on a diagonal."""
        body = product(factor.tree for factor in term.factors)
        for letter in term.letters if self.wide else ():
            rest = [other for other in term.letters if other != letter]
            for at in self.evident.alike(letter, [*self.anchors, *map(Position, rest)]):
                outer = tuple(other for other in rest if other == at.base)
                whole = sum_over(letter, summed_over((other for other in rest if other not in outer), body))
                if others := self.evident.usable(Call("others", (whole, at.tree))):
                    yield Term(outer, (others,))

    def _parts_of_sum(self, monomial: Monomial) -> Iterator[Term]:
        letters, factors = opened(monomial, self.scope, self.fixed)
        if self.wide and not self.exactly and letters and (signed := self.signed(factors)) is not None:
            yield from self._without_one(Term(letters, signed))

    def _shifts(self, monomial: Monomial) -> Iterator[Term]:
        """A sum with its index moved by one. For a sum of powers of the index, the next power telescopes."""
        letters, factors = opened(monomial, self.scope, self.fixed)
        for letter in letters if len(self.offsets) > 1 else ():
            body = self.evident.speller.monomial(factors)
            own = {offset for atom in factors for base, offset in positions_in(atom) if base == letter}
            bodies: list[Tree] = []
            if own and max(own) < max(self.offsets):
                bodies.append(body)
            if own and min(own) > min(self.offsets):
                bodies.append(put(body, {letter: Position(letter, -1).tree}))
            if own and all(atom.kind == LETTER for atom in factors):
                bodies.append(Product((Name(letter), body)))
            for each in bodies:
                telescope = self.evident.read(Call("telescope", (sum_over(letter, each),)))
                yield Term(tuple(other for other in letters if other != letter), (telescope,))

    def _equals(self, monomial: Monomial) -> Iterator[Term]:
        """An entry at a position that the conditions make equal to another."""
        letters, factors = opened(monomial, self.scope, self.fixed)
        for old, new in self.equal:
            for k, atom in enumerate(factors):
                moved = tuple(
                    new.shifted(at.offset - old.offset) if at.base == old.base else at for at in atom.positions
                )
                if atom.kind == ENTRY and moved != atom.positions:
                    entries = (self.evident.speller.atom(each) for each in (atom, atom._replace(positions=moved)))
                    if same := self.evident.usable(Call("same", tuple(entries))):
                        yield Term(letters, (same,), factors[:k] + factors[k + 1 :])


def _up_to_a_factor(form: Form, any_sign: bool) -> frozenset[tuple[Monomial, int, int]]:
    """A key that a form shares with its positive multiples, or with all its multiples."""
    lead = form[min(form)] if form else fmpq(1)
    return frozenset((m, int(c.p), int(c.q)) for m, c in scaled(form, 1 / (lead if any_sign else abs(lead))).items())
