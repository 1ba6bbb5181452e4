"""Canonical forms as terms that a person would write."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count, permutations
from math import prod

from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact import values
from symcert.exact.syntax import Call, Name, Negative, Number, Power, Product, Reciprocal, Sum, Tree
from symcert.kernel.theorems.sums import (
    ENTRY,
    LETTER,
    RECIPROCAL,
    TOTAL,
    Atom,
    Form,
    Monomial,
    collected,
    letters_of,
    range_of_bound,
    renamed,
    scaled,
)
from symcert.model.theorems.scope import Scope
from symcert.model.theorems.terms import ONE, ZERO, sum_over

_FACTORED = 40
"""Terms. A longer form is written as it stands."""


def new_letter(scope: Scope, over: str, taken: Collection[str]) -> str:
    """The first letter of a range that is not taken, with primes once they all are."""
    letters = (letter + "'" * primes for primes in count() for letter in scope.running(scope.ranges[over]))
    return next(letter for letter in letters if letter not in taken)


def new_letters(scope: Scope, ranges: Iterable[str | None], taken: Collection[str]) -> tuple[str, ...]:
    """A different one for each of some ranges."""
    letters: list[str] = []
    for over in ranges:
        letters.append(new_letter(scope, str(over), {*taken, *letters}))
    return tuple(letters)


def stand_ins(letters: Sequence[str], originals: Sequence[str], scope: Scope) -> list[tuple[str, ...]]:
    """Each way to choose one of the `letters` for each of the `originals`, from the same range."""
    ranges = list(map(scope.range_of, originals))
    return [order for order in permutations(letters, len(ranges)) if list(map(scope.range_of, order)) == ranges]


def letters_in(monomial: Monomial) -> frozenset[str]:
    return frozenset[str]().union(*map(letters_of, monomial))


@lru_cache(maxsize=65536)
def opened(monomial: Monomial, scope: Scope, taken: frozenset[str]) -> tuple[tuple[str, ...], Monomial]:
    """A monomial as one multiple sum: its letters, which are new, and the factors of its term."""
    taken |= letters_in(monomial)
    letters, factors = list[str](), list[Atom]()
    for atom in monomial:
        if atom.kind == TOTAL:
            own = new_letters(scope, map(range_of_bound, atom.bound), {*taken, *letters})
            letters += own
            factors += renamed(atom.factors, dict(zip(atom.bound, own)))
        else:
            factors.append(atom)
    return tuple(letters), tuple(sorted(factors))


def number(value: fmpq) -> Tree:
    return product([], value)


def product(factors: Iterable[Tree], coefficient: fmpq | int = 1) -> Tree:
    """Without factors of 1, with the number first and any sign outside."""
    size = abs(fmpq(coefficient))
    parts = [part for factor in factors for part in (factor.factors if isinstance(factor, Product) else [factor])]
    parts = [part for part in parts if part != ONE]
    if size.q != 1:
        parts = [Number(str(size.p)), Reciprocal(Number(str(size.q))), *parts]
    elif size != 1 or not parts:
        parts = [Number(str(size.p)), *parts]
    tree = parts[0] if len(parts) == 1 else Product(tuple(parts))
    return Negative(tree) if coefficient < 0 else tree


def total(terms: Iterable[Tree]) -> Tree:
    """With a positive term first, if there is one."""
    parts = sorted(terms, key=lambda term: isinstance(term, Negative))
    if len(parts) > 1:
        return Sum(tuple(parts))
    return parts[0] if parts else ZERO


def power(base: Tree, exponent: int) -> Tree:
    return base if exponent == 1 else Power(base, Number(str(exponent)))


def summed_over(letters: Iterable[str], body: Tree) -> Tree:
    for letter in reversed([*letters]):
        body = sum_over(letter, body)
    return body


class Speller:
    """Writes forms of one theorem. No sum that it writes binds a letter that is `taken`."""

    def __init__(self, scope: Scope, taken: Iterable[str] = ()) -> None:
        self.scope, self.taken = scope, frozenset(taken)

    def atom(self, atom: Atom) -> Tree:
        if atom.kind in (ENTRY, LETTER):
            return Name(atom.name, tuple(map(str, atom.positions)))
        if atom.kind == TOTAL:
            if not atom.factors:
                return Name(range_of_bound(atom.bound[0]))
            letters, factors = opened((atom,), self.scope, self.taken)
            return summed_over(letters, Speller(self.scope, {*self.taken, *letters}).monomial(factors))
        arguments = tuple(map(self.expanded, atom.forms))
        return Reciprocal(arguments[0]) if atom.name == RECIPROCAL else Call(atom.name, arguments)

    def monomial(self, monomial: Monomial, coefficient: fmpq | int = 1) -> Tree:
        return product((power(self.atom(atom), k) for atom, k in Counter(monomial).items()), coefficient)

    def expanded(self, form: Form) -> Tree:
        return total(self.monomial(monomial, c) for monomial, c in sorted(form.items(), key=lambda term: not term[0]))

    def factors(self, form: Form) -> tuple[fmpq, list[Tree]]:
        """A difference is turned round if that makes the number positive."""
        coefficient, factors = factored(form)
        for n, (factor, k) in enumerate(factors):
            if coefficient < 0 and k % 2 and min(factor.values()) < 0:
                coefficient, factors[n] = -coefficient, (scaled(factor, -1), k)
        return coefficient, [power(self.expanded(factor), k) for factor, k in factors]

    def gathered(self, form: Form) -> Tree:
        """With the terms of like sums under one sum, and in factors."""
        groups: dict[tuple[str, ...], list[tuple[Monomial, fmpq]]] = defaultdict(list)
        for monomial, c in form.items():
            sums = [atom for atom in monomial if atom.kind == TOTAL]
            is_one_sum = len(sums) == 1 and sums[0].factors
            letters, factors = opened(monomial, self.scope, self.taken) if is_one_sum else ((), monomial)
            groups[self.scope.running(letters)].append((factors, c))
        terms = []
        for letters, group in groups.items():
            coefficient, parts = Speller(self.scope, {*self.taken, *letters}).factors(collected(group))
            terms.append(product([summed_over(letters, product(parts))], coefficient))
        return total(terms)


def factored(form: Form) -> tuple[fmpq, list[tuple[Form, int]]]:
    """A number, and irreducible forms with their powers. Shorter ones come first."""
    if not form or list(form) == [()]:
        return form.get((), fmpq(0)), []
    atoms = {f"a{k:03}": atom for k, atom in enumerate(sorted({atom for monomial in form for atom in monomial}))}
    symbols = {atom: values.symbol(name) for name, atom in atoms.items()}
    with suppress(UndecidedError):
        if len(form) <= _FACTORED:
            value = sum((c * prod(symbols[atom] for atom in monomial) for monomial, c in form.items()), values.ZERO)
            coefficient, factors = value.factors  # type: ignore[union-attr]
            found = [
                ({tuple(atoms[str(name)] for name, n in m for _ in range(n)): c for m, c in factor.terms.items()}, k)
                for factor, k in factors.items()
            ]
            return coefficient, sorted(found, key=lambda item: (len(item[0]), list(item[0])))
    return fmpq(1), [(form, 1)]
