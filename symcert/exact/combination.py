"""Contradictions among polynomial inequalities, shown by a combination that expands to zero.

If Σ c_k p_k is the zero polynomial, with every c_k >= 0, every p_k >= 0, and c_k > 0 for some p_k > 0, then no point
meets the inequalities. For linear ones such a Farkas witness exists whenever no point does. For the others, the p_k
also range over some products of the inequalities with each other and with squares.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice, product
from math import prod
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from symcert.errors import UndecidedError
from symcert.exact import limits, simplex
from symcert.exact.relations import Relation
from symcert.exact.values import ONE, ZERO, Monomial, Value, degree, monomial, names, symbol, terms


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
def contradictory(relations: tuple[Relation, ...], higher: int = 0) -> tuple[bool, int]:
    """True only if no point meets these polynomial relations (not !=); and the work that the search took.

    The products that it tries have a degree at most `higher` above that of the relations.
    """
    facts, effort = _facts(relations), limits.Effort(limits.COMBINING, "operations")
    try:
        shifted = _in_slacks(facts)
        seen = sorted({powers for fact in shifted for powers in terms(fact.polynomial)})
        divisors = set(islice((divisor for powers in seen for divisor in _divisors(powers)), limits.TERMS))
        searches = (shifted, lambda p: terms(p).keys() <= divisors), (facts, lambda p: True)
        return any(_combine(*search, higher, effort) for search in searches), effort.spent
    except UndecidedError:
        return False, limits.COMBINING


def _combine(facts: list[_Fact], fits: Callable[[Value], bool], higher: int, effort: limits.Effort) -> bool:
    curved = [fact.polynomial for fact in facts if degree(fact.polynomial) > 1]
    guides = dict.fromkeys([*curved, sum(curved, ZERO), *(part for whole in curved for part in _parts(whole))])
    bases = dict.fromkeys(base for guide in guides for base in _bases(guide))
    top = max(degree(fact.polynomial) for fact in facts) + higher
    starts = [_Fact(ONE, True), *(_Fact(base * base, False) for base in bases)]

    def counted(polynomial: Value) -> bool:
        effort.spend(200 + 40 * len(terms(polynomial)))
        return fits(polynomial)

    return _separate([*facts, *islice(_products(starts, facts, top, counted), limits.PRODUCTS)], effort) is None


def _in_slacks(facts: list[_Fact]) -> list[_Fact]:
    """The facts after an invertible change of coordinates that turns independent linear ones into `name >= 0`.

    Their products are then plain monomials, and only those that divide a monomial in sight are worth trying.
    """
    taken: set[str] = set()
    for k in range(len(facts)):
        if degree(linear := facts[k].polynomial) == 1 and (free := names(linear) - taken):
            taken.add(name := max(free))
            old = symbol(name) + (symbol(name) - linear) / _coefficient(linear, symbol(name))
            facts = [_Fact(_composed(fact.polynomial, name, old), fact.strict) for fact in facts]
    return facts


def _composed(polynomial: Value, name: str, inner: Value) -> Value:
    if inner == symbol(name):
        return polynomial
    parts = (c * prod((inner if n == name else symbol(n)) ** k for n, k in m) for m, c in terms(polynomial).items())
    return sum(parts, ZERO)


def _facts(relations: Sequence[Relation]) -> list[_Fact]:
    return [fact for relation in relations for fact in _sides(relation)]


@lru_cache(maxsize=4096)
def _sides(relation: Relation) -> list[_Fact]:
    """A value that is never negative gives one fact, and one that is never positive gives another."""
    return [_Fact(s * relation.value, 0 not in relation.signs) for s in (1, -1) if -s not in relation.signs]


def _separate(facts: list[_Fact], effort: limits.Effort | None = None) -> dict[Monomial, fmpq] | None:
    """None if a combination expands to zero. Otherwise a value for each monomial that makes the facts look true."""
    expansions = [terms(fact.polynomial) for fact in facts]
    monomials = list(dict.fromkeys(m for expansion in expansions for m in expansion))
    if effort:
        effort.spend(len(monomials) * (len(monomials) + 4 * len(facts)))
    rows = [[expansion.get(m, 0) for expansion in expansions] for m in monomials]
    outcome = simplex.minimize(
        fmpq_mat([*rows, [int(fact.strict) for fact in facts]]), [0] * len(rows) + [1], None, effort
    )
    used = [(c, facts[k]) for k, c in outcome.point.items()]
    positive = all(c > 0 for c, _ in used) and any(fact.strict for _, fact in used)
    if positive and sum((c * fact.polynomial for c, fact in used), ZERO) == 0:
        return None
    return {m: -y for m, y in zip(monomials, outcome.dual)}


def _products(starts: list[_Fact], facts: list[_Fact], top: int, fits: Callable[[Value], bool]) -> Iterator[_Fact]:
    """Each start times any facts, fewest first, while the product fits and its degree is at most `top`."""
    layer = [(start, 0) for start in starts]
    while layer:
        yield from (fact for fact, _ in layer)
        longer = (
            (_Fact(so_far.polynomial * fact.polynomial, so_far.strict and fact.strict), k)
            for so_far, first in layer
            for k, fact in enumerate(facts[first:], first)
            if degree(so_far.polynomial) + degree(fact.polynomial) <= top
        )
        layer = list(islice((item for item in longer if fits(item[0].polynomial)), limits.PRODUCTS))


def _divisors(powers: Monomial) -> Iterator[Monomial]:
    for lower in product(*(range(k + 1) for _, k in powers)):
        yield tuple((name, k) for (name, _), k in zip(powers, lower) if k)


def _parts(polynomial: Value) -> list[Value]:
    """Its coefficients as a polynomial in the names of odd degree: p and q for v p(a) + w q(a, b), if p, q are even."""
    degrees = dict(sorted(power for powers in terms(polynomial) for power in powers))
    parts: dict[Monomial, Value] = {}
    for powers, c in terms(polynomial).items():
        odd, even = (tuple(power for power in powers if degrees[power[0]] % 2 == rest) for rest in (1, 0))
        parts[odd] = parts.get(odd, ZERO) + c * monomial(even)
    return list(parts.values())[:12]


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
