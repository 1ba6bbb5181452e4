"""That a formula is convex on a convex set: by the rules for composing convex functions, or by its Hessian.

The rules are read off the formula as it was written. The parameters are fixed throughout, and each sign that a rule
needs is proved for all of the set.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from flint import fmpq

from symcert.errors import InputError, UndecidedError
from symcert.exact.functions import Extreme
from symcert.exact.limits import Effort
from symcert.exact.reading import Reader
from symcert.exact.region import Region
from symcert.exact.relations import Relation, shortfall, smooth
from symcert.exact.syntax import Call, Name, Negative, Power, Product, Reciprocal, Sum, Tree, children, subtrees
from symcert.exact.values import ONE, ZERO, Value, derivative, functions, symbol
from symcert.model.formulas import Formulas

type Terms = list[tuple[Value, Tree]]
"""A sum of formulas, each times a factor that is free of the variables."""
TERMS_READ = 20_000
"""Formulas that may be evaluated on the way. Each rule that is tried reads the whole of a nested formula again."""
BY_HESSIAN = "the second derivative is not negative along any line there"


@dataclass(frozen=True)
class Reason:
    """Why a sum of terms is convex, in words."""

    terms: Terms
    rule: str


def why_convex(form: Formulas, region: Region, terms: Terms) -> tuple[tuple[Relation, ...], list[Reason]] | None:
    """A convex set that holds all competitors, and why a sum is convex there. None if no such set is found.

    The set is made from the domain alone if that will do, and otherwise with the affine constraints.
    """
    with suppress(UndecidedError, InputError):  # past a limit on work or size
        for within in dict.fromkeys(_convex_set(form, region, given) for given in (form.within, form.feasible)):
            if within is not None and (reasons := Convexity(form, region, within).reasons(terms)) is not None:
                return within, reasons
    return None


def _convex_set(form: Formulas, region: Region, given: Iterable[Relation]) -> tuple[Relation, ...] | None:
    """Those of some relations that plainly describe a convex set, if every formula has a value throughout that set."""
    kept = tuple(relation for relation in given if _describes_convex_set(form, region, relation))
    return kept if all(map(region.where(*kept).in_haste().proves, form.obligations)) else None


def _describes_convex_set(form: Formulas, region: Region, relation: Relation) -> bool:
    """A half-space, a hyperplane, or a part of the domain on which a convex polynomial is negative, or not positive."""
    if relation.operator == "!=":
        return False
    if form.is_affine(relation.value):
        return True
    if relation.operator == "==" or relation not in form.within or not form.is_polynomial(relation.value):
        return False
    return Convexity(form, region, ()).by_hessian(shortfall(relation))


class Convexity:
    """On the set that `within` describes, which must be convex. Every formula asked about must have a value there."""

    def __init__(self, form: Formulas, region: Region, within: Iterable[Relation]) -> None:
        self.form, self.within = form, tuple(within)
        self.region = region.where(*self.within).in_haste()
        self.reader = Reader([*region.parameters, *form.names], functions=True)
        self.effort = Effort(TERMS_READ, "terms")

    def reasons(self, terms: Terms) -> list[Reason] | None:
        """Why a sum is convex, or None if that is not shown. Its affine terms need no reason."""
        curved = [term for factor, tree in terms for term in self._spread(factor, tree)]
        polynomial = [term for term in curved if self.form.is_polynomial(self._value(term[1]))]
        if (found := self._of_polynomials(polynomial)) is None:
            return None
        for term in curved:
            if term not in polynomial:
                if (reason := self._reason(*term)) is None:
                    return None
                found.append(reason)
        return found

    def _of_polynomials(self, terms: Terms) -> list[Reason] | None:
        """One by one if they are all convex powers. Otherwise together, since x² + xy + y² is convex and xy is not."""
        reasons = [self._reason(factor, tree) for factor, tree in terms if isinstance(tree, Power)]
        if len(reasons) == len(terms) and None not in reasons:
            return [reason for reason in reasons if reason]
        total = sum((factor * self._value(tree) for factor, tree in terms), ZERO)
        return [Reason(terms, BY_HESSIAN)] if self.by_hessian(total) else None

    def by_hessian(self, value: Value) -> bool:
        """It is smooth, and its second derivative is not negative in any direction d that keeps the equalities."""
        if any(isinstance(function, Extreme) for function in functions(value)):
            return False
        if not all(map(self.region.proves, smooth(value, self.form.names))):
            return False
        kept = (Relation(self._along(r.value), "==") for r in self.within if r.operator == "==")
        curvature = Relation(self._along(self._along(value)), ">=")
        return self.region.where(*kept).counterexample(curvature) is None  # if that is undecided, so is the whole

    def _along(self, value: Value) -> Value:
        """d·∇, where the coordinates of d have names that nothing else can have."""
        return sum((derivative(value, name) * symbol(f"d′{name}") for name in self.form.names), ZERO)

    def _spread(self, factor: Value, tree: Tree) -> Iterator[tuple[Value, Tree]]:
        """The terms of factor · tree that are not affine."""
        if factor == 0 or self.form.is_affine(self._value(tree)):
            return
        match tree:
            case Sum(parts):
                yield from (term for part in parts for term in self._spread(factor, part))
            case Negative(operand):
                yield from self._spread(-factor, operand)
            case Product((only,)):
                yield from self._spread(factor, only)
            case Product((Negative(first), *others)):  # as −x·y is read
                yield from self._spread(-factor, Product((first, *others)))
            case Product(parts) if not all(map(self._moves, parts)):
                fixed = self._value(Product(tuple(part for part in parts if not self._moves(part))))
                yield from self._spread(factor * fixed, Product(tuple(filter(self._moves, parts))))
            case _:
                yield factor, tree

    def _reason(self, factor: Value, tree: Tree) -> Reason | None:
        if self._shows(factor, ">=") and (rule := self._convex(tree)):
            return Reason([(factor, tree)], f"{rule} is convex")
        if self._shows(factor, "<=") and (rule := self._concave(tree)):
            return Reason([(factor, tree)], f"{rule} is concave")
        if self.by_hessian(factor * self._value(tree)):
            return Reason([(factor, tree)], BY_HESSIAN)
        return None

    def _convex(self, tree: Tree) -> str | None:
        """The rule by which a formula is convex, if one applies."""
        match tree:
            case Call("exp", (inner,)) if self._is_convex(inner):
                return "the exponential of a convex function"
            case Call("max", parts) if all(self._is_convex(part) for part in parts):
                return "a maximum of convex functions"
            case Call("abs", (inner,)) if self.form.is_affine(self._value(inner)):
                return "the absolute value of an affine function"
            case Call("log", (inner,)) if self._is_sum_of_exponentials(inner):
                return "the logarithm of a sum of exponentials of convex functions"
            case Power(base, exponent) if self.form.is_affine(self._value(base)) and _is_even(self._value(exponent)):
                return "an even power of an affine function"
            case Call("sqrt", (inner,)) if self._is_sum_of_squares(inner):
                return "a Euclidean norm"
            case Power(inner, exponent) if self._value(exponent) == ONE / 2 and self._is_sum_of_squares(inner):
                return "a Euclidean norm"
        match self._powers(tree):
            case [(base, p)] if self._shows(p - 1, ">=") and self._is_convex(base):
                return "a power, of at least 1, of a convex function that is not negative"
            case [_, *_] as powers if all(self._shows(p, "<=") and self._is_concave(base) for base, p in powers):
                return "a product of negative powers of positive concave functions"
        return None

    def _concave(self, tree: Tree) -> str | None:
        match tree:
            case Call("log", (inner,)) if self._is_concave(inner):
                return "the logarithm of a concave function"
            case Call("min", parts) if all(self._is_concave(part) for part in parts):
                return "a minimum of concave functions"
        powers = self._powers(tree)
        if not powers or not self._shows(sum((p for _, p in powers), ZERO) - 1, "<="):
            return None
        if all(self._shows(p, ">=") and self._is_concave(base) for base, p in powers):
            return "a root or geometric mean of concave functions"
        return None

    def _powers(self, tree: Tree) -> list[tuple[Tree, Value]] | None:
        """The tree as Π base^p, up to a factor, with no base and no factor negative. None for no product or power."""
        factors = list(self._factors(tree, ONE))
        if factors == [(tree, ONE)] or not all(self._shows(self._value(base), ">=") for base, _ in factors):
            return None
        return [(base, p) for base, p in factors if self._moves(base)]

    def _factors(self, tree: Tree, p: Value) -> Iterator[tuple[Tree, Value]]:
        match tree:
            case Product(parts) if self._moves(tree):
                yield from (factor for part in parts for factor in self._factors(part, p))
            case Reciprocal(operand):
                yield from self._factors(operand, -p)
            case Call("sqrt", (operand,)):
                yield from self._factors(operand, p / 2)
            case Power(base, exponent) if not self._moves(exponent):
                yield from self._factors(base, p * self._value(exponent))
            case _:
                yield tree, p

    def _is_sum_of_exponentials(self, tree: Tree) -> bool:
        """Whether it is made of exponentials of convex functions, and of constants >= 0, by sums and products."""
        if not self._moves(tree):
            return self._shows(self._value(tree), ">=")
        if isinstance(tree, Call) and tree.function == "exp":
            return self._is_convex(tree.arguments[0])
        return isinstance(tree, Sum | Product) and all(map(self._is_sum_of_exponentials, children(tree)))

    def _is_sum_of_squares(self, tree: Tree) -> bool:
        """A quadratic that is nowhere negative is |A x + b|²."""
        value = self._value(tree)
        is_quadratic = all(self.form.is_affine(derivative(value, name)) for name in self.form.names)
        parameters = Region((), tuple(r for r in self.region.assumptions if not self.form.moves(r.value)))
        return self.form.is_polynomial(value) and is_quadratic and parameters.proves(Relation(value, ">="))

    def _is_convex(self, tree: Tree) -> bool:
        return self.reasons([(ONE, tree)]) is not None

    def _is_concave(self, tree: Tree) -> bool:
        return self.reasons([(-ONE, tree)]) is not None

    def _shows(self, value: Value, operator: str) -> bool:
        return self.region.proves(Relation(value, operator))

    def _value(self, tree: Tree) -> Value:
        self.effort.spend(1)
        return self.reader.evaluate(tree)

    def _moves(self, tree: Tree) -> bool:
        return any(isinstance(part, Name) and part.name in self.form.names for part in subtrees(tree))


def _is_even(exponent: Value) -> bool:
    return isinstance(exponent, fmpq) and exponent >= 0 and (exponent / 2).q == 1
