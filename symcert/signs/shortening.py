"""A combination with fewer and plainer terms, for whoever has to read it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from flint import fmpq_mat

from symcert.errors import UndecidedError
from symcert.exact import limits
from symcert.exact.refutations import Combination, Term
from symcert.exact.relations import Relation
from symcert.exact.values import ONE, ZERO, Value, bits, monomial, terms
from symcert.signs.linear import UNIT, Fact, separate

CANDIDATES, ROUNDS = 600, 3
"""Terms that are offered to the linear program in floats, and how often it is solved with new costs."""


def shortened(combination: Combination) -> Combination:
    """The shorter of a combination and a sparse one of its squares and of simpler ones."""
    candidates = [Term(weight, _primitive(base), facts) for weight, base, facts in _candidates(combination)]
    facts = [Fact(term.value, term.signs == {1}, term) for term in dict.fromkeys(candidates[:CANDIDATES])]
    with suppress(UndecidedError, OverflowError):
        found = separate(_sparse_support(facts), limits.Effort(limits.COMBINING, "operations"))
        if isinstance(found, Combination):
            combination = min(_gathered(found), combination, key=_length)
    return Combination(tuple(map(_with_whole_base, combination.terms)))


def _candidates(combination: Combination) -> Iterator[tuple[Value, Value, tuple[Relation, ...]]]:
    """The terms themselves; then a sparse basis of the squares on the same facts, and its sums and differences."""
    bases: dict[tuple[Value, tuple[Relation, ...]], list[Value]] = {}
    for term in combination.terms:
        if term.signs == {0}:
            yield from ((s * monomial(m), ONE, term.facts) for m in terms(term.weight) for s in (1, -1))
        else:
            side = ONE if term.weight > 0 else -ONE  # type: ignore[operator]
            bases.setdefault((side, term.facts), []).append(term.base)
            yield side, term.base, term.facts
    for (weight, facts), own in bases.items():
        rows = _echelon(own)
        pairs = (a + s * b for a, b in combinations(rows, 2) for s in (1, -1))
        yield from ((weight, base, facts) for base in (*rows, *pairs))


def _echelon(polynomials: list[Value]) -> list[Value]:
    monomials = list(dict.fromkeys(m for polynomial in polynomials for m in terms(polynomial)))
    echelon, rank = fmpq_mat([[terms(p).get(m, ZERO) for m in monomials] for p in polynomials]).rref()
    return [sum((c * monomial(m) for c, m in zip(row, monomials) if c), ZERO) for row in echelon.tolist()[:rank]]


def _sparse_support(facts: list[Fact]) -> list[Fact]:
    """Those that a combination in floats uses. Each round makes the terms that the last one used cheaper."""
    import numpy as np
    from scipy.optimize import linprog

    monomials = list(dict.fromkeys(m for fact in facts for m in terms(fact.polynomial)))
    columns = np.array([[*(float(terms(f.polynomial).get(m, ZERO)) for m in monomials), f.strict] for f in facts])
    columns /= np.abs(columns).max(axis=1, keepdims=True)
    lengths = np.array([_length(Combination((fact.term,))) for fact in facts], float)
    sizes = np.abs(columns).sum(axis=1)
    costs, weights = lengths * sizes, np.zeros(len(facts))
    for _ in range(ROUNDS):
        result = linprog(costs, A_eq=columns.T, b_eq=[0] * len(monomials) + [1])
        if result.x is None:
            break
        weights = result.x
        costs = lengths / (weights + 0.1 * weights.max())
    return [fact for fact, weight in zip(facts, weights) if weight > 0] or [UNIT]


def _with_whole_base(term: Term) -> Term:
    base = _primitive(term.base)
    return Term(term.weight * (term.base / base) ** 2, base, term.facts)


def _primitive(polynomial: Value) -> Value:
    """The multiple whose coefficients are whole without a common factor, and start with a positive one."""
    content = ZERO
    for coefficient in terms(polynomial).values():
        content = content.gcd(coefficient)
    return polynomial / (content if next(iter(terms(polynomial).values())) > 0 else -content)


def _gathered(combination: Combination) -> Combination:
    """With one term for each equality."""
    weights: dict[tuple[Value, tuple[Relation, ...]], Value] = {}
    for term in combination.terms:
        weights[term.base, term.facts] = weights.get((term.base, term.facts), ZERO) + term.weight
    return Combination(tuple(Term(weight, *rest) for rest, weight in weights.items() if weight != 0))


def _length(combination: Combination) -> int:
    return sum(5 + bits(term.weight) + 2 * bits(_primitive(term.base)) for term in combination.terms)
