"""A witness is a formula whose sign can be read off its shape: from facts, squares and numbers, by sums and products.

In a witness, the call of a fact or a law stands for its slack at those arguments, and has the signs that it states.
Three more calls stand for what is true of all sums and functions:

- `others(sum(i, t), a)` is the sum without its term at a;
- `telescope(sum(i, t))` is Σ_i t(i+1) − Σ_i t(i) − t(m+1) + t(1), which is zero;
- `same(f(s), f(t))` is f(s) − f(t), which is zero where s = t. It takes two entries of an array too.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce

from symcert.errors import InputError
from symcert.exact import limits
from symcert.exact.reading import Reader
from symcert.exact.refutations import signs_of_product
from symcert.exact.relations import ANY_SIGN, SIGNS, Signs
from symcert.exact.syntax import Call, Comparison, Name, Negative, Number, Power, Product, Reciprocal, Sum, Tree
from symcert.exact.writing import written
from symcert.kernel.theorems.goals import Goal
from symcert.model.theorems.laws import LAWS
from symcert.model.theorems.scope import FUNCTIONS
from symcert.model.theorems.terms import ONE, Position, Statement, free, fresh, minus, position, put, slack, sum_over

POSITIVE, NOUGHT = SIGNS[">"], SIGNS["=="]
_EXPONENTS = frozenset(map(str, range(limits.DEGREE + 1)))


@dataclass(frozen=True)
class Signed:
    """A part of a witness, as read. `value` is an ordinary term, which has one of the `signs` if the `needs` hold."""

    tree: Tree
    value: Tree
    signs: Signs
    parts: tuple[Signed, ...] = ()
    needs: tuple[Statement, ...] = ()

    def walk(self) -> Iterator[Signed]:
        yield self
        for part in self.parts:
            yield from part.walk()


def signs_of_sum(one: Signs, other: Signs) -> Signs:
    """Opposite signs may add up to anything. Otherwise a sum has the sign of a term that is not zero, if any."""
    if (1 in one and -1 in other) or (-1 in one and 1 in other):
        return ANY_SIGN
    return frozenset(b if a == 0 else a for a in one for b in other)


@dataclass(frozen=True)
class Reading:
    """Reads a witness for an opened goal, inside sums over the letters `bound`."""

    goal: Goal
    bound: tuple[str, ...] = ()

    def read(self, tree: Tree) -> Signed:
        match tree:
            case Number():
                return Signed(tree, tree, POSITIVE if Reader().number(tree) != 0 else NOUGHT)
            case Sum(items) | Product(items):
                parts = tuple(map(self.read, items))
                each = [part.signs for part in parts]
                signs = reduce(signs_of_sum, each) if isinstance(tree, Sum) else signs_of_product(each)
                return Signed(tree, type(tree)(tuple(part.value for part in parts)), signs, parts)
            case Negative(operand):
                part = self.read(operand)
                return Signed(tree, Negative(part.value), frozenset(-s for s in part.signs), (part,))
            case Reciprocal(operand):
                part = self.read(operand)
                return Signed(tree, Reciprocal(part.value), part.signs, (part,))  # 1/0 is 0
            case Power(base, Number(digits) as exponent) if digits in _EXPONENTS:
                part = self.read(base)
                signs = frozenset(s ** int(digits) for s in part.signs)
                return Signed(tree, Power(part.value, exponent), signs, (part,))
            case Call("sum"):
                return self._sum(tree)
            case Call("others", (whole, skipped)):
                return self._others(tree, self._sum(whole), skipped)
            case Call("telescope", (whole,)):
                return self._telescope(tree, self.term(whole))
            case Call("same", (one, other)):
                return self._same(tree, self.term(one), self.term(other))
            case Call(name) if name in self.goal.facts or name in LAWS:
                return self._cited(tree, self.goal.facts.get(name) or LAWS[name])
        return Signed(tree, self.term(tree), ANY_SIGN)

    def term(self, tree: Tree) -> Tree:
        """An ordinary term, in which every letter is fixed or bound."""
        scope = self.goal.scope
        if loose := set(scope.running(free(tree))) - {*self.goal.fixed, *self.bound}:
            raise InputError(f"the index {min(loose)} in {written(tree)} is neither summed over nor in the step")
        return scope.checked(tree)

    def _sum(self, tree: Tree) -> Signed:
        """Its letter is kept apart from those that a fact may mention. No range is empty, so a strict sign stays."""
        old, body = self.goal.scope.summed(tree)
        letter = fresh(old, {*self.goal.fixed, *self.bound, *free(tree)})
        part = replace(self, bound=(*self.bound, letter)).read(put(body, {old: Name(letter)}))
        return Signed(tree, sum_over(letter, part.value), signs_of_sum(part.signs, part.signs), (part,))

    def _others(self, tree: Tree, whole: Signed, skipped: Tree) -> Signed:
        letter, body = self.goal.scope.summed(whole.value)
        needs = self._needing(self._in_range(self.term(skipped), letter))
        value = minus(whole.value, put(body, {letter: skipped}))
        return Signed(tree, value, whole.signs | NOUGHT, (whole,), needs)

    def _telescope(self, tree: Tree, whole: Tree) -> Signed:
        letter, body = self.goal.scope.summed(whole)
        ends = Position(letter, 1), Position(str(self.goal.scope.range_of(letter)), 1), Position("", 1)
        following, last, first = (put(body, {letter: end.tree}) for end in ends)
        return Signed(tree, Sum((sum_over(letter, following), Negative(whole), Negative(last), first)), NOUGHT)

    def _same(self, tree: Tree, one: Tree, other: Tree) -> Signed:
        match one, other:
            case Name(f, these), Name(g, those) if f == g:
                pairs = [(position(s).tree, position(t).tree) for s, t in zip(these, those, strict=True)]
            case Call(f, first), Call(g, second) if f == g and (f in FUNCTIONS or f in self.goal.scope.shapes):
                pairs = list(zip(first, second, strict=True))
            case _:
                raise InputError("same takes two values of one function, or two entries of one array")
        needs = self._needing([Comparison(s, "==", t) for s, t in pairs if s != t])
        return Signed(tree, Sum((one, Negative(other))), NOUGHT, needs=needs)

    def _cited(self, tree: Call, fact: Statement) -> Signed:
        if len(tree.arguments) != len(fact.variables):
            raise InputError(f"{tree.function} takes {len(fact.variables)} arguments, not {len(tree.arguments)}")
        values = dict(zip(fact.variables, map(self.term, tree.arguments)))
        instance = fact.at(values)
        ranges = [need for variable, value in values.items() for need in self._in_range(value, variable)]
        value, signs = slack(instance.relation)
        return Signed(tree, value, signs, needs=self._needing([*ranges, *instance.conditions]))

    def _in_range(self, value: Tree, variable: str) -> list[Comparison]:
        """What is needed for a variable to take a value. For a letter, that must be a whole number in its range."""
        scope = self.goal.scope
        if (size := scope.range_of(variable)) is None:
            return []
        base, offset = at = position(value)
        if base and not scope.range_of(base) and base not in scope.ranges:
            raise InputError(f"{written(value)} is not an index")
        if at in (("", 1), (size, 0)) or (offset == 0 and scope.range_of(base) == size):
            return []
        return [Comparison(ONE, "<=", at.tree), Comparison(at.tree, "<=", Name(size))]

    def _needing(self, relations: list[Comparison]) -> tuple[Statement, ...]:
        """Each must hold for all values of the bound letters."""
        return tuple(Statement(r, (), tuple(i for i in self.bound if i in free(r))) for r in relations)
