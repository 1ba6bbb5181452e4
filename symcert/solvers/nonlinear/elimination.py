"""A closed form for one root of some equations, which is known in floats.

The floats say which factor of an equation vanishes, which coefficients do not, and which sign a root has. So there is
one branch to follow where a general solver has many, and the work can be counted.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from math import comb, gcd
from typing import Any

from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact.functions import Exponential, Logarithm, Radical, exp, log
from symcert.exact.values import (
    ONE,
    ZERO,
    Monomial,
    RationalFunction,
    Value,
    Variable,
    bits,
    denominator,
    functions,
    monomial,
    names,
    numerator,
    substitute,
    symbol,
    terms,
)
from symcert.exact.values import partial as partial_derivative
from symcert.model.formulas import Assignment
from symcert.model.simplifying import tidy
from symcert.solvers.nonlinear.numbers import Floats, at, fraction, smallness
from symcert.solvers.nonlinear.radicals import real_root, simplest

WORK = 10_000
"""The terms that may be met in all, which take a second or two."""
STEP, BITS_PER_TERM = 20, 200
"""A step counts as so many terms in itself, and so many bits of coefficients count as one more."""
BRANCHES = 3
"""The steps that are tried from any one system."""
TERMS, BITS = 200, 20_000
"""An equation past either size is given up, since it will lead to nothing that anyone would read."""
GROWTH = 3000
"""So is a substitution that might give more terms, since they are all made before any cancel."""
VANISHING = 1e-7
"""A value that is this small beside its terms at the root in floats is taken to be zero at the exact one."""
SIMPLE = 60
"""The largest denominator of a fraction that is guessed from a float."""
SAME = 1e-11
"""It must be this near to the float. Two such fractions are over 1e-4 apart, so that is rarely chance."""

type Step = Callable[[], Assignment | None]
type Terms = list[tuple[Monomial, fmpq]]


class Elimination:
    """`near` has a float for each of the `unknowns` and each parameter. Earlier unknowns are eliminated first."""

    def __init__(self, unknowns: Sequence[str], near: Floats) -> None:
        self.unknowns, self.near, self.work = list(unknowns), dict(near), 0
        self.roots: list[str] = []
        """The unknowns that stand for roots in the equations as given, and so are not negative."""

    def solutions(self, equations: list[Value]) -> Iterator[Assignment]:
        """An unknown that the equations leave free gets a fraction near its float, the simplest first."""
        given, equations = len(self.unknowns), self._without_roots(equations)
        self.roots = self.unknowns[given:]
        if (found := self._solved(equations)) is None:
            return
        free = [name for name in self.unknowns if name not in found]
        for most in (1, 2, 4, 10, 100, 10**4, 10**8) if free else (1,):
            chosen: Assignment = {name: fraction(self.near[name], most) for name in free}
            with suppress(ZeroDivisionError):
                yield {name: tidy(self._put(value, chosen)) for name, value in (found | chosen).items()}

    def _solved(self, equations: list[Value]) -> Assignment | None:
        """Formulas for some unknowns, in the others, under which all the equations hold. None if it gives up."""
        self.work += STEP + sum(len(terms(equation)) + bits(equation) // BITS_PER_TERM for equation in equations)
        if self.work > WORK or any(len(terms(one)) > TERMS or bits(one) > BITS for one in equations):
            return None
        factors = (self._vanishing_factor(one) for one in self._without_roots(equations) if self._moves(one))
        equations = [factor for factor in dict.fromkeys(factors) if self._moves(factor)]
        if not equations:
            return {}
        exact = chain(self._isolations(equations), self._undoings(equations), self._reductions(equations))
        for step in chain(islice(exact, BRANCHES), self._guesses(equations)):
            with suppress(UndecidedError, ZeroDivisionError):
                if (found := step()) is not None:
                    return found
            if self.work > WORK:
                break
        return None

    def _moves(self, value: Value) -> bool:
        """Whether it depends on an unknown."""
        return not names(value).isdisjoint(self.unknowns)

    def _moving(self, value: Value) -> list[Variable]:
        own = value.variables if isinstance(value, RationalFunction) else ()
        return [variable for variable in own if self._moves(symbol(variable))]

    def _put(self, value: Value, values: Any) -> Value:
        return simplest(substitute(value, values), self.near)

    def _vanishing_factor(self, equation: Value) -> Value:
        """The factor that is nearest to zero in floats. Of several that vanish, one with an unknown."""
        top = numerator(equation)
        factors: list[Value] = [*top.factors[1]] if isinstance(top, RationalFunction) else [ZERO]
        return min(factors, key=lambda factor: (max(smallness(factor, self.near), VANISHING), not self._moves(factor)))

    def _without_roots(self, equations: list[Value]) -> list[Value]:
        """Each root of an unknown becomes an unknown, with an equation of its own."""
        while roots := [f for f in functions(*equations) if isinstance(f, Radical) and self._moves(symbol(f))]:
            root, name = roots[0], f"r′{len(self.unknowns)}"
            self.unknowns.append(name)
            self.near[name] = at(symbol(root), self.near)
            equations = [substitute(equation, {root: symbol(name)}) for equation in equations]
            equations.append(symbol(name) ** root.index - root.arguments[0])
        return equations

    def _isolations(self, equations: list[Value]) -> Iterator[Step]:
        """Solve an equation for an unknown, or for the one function of it that it holds. Short equations come first."""
        options = []
        for equation in equations:
            moving = self._moving(equation)
            length = len(self._summands(equation))
            for variable in moving:
                others = names(*(symbol(other) for other in moving if other != variable))
                own = [k for k, name in enumerate(self.unknowns) if name in names(symbol(variable)) - others]
                if own and isinstance(variable, str | Logarithm | Exponential):
                    is_mixed, is_function = len(moving) > 1, not isinstance(variable, str)
                    rank = is_mixed, min(length, 3), is_function, degree_in(equation, variable), own[0], length
                    options.append((rank, equation, variable))
        for _, equation, variable in sorted(options, key=lambda option: option[0]):
            with suppress(UndecidedError, ZeroDivisionError):
                if (level := self._level(equation, variable)) is not None:
                    yield partial(self._with, variable, level, [other for other in equations if other != equation])

    def _level(self, equation: Value, variable: Variable) -> Value | None:
        """The variable's value, if the equation is a u² + b u + c = 0 in a power u of it, and no unknown ends under a
        root.
        """
        step = gcd(*(dict(powers).get(variable, 0) for powers in terms(equation)))
        if degree_in(equation, variable) > 2 * step:
            return None
        self.work += len(terms(equation))
        coefficients, target = powers_of(equation, variable), at(symbol(variable), self.near)
        c, b, a = (coefficients.get(k * step, ZERO) for k in range(3))
        if a != 0 and len(terms(b)) ** 2 + len(terms(a)) * len(terms(c)) > GROWTH:
            return None
        if smallness(coefficients[max(coefficients)], self.near) < VANISHING:
            return None
        if a == 0:
            powers = [-c / b]
        else:
            spread = real_root(b * b - 4 * a * c, 2, self.near)
            powers = [(-b + spread) / (2 * a), (-b - spread) / (2 * a)]
        power = min(powers, key=lambda power: abs(at(power, self.near) - target**step))
        power = power if names(power) else tidy(power)
        level = real_root(power, step, self.near) * (-1 if target < 0 and step % 2 == 0 else 1)
        return None if any(f.index and self._moves(symbol(f)) for f in functions(level)) else level

    def _with(self, variable: Variable, level: Value, others: list[Value]) -> Assignment | None:
        """Solve the other equations, given that an unknown, or a logarithm or exponential of one, has this level."""
        if not isinstance(variable, str):
            inner = exp(level) if isinstance(variable, Logarithm) else simplest(log(level), self.near)
            return self._solved([variable.arguments[0] - inner, *others])
        size = len(terms(numerator(level))) + len(terms(denominator(level)))
        for other in others:  # the most terms that putting it in can give
            degree = degree_in(other, variable)
            growth = len(terms(other)) * comb(degree + size - 1, degree)
            if growth > GROWTH:
                return None
            self.work += growth // STEP
        found = self._solved([self._put(other, {variable: level}) for other in others])
        return None if found is None else found | {variable: self._put(level, found)}

    def _undoings(self, equations: list[Value]) -> Iterator[Step]:
        """Exponentiate a sum of logarithms, or take logarithms of an equation between two products."""
        for equation in equations:
            moving, summands = self._moving(equation), self._summands(equation)
            others = [other for other in equations if other != equation]
            if all(isinstance(variable, Logarithm) for variable in moving):
                first, *rest = (partial_derivative(equation, variable) for variable in moving)
                if not self._moves(first) and all(isinstance(slope / first, fmpq) for slope in rest):
                    yield partial(self._solved, [exp(equation / first) - ONE, *others])
            elif len(summands) == 2 and any(isinstance(variable, Exponential) for variable in moving):
                yield partial(self._by_logarithms, -_total(summands[0]) / _total(summands[1]), others)

    def _by_logarithms(self, one: Value, others: list[Value]) -> Assignment | None:
        return self._solved([simplest(log(one), self.near), *others])

    def _summands(self, equation: Value) -> list[Terms]:
        """Its terms, with those together that differ only in parameters and constants."""
        found: dict[Any, Terms] = {}
        moving = self._moving(equation)
        for powers, c in terms(equation).items():
            found.setdefault(tuple(power for power in powers if power[0] in moving), []).append((powers, c))
        return list(found.values())

    def _reductions(self, equations: list[Value]) -> Iterator[Step]:
        """One step towards a triangular system: divide one equation by another, as polynomials in one variable."""
        left = list(equations)
        everything = dict.fromkeys(variable for equation in equations for variable in self._moving(equation))
        for variable in (*(name for name in self.unknowns if name in everything), *everything):
            having = [equation for equation in left if variable in self._moving(equation)]
            if len(having) > 1:
                having.sort(key=lambda equation: (degree_in(equation, variable), len(terms(equation))))
                yield partial(self._divided, having[1], having[0], variable, equations)
                return
            left = [equation for equation in left if equation not in having]

    def _divided(self, long: Value, short: Value, variable: Variable, equations: list[Value]) -> Assignment | None:
        """Solve the equations with `long` replaced by its pseudo-remainder on division by `short`."""
        degree, leading = max(powers_of(short, variable).items())
        if smallness(leading, self.near) < VANISHING:
            shorter = short - leading * symbol(variable) ** degree
            return self._solved([leading, shorter, *(other for other in equations if other != short)])
        rest = long
        while rest != 0 and (top := max(powers_of(rest, variable).items()))[0] >= degree:
            self.work += len(terms(rest))
            if len(terms(rest)) > TERMS * BRANCHES:
                return None
            rest = rest * leading - short * top[1] * symbol(variable) ** (top[0] - degree)
        return self._solved([rest, *(other for other in equations if other != long)])

    def _guesses(self, equations: list[Value]) -> Iterator[Step]:
        """Take an unknown to be the simple fraction that it seems to be, as 0 is for exp(x) + x = 1."""
        for name in self.unknowns:
            simple = fraction(self.near[name], SIMPLE)
            if name in names(*equations) and abs(float(simple) - self.near[name]) < SAME:
                yield partial(self._with, name, simple, equations)
                return


def _total(summands: Terms) -> Value:
    return sum((c * monomial(powers) for powers, c in summands), ZERO)


def degree_in(polynomial: Value, variable: Variable) -> int:
    return max((dict(powers).get(variable, 0) for powers in terms(polynomial)), default=0)


def powers_of(polynomial: Value, variable: Variable) -> dict[int, Value]:
    """The coefficient of each power of a variable."""
    found: dict[int, Value] = {}
    for powers, c in terms(polynomial).items():
        k = dict(powers).get(variable, 0)
        found[k] = found.get(k, ZERO) + c * monomial(tuple(power for power in powers if power[0] != variable))
    return found
