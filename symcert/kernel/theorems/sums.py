"""The canonical form of a term with sums. Terms with the same form are equal, for ranges of every size.

A form is a polynomial in atoms. An atom is an entry of an array, the value of a letter, a function of forms, or a
total: the sum, over some bound letters, of a product of atoms that each mention one of them. To sum a polynomial, we
take the factors that lack the letter out of the sum, merge the inner totals that have it into one, and give the bound
letters the names that make the product least. So sums are linear and may be exchanged, and that is all that is used.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact import limits
from symcert.exact.reading import Reader
from symcert.exact.syntax import Call, Name, Negative, Number, Power, Product, Reciprocal, Sum, Tree
from symcert.model.theorems.scope import Scope
from symcert.model.theorems.terms import Position, as_sum, position

ENTRY, LETTER, FUNCTION, TOTAL = range(4)
RECIPROCAL = "1/"
"""The name of the function that divides. No form cancels it: that is a law, which needs a divisor that is not zero."""
MOST_BOUND = 6
"""Letters of one total. Every order of them is tried."""
MOST_PRODUCTS = 200_000
"""Pairs of terms in one multiplication."""


class Atom(NamedTuple):
    """An entry has `name` and `positions`, a letter `name`, a function `name` and `arguments`, a total the rest.

    A bound letter is called `range#height.number`, where a total is higher than all that are inside its functions.
    So no bound letter is a free one of the same total, or a letter of the user's.
    """

    kind: int
    name: str = ""
    positions: tuple[Position, ...] = ()
    arguments: tuple[tuple[tuple[Monomial, int, int], ...], ...] = ()
    """Each term with the two parts of its coefficient, since an `fmpq` is slow to hash."""
    bound: tuple[str, ...] = ()
    factors: Monomial = ()

    @property
    def forms(self) -> list[Form]:
        """Its arguments."""
        return [{monomial: fmpq(top, bottom) for monomial, top, bottom in argument} for argument in self.arguments]

    @property
    def inner(self) -> list[Atom]:
        """The atoms just inside it."""
        return [*self.factors, *(part for argument in self.arguments for term in argument for part in term[0])]


type Monomial = tuple[Atom, ...]
"""In order, with an atom repeated as often as its power."""
type Form = dict[Monomial, fmpq]
"""The coefficients that are not zero. No form is changed once it is made."""


def collected(terms: Iterable[tuple[Monomial, fmpq]]) -> Form:
    found: Form = {}
    for monomial, coefficient in terms:
        found[monomial] = found[monomial] + coefficient if monomial in found else coefficient
    if len(found) > limits.TERMS:
        raise UndecidedError(f"a formula expands to over {limits.TERMS:,} terms")
    return {monomial: coefficient for monomial, coefficient in found.items() if coefficient}


def added(*forms: Form) -> Form:
    return collected(term for form in forms for term in form.items())


def scaled(form: Form, factor: fmpq | int) -> Form:
    return collected((monomial, factor * coefficient) for monomial, coefficient in form.items())


def multiplied(one: Form, other: Form) -> Form:
    if len(one) * len(other) > MOST_PRODUCTS:
        raise UndecidedError("a product has too many terms to expand")
    found = collected((tuple(sorted(m + n)), a * b) for m, a in one.items() for n, b in other.items())
    if any(len(m) > limits.DEGREE or c.height_bits() > limits.FACTORED_BITS for m, c in found.items()):
        raise UndecidedError(f"a product grows past degree {limits.DEGREE}, or its numbers grow too long")
    return found


def summed(letter: str, over: str, form: Form) -> Form:
    """The sum of a form, as the letter runs over the range named `over`."""
    return collected((summed_monomial(letter, over, monomial), c) for monomial, c in form.items())


@lru_cache(maxsize=65536)
def summed_monomial(letter: str, over: str, monomial: Monomial) -> Monomial:
    """The factors that lack the letter, times one total of the others. Its letters keep apart until it names them."""
    own = f"{over}#new"
    outside, inside, bound = list[Atom](), list[Atom](), [own]
    for k, atom in enumerate(monomial):
        if letter not in letters_of(atom):
            outside.append(atom)
        elif atom.kind == TOTAL:
            apart = {old: f"{old}.{k}.new" for old in atom.bound}
            bound += apart.values()
            inside += renamed(atom.factors, {**apart, letter: own})
        else:
            inside += renamed((atom,), {letter: own})
    return tuple(sorted([*outside, _total(tuple(bound), tuple(inside))]))


@lru_cache(maxsize=65536)
def _total(bound: tuple[str, ...], factors: Monomial) -> Atom:
    """The sum of a product over some letters, which get the standard names in the order that makes it least."""
    if len(bound) > MOST_BOUND:
        raise UndecidedError(f"a term links over {MOST_BOUND} summed indices")
    ranges = sorted(map(range_of_bound, bound))
    height = 1 + max(map(_height, factors), default=0)
    names = tuple(f"{over}#{height}.{k}" for k, over in enumerate(ranges))
    orders = (order for order in permutations(bound) if list(map(range_of_bound, order)) == ranges)
    return Atom(TOTAL, bound=names, factors=min(renamed(factors, dict(zip(order, names))) for order in orders))


def range_of_bound(letter: str) -> str:
    return letter.partition("#")[0]


@lru_cache(maxsize=65536)
def _height(atom: Atom) -> int:
    return max(map(_height, atom.inner), default=0) + (atom.kind == TOTAL)


@lru_cache(maxsize=65536)
def letters_of(atom: Atom) -> frozenset[str]:
    """The free letters of an atom, and any range whose size stands in an index."""
    if atom.kind == LETTER:
        return frozenset([atom.name])
    own = frozenset(base for base, _ in atom.positions if base)
    return own.union(*map(letters_of, atom.inner)) - set(atom.bound)


def renamed(monomial: Monomial, names: Mapping[str, str]) -> Monomial:
    """With other names for some free letters. No two letters may end with the same name."""
    return tuple(sorted(_renamed(atom, names) for atom in monomial))


def _renamed(atom: Atom, names: Mapping[str, str]) -> Atom:
    if not (names := {old: names[old] for old in letters_of(atom) if old in names}):
        return atom
    if atom.kind == LETTER:
        return Atom(LETTER, names[atom.name])
    if atom.kind == ENTRY:
        return Atom(ENTRY, atom.name, tuple(Position(names.get(base, base), k) for base, k in atom.positions))
    if atom.kind == TOTAL:
        return _total(atom.bound, renamed(atom.factors, names))
    return applied(atom.name, [{renamed(m, names): c for m, c in argument.items()} for argument in atom.forms])


def applied(function: str, arguments: Iterable[Form]) -> Atom:
    terms = (sorted((monomial, int(c.p), int(c.q)) for monomial, c in argument.items()) for argument in arguments)
    return Atom(FUNCTION, function, arguments=tuple(map(tuple, terms)))


def form_of(tree: Tree, scope: Scope) -> Form:
    return _form(scope.unfolded(tree), scope)


@lru_cache(maxsize=65536)
def _form(tree: Tree, scope: Scope) -> Form:
    one: Form = {(): fmpq(1)}
    match tree:
        case Number():
            return scaled(one, Reader().number(tree))  # type: ignore[arg-type]
        case Name(name) if name in scope.ranges:
            return summed("#", name, one)  # the size of a range is the sum of 1 over it
        case Name(name) if scope.range_of(name):
            return {(Atom(LETTER, name),): fmpq(1)}
        case Name(name, indices):
            return {(Atom(ENTRY, name, tuple(map(position, indices))),): fmpq(1)}
        case Sum(terms):
            return added(*(_form(term, scope) for term in terms))
        case Negative(operand):
            return scaled(_form(operand, scope), -1)
        case Product(factors):
            for factor in factors:
                one = multiplied(one, _form(factor, scope))
            return one
        case Power(base, Number(digits)):
            return _form(Product((base,) * int(digits)), scope)
        case Reciprocal(operand):
            divisor = _form(operand, scope)
            return {(): 1 / divisor[()]} if list(divisor) == [()] else {(applied(RECIPROCAL, [divisor]),): fmpq(1)}
        case Call() if as_sum(tree):
            letter, body = scope.summed(tree)
            return summed(letter, str(scope.range_of(letter)), _form(body, scope))
        case Call(function, arguments):
            return {(applied(function, [_form(argument, scope) for argument in arguments]),): fmpq(1)}
    raise UndecidedError("an exponent is not a whole number")
