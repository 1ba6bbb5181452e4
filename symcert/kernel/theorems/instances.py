"""An instance gives a size to each range and a value to each name. There a statement is plainly true or false."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import product

from flint import fmpq

from symcert.errors import InputError, UndecidedError
from symcert.exact.arithmetic import Arithmetic
from symcert.exact.grammar import parse
from symcert.exact.printing import brief
from symcert.exact.relations import Relation
from symcert.exact.syntax import Call, Comparison, Name
from symcert.exact.values import ZERO, Value
from symcert.exact.writing import written
from symcert.kernel.theorems.goals import definedness
from symcert.model.theorems.scope import FUNCTIONS, Scope
from symcert.model.theorems.terms import Statement, as_sum, position

type Entry = tuple[str, tuple[int | fmpq, ...]]
"""A name with its indices, or a function with its arguments."""


@dataclass(frozen=True)
class Instance:
    """`numbers` has the size of each range and the member that each fixed letter is."""

    numbers: Mapping[str, int]
    values: Mapping[Entry, fmpq]


@dataclass(frozen=True)
class Breach:
    """A relation that is false with its letters as in `at`. If it is `needed`, a statement is not defined there."""

    relation: Comparison
    at: Mapping[str, int]
    left: Value
    right: Value
    needed: bool = False

    def __str__(self) -> str:
        members = ", ".join(f"{letter} = {member}" for letter, member in self.at.items())
        where = f"at {members}, " if members else ""
        if self.needed:
            return f"{where}it is not defined: it needs {written(self.relation)}, whose left side is {brief(self.left)}"
        return f"{where}the left side is {brief(self.left)} and the right side is {brief(self.right)}"


class Evaluation(Arithmetic):
    """The values of terms in an instance, with each sum added up term by term."""

    def __init__(self, scope: Scope, instance: Instance) -> None:
        super().__init__(functions=True)
        self.scope, self.values, self.numbers = scope, instance.values, dict(instance.numbers)
        sizes = all(self.numbers.get(name, 0) >= 1 for name in scope.ranges)
        if not sizes or not all(self.numbers.get(letter) in self.members(letter) for letter in scope.fixed):
            raise InputError("the instance leaves a range empty, or a fixed letter outside its range")

    def members(self, letter: str) -> range:
        return range(1, self.numbers[str(self.scope.range_of(letter))] + 1)

    def entry(self, entry: Entry) -> Value:
        if entry not in self.values:
            raise InputError(f"the instance has no value for {entry[0]}")
        return self.values[entry]

    def named(self, name: Name) -> Value:
        if name.name in self.numbers:
            return fmpq(self.numbers[name.name])
        positions = map(position, name.indices)
        return self.entry((name.name, tuple(self.numbers[base] + k if base else k for base, k in positions)))

    def called(self, call: Call) -> Value:
        if found := as_sum(call):
            return sum((self.evaluate(found[1]) for _ in self.choices((found[0],))), ZERO)
        if call.function in FUNCTIONS:
            return super().called(call)
        return self.function_at(call.function, tuple(map(self.evaluate, call.arguments)))

    def function_at(self, function: str, arguments: tuple[Value, ...]) -> Value:
        rationals = tuple(argument for argument in arguments if isinstance(argument, fmpq))
        if len(rationals) < len(arguments):
            raise UndecidedError(f"an instance gives {function} at rational numbers only")
        return self.entry((function, rationals))

    def choices(self, letters: tuple[str, ...]) -> Generator[dict[str, int]]:
        """Let some letters run over their ranges, and then give them back the values that they had."""
        before = self.numbers
        try:
            for members in product(*map(self.members, letters)):
                self.numbers = before | (choice := dict(zip(letters, members)))
                yield choice
        finally:
            self.numbers = before

    def sides(self, relation: Comparison) -> tuple[Value, Value]:
        return self.evaluate(self.scope.unfolded(relation.left)), self.evaluate(self.scope.unfolded(relation.right))

    def holds(self, relation: Comparison) -> bool:
        left, right = self.sides(relation)
        return Relation(left - right, relation.operator).holds({})

    def meets(self, statement: Statement) -> bool:
        """Whether its relation holds wherever its conditions do. This stops at the first place where it does not."""
        with closing(self.choices(statement.variables)) as choices:
            applying = (choice for choice in choices if all(map(self.holds, statement.conditions)))
            return all(self.holds(statement.relation) for _ in applying)

    def breach(self, statement: Statement) -> Breach | None:
        """The first place at which a statement is not defined, or else is false."""
        for part in (*definedness(statement, self.scope), statement):
            failing = [
                Breach(part.relation, at, *self.sides(part.relation), needed=part is not statement)
                for at in self.choices(part.variables)
                if all(map(self.holds, part.conditions)) and not self.holds(part.relation)
            ]
            if failing:
                return failing[0]
        return None


def describe(instance: Instance, scope: Scope) -> str:
    """As in `points = 2, w = [1, 1], x[3] = 0`."""
    return ", ".join(f"{written(name)} = {text}" for name, text in assignments(instance, scope))


def assignments(instance: Instance, scope: Scope) -> Iterator[tuple[Name | Call, str]]:
    """Each name with its value. An array that is given on all its ranges is one nest of lists."""
    yield from ((Name(name), str(number)) for name, number in instance.numbers.items())
    for name, shape in scope.unknowns.items():
        left = {where: value for (own, where), value in instance.values.items() if own == name}
        sizes = [instance.numbers.get(str(over), 0) for over in shape.ranges]
        if all(sizes) and set(product(*(range(1, size + 1) for size in sizes))) <= set(left):
            yield Name(name), _nest(left, sizes, ())
        for where, value in sorted(left.items()):
            texts = tuple(map(str, where))
            yield Call(name, tuple(map(parse, texts))) if shape.is_function else Name(name, texts), str(value)


def _nest(left: dict[tuple[int | fmpq, ...], fmpq], sizes: list[int], start: tuple[int, ...]) -> str:
    """Takes the entries that it prints out of those `left`."""
    if len(start) == len(sizes):
        return str(left.pop(start))
    return f"[{', '.join(_nest(left, sizes, (*start, k + 1)) for k in range(sizes[len(start)]))}]"
