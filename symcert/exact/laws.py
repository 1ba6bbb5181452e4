"""What a refutation may know of roots, log, exp, max and min, and of substitution.

A law is a function. It gives the relations that it needs, and those that then hold. A relation is false where its
value is undefined, so a law needs the domain of each value that it brings in.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import factorial
from typing import Any, NamedTuple

from symcert.exact import limits
from symcert.exact.functions import Extreme, exp, log
from symcert.exact.refutations import Refutation, require, unmet
from symcert.exact.relations import FALSE, Outside, Premise, Relation, domain, restricted, smooth, values_in
from symcert.exact.values import ZERO, Applied, Value, derivative, names, substitute, symbol, variable_of


class Deduction(NamedTuple):
    needs: list[Relation]
    gives: list[Relation]
    fresh: frozenset[str] = frozenset()
    """What it gives holds for some value of these names, so nothing else may be assumed of them."""


def defined(relation: Relation) -> Deduction:
    """A relation that holds is defined."""
    return Deduction([relation], domain(relation.value))


def evaluated(relation: Relation) -> Deduction:
    """A true relation between constants."""
    require(relation.holds({}), "a relation between constants is false")
    return Deduction([], [relation])


def bounded(value: Value) -> Deduction:
    """A root is not negative, an exponential is positive, and a maximum is at least each of its arguments."""
    return Deduction(domain(value), [Relation(*fact) for fact in _function(value).facts(value)])


def named(name: str, value: Value) -> Deduction:
    """A new name for a function's value, of which the same is known."""
    require(name not in names(value), "a name is defined by itself")
    facts = [Relation(*fact) for fact in _function(value).facts(symbol(name))]
    return Deduction(domain(value), [Relation(value - symbol(name), "=="), *facts], frozenset({name}))


def rewritten(relation: Relation, old: Value, new: Value) -> Deduction:
    """A variable may be replaced by its equal. That leaves each value as it was, so one that it undefines had none."""
    require((variable := variable_of(old)) is not None, "only a variable can be replaced")
    needs = [relation, *domain(old), *domain(new), Relation(old - new, "==")]
    try:
        return Deduction(needs, [Relation(substitute(relation.value, {variable: new}), relation.operator)])
    except ZeroDivisionError:
        return Deduction(needs, [FALSE])


def attained(value: Value, argument: Value) -> Deduction:
    """A maximum is an argument that no other exceeds, and likewise a minimum."""
    extreme: Any = _function(value)
    require(isinstance(extreme, Extreme) and argument in extreme.arguments, "it is no argument of a max or a min")
    ahead = [Relation(extreme.side * (argument - other), ">=") for other in extreme.arguments if other != argument]
    return Deduction([*domain(value), *ahead], [Relation(value - argument, "==")])


def raised(a: Value, operator: str, b: Value, power: int) -> Deduction:
    """Numbers that are not negative compare as their powers do."""
    require(0 < power <= limits.ROOT, "a power is out of range")
    needs = [Relation(a, ">="), Relation(b, ">="), Relation(a - b, operator)]
    return Deduction(needs, [Relation(a**power - b**power, operator)])


def exponentiated(a: Value, operator: str, b: Value) -> Deduction:
    """exp is increasing."""
    return Deduction([*domain(a), *domain(b), Relation(a - b, operator)], [Relation(exp(a) - exp(b), operator)])


def logarithms(a: Value, operator: str, b: Value) -> Deduction:
    """log is increasing."""
    needs = [Relation(a, ">"), Relation(b, ">"), Relation(a - b, operator)]
    return Deduction(needs, [Relation(log(a) - log(b), operator)])


def log_of_product(a: Value, b: Value) -> Deduction:
    return Deduction([Relation(a, ">"), Relation(b, ">")], [Relation(log(a * b) - log(a) - log(b), "==")])


def exp_bound(w: Value, operator: str, order: int) -> Deduction:
    """exp(w) is at least its Taylor polynomial of any odd order, since the remainder has an even power of w.

    For order 1 that is the tangent, 1 + w. The `operator` is >=, or > where w is not zero.
    """
    require(operator in (">=", ">") and order % 2 == 1 and 0 < order <= limits.DEGREE, "it is no bound on exp")
    polynomial = sum((w**k / factorial(k) for k in range(order + 1)), ZERO)
    return Deduction([Relation(w, "!=")] if operator == ">" else domain(w), [Relation(exp(w) - polynomial, operator)])


def log_bound(w: Value, operator: str) -> Deduction:
    """log(w) is at most its tangent w − 1. The `operator` is <=, or < where w is not 1."""
    require(operator in ("<=", "<"), "it is no bound on log")
    apart = [Relation(w - 1, "!=")] if operator == "<" else []
    return Deduction([Relation(w, ">"), *apart], [Relation(log(w) - w + 1, operator)])


_LAWS = defined, evaluated, bounded, named, rewritten, attained, raised, exponentiated, logarithms, log_of_product
LAWS: dict[str, Callable[..., Deduction]] = {law.__name__: law for law in (*_LAWS, exp_bound, log_bound)}


def _function(value: Value) -> Applied:
    function: Any = variable_of(value)
    require(isinstance(function, Applied), "a law of functions is used on something else")
    return function  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Step(Refutation):
    """The `rest` of a proof may use what a law gives."""

    law: str
    arguments: tuple[Any, ...]
    rest: Refutation

    @property
    def deduction(self) -> Deduction:
        return LAWS[self.law](*self.arguments)

    def _check(self) -> Iterable[Premise]:
        needs, gives, fresh = self.deduction
        premises = [*needs, *unmet(self.rest.premises, gives)]
        require(not fresh & names(*values_in(premises)), "a new name is in use")
        return premises


@dataclass(frozen=True)
class Slope(Refutation):
    """The mean value theorem. The `rest` may use `f(x) − f(c) operator 0`, for f the `value`, x the `name` and c the
    `start`, where `x − c side 0` with the side < or >.

    `proof` shows, for each number `between` strictly between c and x, that f is smooth there and that f′, times the
    sign of x − c, is `operator` 0. Our functions are continuous wherever they are defined, and f is defined at c and x
    too. So f(x) − f(c) = f′(ξ) (x − c) for one such number ξ. The other names stay fixed throughout.
    """

    value: Value
    name: str
    start: Value
    side: str
    operator: str
    between: str
    proof: Refutation
    rest: Refutation

    def _check(self) -> Iterable[Premise]:
        needs, given, shown, gives = mean_value(
            self.value, self.name, self.start, self.side, self.operator, self.between
        )
        outer = [*needs, *unmet(self.proof.premises, [*given, Outside(tuple(shown))])]
        used = names(self.value, self.start, *values_in(outer)) | {self.name}
        require(self.between not in used, "a new name is in use")
        return *outer, *unmet(self.rest.premises, gives)


class MeanValue(NamedTuple):
    """The relations of one use of `Slope`."""

    needs: list[Relation]
    given: list[Relation]
    """What is known of the number in between."""
    shown: list[Relation]
    """What must be shown there."""
    gives: list[Relation]


def mean_value(f: Value, name: str, c: Value, side: str, operator: str, between: str) -> MeanValue:
    """Nothing may cancel a condition away when a value is put in for the name, so each is put in on its own."""
    require(side in ("<", ">"), "it needs a side of the start")
    x, xi, direction = symbol(name), symbol(between), 1 if side == ">" else -1
    needs = [*domain(f), *domain(c), Relation(x - c, side), *restricted(domain(f), {name: c})]
    given = [Relation(xi - c, side), Relation(x - xi, side)]
    shown = restricted([*smooth(f, [name]), Relation(direction * derivative(f, name), operator)], {name: xi})
    return MeanValue(needs, given, [*shown], [Relation(f - substitute(f, {name: c}), operator)])
