"""Where a monomial of a fact divides another monomial. A wrong match only wastes time: every term is expanded anew."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from symcert.derivations.spelling import Speller, letters_in, opened
from symcert.kernel.theorems.sums import ENTRY, LETTER, Atom, Monomial, form_of, letters_of, summed_monomial
from symcert.model.theorems.scope import Scope
from symcert.model.theorems.terms import Position, put

type Assignment = dict[str, Position]

STEPS = 2000
"""Of the search for the ways to match one monomial. A power of a sum has one for each order of its factors."""


class Pattern:
    """A monomial in which the `variables` may take any positions."""

    def __init__(self, monomial: Monomial, variables: tuple[str, ...], scope: Scope, fixed: frozenset[str]) -> None:
        self.scope, self.variables = scope, variables
        self.bound, self.factors = opened(monomial, scope, fixed | set(variables))
        self.open = frozenset((*variables, *self.bound))
        self.names = _names(self.factors)

    def matches(
        self, monomial: Monomial, taken: frozenset[str]
    ) -> Iterator[tuple[Assignment, tuple[str, ...], Monomial]]:
        """Positions for the variables, and the letters and factors that are left of the monomial as a multiple sum."""
        letters, factors = opened(monomial, self.scope, taken)
        if len(self.bound) > len(letters) or not self.names <= _names(factors):
            return
        seen = set()
        for found, rest in self._divide(self.factors, factors, {}, iter(range(STEPS))):
            used = {*letters_in(rest), *(found[v].base for v in self.variables if v in found)}
            idle = [letter for letter in letters if letter not in used]
            # The pattern's own sums must be whole sums of the monomial: no other factor may depend on their letters.
            for own in sorted(self.bound, key=lambda letter: letter not in found):
                alike = [letter for letter in idle if self.scope.range_of(letter) == self.scope.range_of(own)]
                choices = [letter for letter in alike if found.get(own, (letter, 0)) == (letter, 0)]
                if not choices:
                    break
                idle.remove(choices[0])
            else:
                positions = {v: found[v] for v in self.variables if v in found}
                left = tuple(letter for letter in letters if letter in used or letter in idle)
                if (key := (*positions.items(), left, rest)) not in seen:
                    seen.add(key)
                    yield positions, left, rest

    def _divide(
        self, wanted: Monomial, rest: Monomial, found: Assignment, steps: Iterator[int]
    ) -> Iterator[tuple[Assignment, Monomial]]:
        if not wanted:
            yield found, rest
            return
        if next(steps, None) is None:
            return
        first = wanted[0]
        for k, atom in enumerate(rest):
            if atom.kind == first.kind and (atom.kind == LETTER or atom.name == first.name) and atom not in rest[:k]:
                for longer in self._unify(first, atom, found):
                    yield from self._divide(wanted[1:], rest[:k] + rest[k + 1 :], longer, steps)

    def _unify(self, own: Atom, other: Atom, found: Assignment) -> Iterator[Assignment]:
        if own.kind in (ENTRY, LETTER):
            found = dict(found)
            for (base, offset), target in zip(positions_in(own), positions_in(other)):
                at = target.shifted(-offset)
                if base in self.open and self._fits(base, at):
                    if found.setdefault(base, at) != at:
                        return
                elif base in self.open or at != (base, 0):
                    return
            yield found
            return
        letters = sorted(letters_of(own) & self.open)
        offsets = {offset for _, offset in positions_in(own)}
        targets = dict.fromkeys(target.shifted(-offset) for target in positions_in(other) for offset in offsets)
        options = [[found[i]] if i in found else [at for at in targets if self._fits(i, at)] for i in letters]
        for choice in product(*options):
            if _moved(own, tuple(zip(letters, choice)), self.scope) == [(other,)]:
                yield found | dict(zip(letters, choice))

    def _fits(self, letter: str, at: Position) -> bool:
        return not at.base or self.scope.range_of(letter) == (self.scope.range_of(at.base) or at.base)


@lru_cache(maxsize=65536)
def _names(factors: Monomial) -> Counter[str]:
    return Counter("" if atom.kind == LETTER else atom.name for atom in factors)


@lru_cache(maxsize=65536)
def _moved(atom: Atom, positions: tuple[tuple[str, Position], ...], scope: Scope) -> list[Monomial]:
    return list(form_of(put(Speller(scope).atom(atom), {letter: at.tree for letter, at in positions}), scope))


@lru_cache(maxsize=65536)
def positions_in(atom: Atom) -> tuple[Position, ...]:
    """Every index in an atom, but for those that it binds."""
    if atom.kind in (ENTRY, LETTER):
        return atom.positions if atom.kind == ENTRY else (Position(atom.name),)
    return tuple(dict.fromkeys(at for part in atom.inner for at in positions_in(part) if at.base not in atom.bound))


def closed(letters: tuple[str, ...], factors: Monomial, scope: Scope) -> Monomial:
    """The sum of a product over some letters."""
    for letter in letters:
        factors = summed_monomial(letter, str(scope.range_of(letter)), factors)
    return factors
