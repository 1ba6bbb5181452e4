"""Contradictions among polynomial inequalities, shown by a combination that expands to zero.

If Σ c_k p_k is the zero polynomial, with every c_k >= 0, every p_k >= 0, and c_k > 0 for some p_k > 0, then no point
meets the inequalities. For linear ones such a Farkas witness exists whenever no point does. For the others, the p_k
also range over some products of the inequalities with each other and with squares.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from symcert.exact import limits, simplex
from symcert.exact.relations import Relation
from symcert.exact.values import ONE, ZERO, Monomial, Value, degree, monomial, names, terms


class _Fact(NamedTuple):
    """polynomial >= 0, or polynomial > 0 if strict."""

    polynomial: Value
    strict: bool


@lru_cache(maxsize=4096)
def linear_point(relations: tuple[Relation, ...]) -> dict[str, fmpq] | None:
    """None if linear relations (not !=) contradict each other, and otherwise a point at which to try them."""
    functional = _separate([_Fact(ONE, True), *_facts(relations)])
    if functional is None:
        return None
    every = sorted(names(*(relation.value for relation in relations)))
    return {name: functional[((name, 1),)] / functional[()] for name in every}


@lru_cache(maxsize=4096)
def contradictory(relations: tuple[Relation, ...]) -> bool:
    """True only if no point meets these polynomial relations (not !=)."""
    facts = _facts(relations)
    curved = [fact.polynomial for fact in facts if degree(fact.polynomial) > 1]
    squares = [_Fact(base * base, False) for base in dict.fromkeys(b for p in curved for b in _bases(p))]
    return _separate([*facts, *islice(_products([_Fact(ONE, True), *squares], facts), limits.PRODUCTS)]) is None


def _facts(relations: Sequence[Relation]) -> list[_Fact]:
    """A value that is never negative gives one fact, and one that is never positive gives another."""
    return [_Fact(s * r.value, 0 not in r.signs) for r in relations for s in (1, -1) if -s not in r.signs]


def _separate(facts: list[_Fact]) -> dict[Monomial, fmpq] | None:
    """None if a combination expands to zero. Otherwise a value for each monomial that makes the facts look true."""
    expansions = [terms(fact.polynomial) for fact in facts]
    monomials = list(dict.fromkeys(m for expansion in expansions for m in expansion))
    rows = [[expansion.get(m, 0) for expansion in expansions] for m in monomials]
    outcome = simplex.minimize(fmpq_mat([*rows, [int(fact.strict) for fact in facts]]), [0] * len(rows) + [1])
    used = [(c, facts[k]) for k, c in outcome.point.items()]
    positive = all(c > 0 for c, _ in used) and any(fact.strict for _, fact in used)
    if positive and sum((c * fact.polynomial for c, fact in used), ZERO) == 0:
        return None
    return {m: -y for m, y in zip(monomials, outcome.dual)}


def _products(starts: list[_Fact], facts: list[_Fact]) -> Iterator[_Fact]:
    """Each start times any facts, fewest first, while the degrees stay within those that the facts have."""
    room: Counter[str] = Counter()
    for fact in facts:
        room |= _degrees(fact.polynomial)
    costs = [_degrees(fact.polynomial) for fact in facts]
    layer = [(start, 0, _degrees(start.polynomial)) for start in starts]
    while layer:
        yield from (product for product, _, _ in layer)
        longer = (
            (_Fact(product.polynomial * facts[k].polynomial, product.strict and facts[k].strict), k, used + costs[k])
            for product, first, used in layer
            for k in range(first, len(facts))
            if used + costs[k] <= room
        )
        layer = list(islice(longer, limits.PRODUCTS))


def _degrees(polynomial: Value) -> Counter[str]:
    """The degree in each name, and the total degree under the empty name."""
    found = Counter({"": degree(polynomial)})
    for powers in terms(polynomial):
        found |= Counter(dict(powers))
    return found


def _bases(polynomial: Value) -> Iterator[Value]:
    """Polynomials whose squares may help with this one. Any guess is sound, since a square is never negative."""
    even = [powers for powers in terms(polynomial) if all(k % 2 == 0 for _, k in powers)][:12]
    halves = [monomial(tuple((name, k // 2) for name, k in powers)) for powers in even]
    yield from (half for half in halves if half != 1)
    yield from (a + s * b for a, b in combinations(halves, 2) for s in (1, -1) if _coefficient(polynomial, a * b))
    for order in (halves, halves[::-1]):  # complete the square in each half in turn
        rest = polynomial
        for k, half in enumerate(order):
            if pivot := _coefficient(rest, half * half):
                base = sum((other * _coefficient(rest, half * other) / (2 * pivot) for other in order[k + 1 :]), half)
                rest = rest - pivot * base * base
                yield base


def _coefficient(polynomial: Value, of: Value) -> fmpq:
    return terms(polynomial).get(next(iter(terms(of))), ZERO)
