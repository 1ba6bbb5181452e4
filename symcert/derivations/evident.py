"""Signs that need no search: a multiple of one fact, or a sum of products of atoms whose signs are stated."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import product as choices

from flint import fmpq

from symcert.derivations.general import values_for
from symcert.derivations.matching import Assignment, Pattern, positions_in
from symcert.derivations.spelling import Speller, letters_in, number, opened, power, product, summed_over, total
from symcert.derivations.terms import Factor, read
from symcert.exact.relations import ANY_SIGN, Signs
from symcert.exact.syntax import Call, Name, Reciprocal, Sum, Tree
from symcert.kernel.theorems.goals import Goal
from symcert.kernel.theorems.sums import FUNCTION, RECIPROCAL, TOTAL, Atom, Form, Monomial, scaled
from symcert.model.theorems.scope import Scope
from symcert.model.theorems.terms import ZERO, Position, Statement, fresh, put

_LAWS = {"exp": ["exp_positive"], "sqrt": ["sqrt_positive", "sqrt_sign"], "abs": ["abs_sign"]}
"""What gives the sign of each function that has one, the strongest first."""

_pattern = lru_cache(maxsize=4096)(Pattern)


@lru_cache(maxsize=4096)
def _cited(call: Call, fact: Statement, scope: Scope, fixed: tuple[str, ...]) -> Factor:
    """Many goals share their facts."""
    return read(call, Goal(scope, {call.function: fact}, fixed, fact))


class Evident:
    """Signs under the facts of an opened goal. `holds` says whether what a citation needs can be derived."""

    def __init__(self, goal: Goal, holds: Callable[[Statement], bool]) -> None:
        self.goal, self.scope, self.holds = goal, goal.scope, holds
        self.fixed = frozenset(goal.fixed)
        self.speller = Speller(goal.scope, goal.fixed)
        self.lemmas: list[Factor] = []
        """Signs that a search has found, to be used like facts."""
        self._read: dict[Tree, Factor] = {}
        self._atoms: dict[Atom, Factor | None] = {}

    def read(self, tree: Tree) -> Factor:
        if tree not in self._read:
            self._read[tree] = read(tree, self.goal)
        return self._read[tree]

    def usable(self, tree: Tree) -> Factor | None:
        factor = self.read(tree)
        return factor if all(map(self.holds, factor.needs)) else None

    def learn(self, lemma: Factor) -> None:
        self.lemmas.append(lemma)
        self._atoms.clear()

    @cached_property
    def facts(self) -> dict[str, Factor]:
        """Each fact, cited at letters of its own. One with real variables is there for each of its likely values."""
        found = {}
        for key, fact in self.goal.facts.items():
            letters: list[str] = []
            for variable in (variable for variable in fact.variables if variable not in fact.reals):
                letters.append(fresh(variable, {*self.fixed, *letters}))
            for k, values in enumerate(values_for(fact, self.goal) if fact.reals else [()]):
                call = Call(key, (*map(Name, letters), *values))
                found[f"{key} at {k}" if values else key] = _cited(call, fact, self.scope, self.goal.fixed)
        return found

    def pattern(self, fact: Factor, monomial: Monomial) -> Pattern:
        return _pattern(monomial, fact.letters, self.scope, self.fixed)

    def instances(self, fact: Factor, found: Assignment, present: list[Position]) -> Iterator[Tree]:
        """A fact at some positions. A letter that has none takes each of those `present`, or else 1."""
        options = [[found[i]] if i in found else self.alike(i, present) or [Position("", 1)] for i in fact.letters]
        for choice in choices(*options):
            yield put(fact.tree, {letter: at.tree for letter, at in zip(fact.letters, choice)})

    def alike(self, letter: str, positions: list[Position]) -> list[Position]:
        """Those of some positions that might be in a letter's range."""
        size = self.scope.range_of(letter)
        return [at for at in positions if not at.base or size in (at.base, self.scope.range_of(at.base))]

    def _sharing(self, fact: Factor, own: Monomial, form: Form) -> Iterator[Tree]:
        """The instances of a fact in which its monomial `own` is one of a form's."""
        present = list(dict.fromkeys(at for monomial in form for atom in monomial for at in positions_in(atom)))
        for monomial in form:
            for found, letters, rest in self.pattern(fact, own).matches(monomial, self.fixed):
                if not letters and not rest:
                    yield from self.instances(fact, found, present)

    def witness(self, form: Form, allowed: Signs) -> Tree | None:
        """A witness that expands to the form and has only allowed signs."""
        for tree in self._witnesses(form):
            if self.read(tree).signs <= allowed and self.usable(tree):
                return tree
        return None

    def _witnesses(self, form: Form) -> Iterator[Tree]:
        yield from self._stated(form)
        terms = []
        for monomial, coefficient in form.items():
            if (factors := self.monomial(monomial)) is None:
                return
            terms.append(product((factor.tree for factor in factors), coefficient))
        yield total(terms) if form else ZERO

    def _stated(self, form: Form) -> Iterator[Tree]:
        """The form as a multiple of one fact, plus a number."""
        varying = {monomial: c for monomial, c in form.items() if monomial}
        for fact in (*self.facts.values(), *self.lemmas, *self.sizes):
            own = [monomial for monomial in fact.form if monomial]
            if not own or len(own) != len(varying):
                continue
            for tree in self._sharing(fact, max(own, key=lambda m: len(letters_in(m))), varying):
                instance, first = self.read(tree).form, next(iter(varying))
                if first in instance:
                    multiple = scaled(instance, ratio := form[first] / instance[first])
                    if {monomial: c for monomial, c in multiple.items() if monomial} == varying:
                        rest = form.get((), fmpq(0)) - multiple.get((), 0)
                        yield Sum((product([tree], ratio), number(rest))) if rest else product([tree], ratio)

    @cached_property
    def sizes(self) -> list[Factor]:
        """No range is empty."""
        return [self.read(Call(f"first {name}", (Name(name),))) for name in self.scope.ranges]

    def monomial(self, monomial: Monomial) -> list[Factor] | None:
        """Factors that multiply to a monomial, each of which is a square or has a sign."""
        found = []
        for atom, k in Counter(monomial).items():
            if (signed := self.atom(atom)) and (k % 2 or 0 not in signed.signs):
                found.append(self.read(power(signed.tree, k)))
            elif k % 2 == 0:
                found.append(self.read(power(self.speller.atom(atom), k)))
            else:
                return None
        return found

    def atom(self, atom: Atom) -> Factor | None:
        """The witness of an atom that says most of its sign."""
        if atom not in self._atoms:
            self._atoms[atom] = None  # so that a fact cannot be needed for its own conditions
            factors = (self.read(tree) for tree in self._atom(atom))
            ranked = sorted((f for f in factors if f.signs != ANY_SIGN), key=lambda f: (len(f.signs), 0 not in f.signs))
            self._atoms[atom] = next((factor for factor in ranked if self.usable(factor.tree)), None)
        return self._atoms[atom]

    def _atom(self, atom: Atom) -> Iterator[Tree]:
        if atom.kind == TOTAL:
            letters, factors = opened((atom,), self.scope, self.fixed)
            if (signed := self.monomial(factors)) is not None:
                yield summed_over(letters, product(factor.tree for factor in signed))
        elif atom.name == RECIPROCAL:
            yield from map(Reciprocal, self._witnesses(atom.forms[0]))
        elif atom.kind == FUNCTION:
            argument = self.speller.expanded(atom.forms[0])
            yield from (Call(law, (argument,)) for law in _LAWS.get(atom.name, ()))
        yield from self._stated({(atom,): fmpq(1)})
