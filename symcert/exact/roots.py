"""Relations in one parameter, decided completely.

The real roots of their factors cut the line into points and open intervals. No factor changes sign inside one of
these cells, so one sample from each cell shows every combination of signs that occurs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import prod

from flint import fmpq, fmpq_poly, fmpz_poly

from symcert.errors import UndecidedError
from symcert.exact import limits
from symcert.exact.printing import rounded, text
from symcert.exact.relations import Outside, Premise, values_in
from symcert.exact.values import ZERO, RationalFunction, Value, bits, functions, sign


@dataclass(frozen=True)
class Root:
    """The one root of an irreducible polynomial from `low` to `high`, which are equal if it is rational."""

    polynomial: RationalFunction
    low: fmpq
    high: fmpq

    def halved(self) -> Root:
        middle, f = (self.low + self.high) / 2, _dense(self.polynomial)
        left = sign(f(middle)) != sign(f(self.low))  # the root is simple, so f changes sign there
        return Root(self.polynomial, self.low, middle) if left else Root(self.polynomial, middle, self.high)

    def roughly(self) -> fmpq:
        """To nine digits, for display."""
        root = self
        while (root.high - root.low) * 10**9 > abs(root.low):
            root = root.halved()
        return root.low

    def __str__(self) -> str:
        return f"the root of {text(self.polynomial)} in [{self.low}, {self.high}] (≈{rounded(self.roughly(), 7)})"


def samples(values: Sequence[Value]) -> list[fmpq | Root]:
    """One point from each cell, from left to right: a gap, a root, a gap, …, a gap."""
    if functions(*values):
        raise UndecidedError("real roots are isolated only for rational functions")
    factors = dict.fromkeys(f for value in values if isinstance(value, RationalFunction) for f in value.factors[1])
    roots = _apart([root for factor in factors for root in _isolated(factor)])
    if not roots:
        return [ZERO]
    cells: list[fmpq | Root] = [fmpq(min(int(roots[0].low.ceil()) - 1, 0))]
    for root, following in zip(roots, [*roots[1:], None]):
        cells.append(root.low if root.low == root.high else root)
        cells.append(_between(root.high, following.low) if following else fmpq(max(int(root.high.floor()) + 1, 0)))
    return cells


def holds(relation: Premise, sample: fmpq | Root) -> bool:
    """Whether a relation is true at a point from `samples` of values that include its own."""
    if isinstance(relation, Outside):
        return not all(holds(part, sample) for part in relation.case)
    if not isinstance(relation.value, RationalFunction):
        return relation.holds({})
    if isinstance(sample, fmpq) and relation.value.bottom.is_one():
        return sign(_dense(relation.value)(sample)) in relation.signs
    constant, factors = relation.value.factors
    if isinstance(sample, Root):  # no other factor has a root in its interval
        signs = {f: 0 if f == sample.polynomial else sign(_dense(f)(sample.low)) for f in factors}
    else:
        signs = {f: sign(_dense(f)(sample)) for f in factors}
    defined = all(signs[f] for f, power in factors.items() if power < 0)
    return defined and sign(constant) * prod(signs[f] ** abs(power) for f, power in factors.items()) in relation.signs


def solutions(relations: Sequence[Premise]) -> Iterator[fmpq | Root]:
    """A point from each cell on which all the relations hold, simple rationals first."""
    cells = samples(values_in(relations))
    cells.sort(key=lambda cell: (1, 0) if isinstance(cell, Root) else (0, cell.height_bits()))
    return (cell for cell in cells if all(holds(relation, cell) for relation in relations))


@lru_cache(maxsize=4096)
def _dense(polynomial: RationalFunction) -> fmpq_poly:
    coefficients = {sum(power for _, power in monomial): c for monomial, c in polynomial.terms.items()}
    return fmpq_poly([coefficients.get(power, ZERO) for power in range(max(coefficients) + 1)])


@lru_cache(maxsize=4096)
def _isolated(factor: RationalFunction) -> tuple[Root, ...]:
    f = _dense(factor)
    if f.degree() == 1:
        return (Root(factor, -f[0] / f[1], -f[0] / f[1]),)
    effort, found, bound = _effort(), list[Root](), _bound(f)
    pending = [(-bound, bound)]  # f is irreducible, so no rational, such as an end of an interval, is a root
    while pending:
        low, high = pending.pop()
        effort.spend(_cost(Root(factor, low, high)))
        if (count := _sign_changes(f, low, high)) == 1:
            found.append(Root(factor, low, high))
        elif count:
            pending += [(low, (low + high) / 2), ((low + high) / 2, high)]
    return tuple(found)


def _bound(f: fmpq_poly) -> fmpq:
    """A power of two above Fujiwara's bound on the size of the roots, which is at most 2 max |a_k/a_n|^(1/(n − k))."""
    n, exponent = f.degree(), 0
    for k in range(n):
        length = abs(f[k] / f[n]).ceil().bit_length()  # so the ratio is below 2^length
        exponent = max(exponent, int(fmpq(length, n - k).ceil()))
    return fmpq(2) ** (exponent + 1)


def _sign_changes(f: fmpq_poly, low: fmpq, high: fmpq) -> int:
    """By Descartes's rule, the number of roots between two numbers, or more by an even number.

    x ↦ low + (high − low)/(1 + x) takes the positive numbers onto that interval.
    """
    unit = f(fmpq_poly([low, high - low])).numer()
    signs = [c > 0 for c in fmpz_poly(unit.coeffs()[::-1])(fmpz_poly([1, 1])).coeffs() if c]
    return sum(a != b for a, b in pairwise(signs))


def _apart(roots: list[Root]) -> list[Root]:
    """The roots in order, in intervals that do not touch. Distinct irreducible factors share no root, so this ends."""
    effort = _effort()
    while True:
        roots.sort(key=lambda root: root.low)
        close = set[int]()
        for k, (left, right) in enumerate(pairwise(roots)):
            if left.high >= right.low:
                close |= {k, k + 1}
        if not close:
            return roots
        effort.spend(sum(_cost(roots[k]) for k in close))
        roots = [root.halved() if k in close else root for k, root in enumerate(roots)]


def _effort() -> limits.Effort:
    return limits.Effort(limits.ISOLATING, "operations to tell the real roots apart")


def _cost(root: Root) -> int:
    """About how many operations on small numbers it takes to evaluate the polynomial at an end."""
    n = _dense(root.polynomial).degree()
    return 100 + n * (n * max(root.low.height_bits(), root.high.height_bits()) + bits(root.polynomial) // n) // 64


def _between(low: fmpq, high: fmpq) -> fmpq:
    """A short number strictly between two others."""
    middle = (low + high) / 2
    enough = (1 / (high - low)).ceil().bit_length() + 1
    roundings = (fmpq((middle * q + fmpq(1, 2)).floor(), q) for q in (1, 2, 10, 2**enough))
    return next(near for near in roundings if low < near < high)
