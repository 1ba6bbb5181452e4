"""Contradictions among polynomial relations, as products of them times sums of squares (a Positivstellensatz).

The squares are found by `gram.py`. The relation that denies a claim gets a sum of squares too, which is then the
multiplier that a claim such as Motzkin's needs.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations_with_replacement, groupby, islice
from math import comb
from typing import TYPE_CHECKING

from symcert.exact.refutations import Combination, Term
from symcert.exact.relations import values_in
from symcert.exact.values import ONE, ZERO, Monomial, Value, degree, monomial, names, terms
from symcert.signs.building import Relations
from symcert.signs.linear import UNIT, Fact, facts_of
from symcert.signs.shortening import shortened

if TYPE_CHECKING:
    from symcert.signs.search import Search

_STRICT = "the weights of the strict terms, which add up to 1"
MONOMIALS, ENTRIES, PRODUCTS = 2000, 60_000, 64
"""A search is not set up with more monomials, entries of Gram matrices, or products of the relations than these."""


def is_homogeneous(polynomial: Value) -> bool:
    return len({sum(power for _, power in powers) for powers in terms(polynomial)}) == 1


def sum_of_squares(relations: Relations, top: int, search: Search) -> Combination | None:
    """A combination whose terms have degree `top` at most, for polynomial relations that are not !=."""
    from symcert.signs.gram import decompose

    polynomials = values_in(relations)
    monomials = _Monomials(polynomials, top)
    is_smallest = top == max(map(degree, polynomials))
    if comb(len(monomials.names) + top // 2, top // 2) > MONOMIALS:
        if is_smallest:
            search.limit_met = f"a search for squares is past the limit of {MONOMIALS:,} monomials"
        return None
    facts = facts_of(relation for relation in relations if relation.operator != "==")
    products = list(islice(_products(facts, top), PRODUCTS))
    blocks = [(fact, basis) for fact in products for basis in monomials.bases(degree(fact.polynomial))]
    strict = [fact for fact in (*products, *(fact.times(fact) for fact in facts)) if fact.strict]
    strict = [fact for fact in strict if monomials.fits(degree(fact.polynomial))]
    equalities = [relation for relation in relations if relation.operator == "=="]
    free = [(equality, m) for equality in equalities for m in monomials.multipliers(degree(equality.value))]
    entries = sum(len(basis) ** 2 * len(terms(fact.polynomial)) for fact, basis in blocks) + len(free)
    if entries > ENTRIES and is_smallest:
        search.limit_met = f"a search for squares is past the limit of {ENTRIES:,} entries of Gram matrices"
    if not strict or entries > ENTRIES:
        return None
    search.floats.spend(20_000 * entries)
    tables = [[[terms(a * b * fact.polynomial) for b in basis] for a in basis] for fact, basis in blocks]
    tables += [[[{**terms(fact.polynomial), _STRICT: ONE}]] for fact in strict]  # type: ignore[dict-item]
    found = decompose(tables, [terms(m * equality.value) for equality, m in free], {_STRICT: ONE}, search.floats)
    if found is None:
        return None
    blocks += [(fact, [ONE]) for fact in strict]
    parts = []
    for block, weight, coordinates in found.squares:
        fact, basis = blocks[block]
        base = sum((c * basis[i] for i, c in coordinates.items()), ZERO)
        parts.append(Term(weight * fact.term.weight, base, fact.term.facts))
    for equality, group in groupby(zip(free, found.multiples), lambda item: item[0][0]):
        parts.append(Term(sum((c * m for (_, m), c in group), ZERO), facts=(equality,)))
    return shortened(Combination(tuple(part for part in parts if part.weight != 0)))


def _products(facts: list[Fact], top: int) -> Iterator[Fact]:
    """Products of distinct facts, fewest first. A repeated fact is a square, which the sum of squares can take."""
    layer = [(UNIT, 0)]
    while layer:
        yield from (fact for fact, _ in layer)
        layer = [
            (so_far.times(fact), k + 1)
            for so_far, first in layer
            for k, fact in enumerate(facts[first:], first)
            if degree(so_far.polynomial) + degree(fact.polynomial) <= top
        ]


class _Monomials:
    """The monomials that a combination of some polynomials needs, given their symmetries.

    If all are homogeneous, so is the combination. If changing the signs of some names leaves them all as they are,
    each square may be taken to be even or odd under that change.
    """

    def __init__(self, polynomials: list[Value], top: int) -> None:
        self.names, self.top = sorted(names(*polynomials)), top
        self.homogeneous = all(map(is_homogeneous, polynomials))
        self.even: list[int] = []
        for polynomial in polynomials:
            for powers in terms(polynomial):
                if parity := self._parity(powers):
                    self.even = sorted([*self.even, parity], reverse=True)

    def _parity(self, powers: Monomial) -> int:
        """The names of odd degree as bits, reduced by those of the polynomials' own monomials."""
        bits = sum(1 << self.names.index(str(name)) for name, power in powers if power % 2)
        for other in self.even:
            bits = min(bits, bits ^ other)
        return bits

    def fits(self, total: int) -> bool:
        return total == self.top or (total < self.top and not self.homogeneous)

    def _of_degree(self, total: int) -> Iterator[Monomial]:
        for chosen in combinations_with_replacement(self.names, total):
            yield tuple((name, len([*same])) for name, same in groupby(chosen))

    def bases(self, beside: int) -> list[list[Value]]:
        """For the squares that multiply a polynomial of degree `beside`."""
        classes = defaultdict(list)
        for half in range(self.top // 2, -1, -1):
            if self.fits(2 * half + beside):
                for powers in self._of_degree(half):
                    classes[self._parity(powers)].append(monomial(powers))
        return list(classes.values())

    def multipliers(self, beside: int) -> list[Value]:
        """For the polynomial that multiplies an equality of degree `beside`."""
        totals = (total for total in range(self.top + 1) if self.fits(total + beside))
        every = islice((powers for total in totals for powers in self._of_degree(total)), ENTRIES + 1)
        return [monomial(powers) for powers in every if not self._parity(powers)]
