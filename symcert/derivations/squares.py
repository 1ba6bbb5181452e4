"""Squares that the author did not write: Σ W (h₁ + c h₂)², where W is a product of atoms with known signs.

A monomial Σ W h₁² gives W and the half h₁. Any other monomial, divided by W h₁, gives a half h₂ to go with it.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, combinations_with_replacement

from flint import fmpq

from symcert.derivations.candidates import Candidates
from symcert.derivations.matching import closed
from symcert.derivations.spelling import Speller, new_letter, opened, power, stand_ins
from symcert.derivations.terms import Factor, Term
from symcert.kernel.theorems.sums import RECIPROCAL, Atom, Form, Monomial, applied, renamed

_HALVES = 12
"""For one weight."""
_DIVIDED = 2
"""Atoms by which a half may be divided."""


@dataclass
class Block:
    """The squares Σ_letters weight × (a combination of the halves)²."""

    letters: tuple[str, ...]
    weight: Monomial
    signed: tuple[Factor, ...]
    halves: dict[Monomial, None] = field(default_factory=dict)


class Squares:
    def __init__(self, candidates: Candidates) -> None:
        self.candidates, self.evident = candidates, candidates.evident
        self.scope, self.fixed = candidates.scope, candidates.fixed
        self._entries: dict[tuple[tuple[str, ...], Monomial, Monomial], Form] = {}

    def blocks(self, monomials: list[Monomial], closely: bool) -> list[Block]:
        """If `closely`, a half is taken only if its own square is among the monomials."""
        blocks: dict[tuple[tuple[str, ...], Monomial], Block] = {}
        for monomial in monomials:
            for letters, weight, half in self._diagonals(monomial):
                if (signed := self.candidates.signed(weight)) is not None:
                    blocks.setdefault((letters, weight), Block(letters, weight, signed)).halves[half] = None
        for block in blocks.values():
            partners = (h for half in list(block.halves) for m in monomials for h in self._partners(block, half, m))
            for half in dict.fromkeys(partners):
                if len(block.halves) >= _HALVES or any(p.name == "log" for atom in half for p in (atom, *atom.factors)):
                    continue
                square = self.entry(block, half, half)
                if closely:
                    fits = all(m in self.candidates.monomials for m in square)
                else:
                    fits = all(self.candidates.degree_of(m) <= self.candidates.degree for m in square)
                if fits:
                    block.halves[half] = None
        return [block for block in blocks.values() if len(block.halves) > 1]

    def entry(self, block: Block, one: Monomial, other: Monomial) -> Form:
        """Σ W h₁ h₂, where W is turned so as not to be negative."""
        if (key := (block.letters, block.weight, tuple(sorted(one + other)))) not in self._entries:
            self.candidates.effort.spend(3)
            form = Term(block.letters, block.signed, key[2]).form(self.candidates.goal)
            self._entries[key] = self.candidates.cancelling.reduced(form)
        return self._entries[key]

    def square(self, block: Block, base: Form) -> Term:
        tree = Speller(self.scope, (*self.fixed, *block.letters)).expanded(base)
        return Term(block.letters, (*block.signed, self.evident.read(power(tree, 2))))

    def binomials(self, block: Block, target: Form) -> Iterator[Term]:
        """The squares of sums and differences of two halves, and those that complete a square in the target."""
        for one, other in combinations(block.halves, 2):
            first, cross, last = (
                self._share(block, pair, target) for pair in ((one, one), (one, other), (other, other))
            )
            ratios = [fmpq(1), fmpq(-1)]
            if cross:
                ratios += [cross / (2 * first)] if first > 0 else []
                ratios += [2 * last / cross] if last > 0 else []
            for ratio in dict.fromkeys(ratios):
                yield self.square(block, {one: fmpq(ratio.q), other: fmpq(ratio.p)})

    def completing(self, block: Block, form: Form) -> Iterator[Term]:
        """The squares of three or more halves that come of completing one square after another in a form."""
        if len(halves := list(block.halves)) < 3:
            return
        gram = {(g, h): fmpq(0) for g in halves for h in halves}
        for g, h in combinations_with_replacement(halves, 2):
            gram[g, h] = gram[h, g] = self._share(block, (g, h), form) / (1 if g == h else 2)
        while (pivot := next((h for h in halves if gram[h, h] > 0), None)) is not None:
            size = gram[pivot, pivot]
            row = {h: gram[pivot, h] / size for h in halves}
            gram = {(g, h): c - size * row[g] * row[h] for (g, h), c in gram.items()}
            if len(base := {h: c for h, c in row.items() if c}) > 2:
                yield self.square(block, base)

    def _share(self, block: Block, pair: tuple[Monomial, Monomial], target: Form) -> fmpq:
        return sum((target.get(m, 0) / c for m, c in self.entry(block, *pair).items()), fmpq(0))

    def _diagonals(self, monomial: Monomial) -> Iterator[tuple[tuple[str, ...], Monomial, Monomial]]:
        """A monomial as Σ W h². The square of a sum may be kept whole, or opened like the other sums."""
        letters, factors = opened(monomial, self.scope, self.fixed)
        yield from ((letters, (), (atom,)) for atom in factors if atom.name in ("sqrt", "abs"))  # their squares cancel
        single, paired = _halved(monomial)
        for outside, inside in dict.fromkeys([(paired, single), ((), monomial)]):
            letters, factors = opened(inside, self.scope, self.fixed)
            weight, half = _halved(factors)
            yield letters, weight, tuple(sorted(outside + half))

    def _partners(self, block: Block, half: Monomial, monomial: Monomial) -> Iterator[Monomial]:
        """The halves h with Σ W × half × h equal to the monomial. A sum that it lacks is made up for by 1/m."""
        letters, factors = opened(monomial, self.scope, self.fixed | set(block.letters))
        self.candidates.effort.spend(1)
        present = {atom.name for atom in factors}
        absent = [atom for atom in block.weight + half if atom.name not in present]
        if len(absent) > _DIVIDED or not all(map(self._is_invertible, absent)):
            return
        lacking = Counter(map(self.scope.range_of, block.letters)) - Counter(map(self.scope.range_of, letters))
        for over in lacking.elements():
            letters += (new_letter(self.scope, str(over), {*self.fixed, *block.letters, *letters}),)
            factors += (_inverse(closed(letters[-1:], (), self.scope)[0]),)
        divisor = Counter(block.weight + half)
        for chosen in stand_ins(letters, block.letters, self.scope):
            self.candidates.effort.spend(1)
            dividend = Counter(renamed(factors, dict(zip(chosen, block.letters))))
            missing = list((divisor - dividend).elements())
            if len(missing) + lacking.total() <= _DIVIDED and all(map(self._is_invertible, missing)):
                quotient = tuple(sorted([*(dividend - divisor).elements(), *map(_inverse, missing)]))
                found = closed(tuple(letter for letter in letters if letter not in chosen), quotient, self.scope)
                yield from self.candidates.cancelling.reduced({found: fmpq(1)})

    def _is_invertible(self, atom: Atom) -> bool:
        signed = self.evident.atom(atom)
        return signed is not None and 0 not in signed.signs


def _halved(monomial: Monomial) -> tuple[Monomial, Monomial]:
    """The factors W and h with W h² the monomial, and h as large as can be."""
    powers = Counter(monomial).items()
    return tuple(atom for atom, k in powers if k % 2), tuple(atom for atom, k in powers for _ in range(k // 2))


def _inverse(atom: Atom) -> Atom:
    return applied(RECIPROCAL, [{(atom,): fmpq(1)}])
