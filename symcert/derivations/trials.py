"""One try at an instance of a given size.

Some names, in which every equation is linear, are left to be solved for. The others get small numbers at random, and a
linear program then moves the former as little as it must from random numbers of their own.
"""

from collections.abc import Mapping
from random import Random
from typing import Any

from flint import fmpq, fmpq_mat

from symcert.exact.limits import Effort
from symcert.exact.relations import ANY_SIGN, SIGNS, Relation, Signs
from symcert.exact.syntax import Comparison, Tree
from symcert.exact.values import Value, degree, denominator, derivative, names, sign, substitute, symbol, terms
from symcert.kernel.theorems.instances import Entry, Evaluation, Instance
from symcert.model.theorems.scope import Scope
from symcert.model.theorems.terms import Statement, opposite
from symcert.signs import simplex

_POOLS = [
    [fmpq(number) for number in pool.split()]
    for pool in (
        "1 2 3",
        "1 0",
        "1",
        "1 -1 0 2 -2 3",
        "1/2 1/3 2/3 1/4 3/4",
        "1 -1",
        "1/10 1 10",
        "3/5 4/5 -3/5 0 1",
        "1 9/10 11/10",
        "1/1000 1 1000 -1000",
    )
]
"""The numbers of one name in one trial. Few and plain ones make ties and equalities likely, where bounds are tight."""
_MARGINS = [fmpq(1), fmpq(1), fmpq(1, 10), fmpq(1, 1000)]
"""By how much a strict inequality is met. A whole margin gives plain numbers; a narrow set needs a small one."""
_STEPS, _GRID = 4, 60
"""A target that is not linear is followed along its tangent so many times, from points with this denominator."""


class Trial(Evaluation):
    """An instance whose entries get values when they are first needed, with the `signs` that their names allow."""

    def __init__(
        self, scope: Scope, signs: Mapping[str, Signs], numbers: Mapping[str, int], random: Random, effort: Effort
    ) -> None:
        self.chosen: dict[Entry, fmpq] = {}
        super().__init__(scope, Instance(numbers, self.chosen))
        self.signs, self.random, self.effort = signs, random, effort
        self.solved: set[str] = set()
        self.symbols: dict[Entry, str] = {}
        pools = [*_POOLS, *([fmpq(1, size)] for size in numbers.values())]
        shared = random.choice([None, random.choice(pools)])
        self.pools = {name: shared or random.choice(pools) for name in scope.unknowns}

    def evaluate(self, tree: Tree) -> Value:
        self.effort.spend(3 if self.solved else 1)
        return super().evaluate(tree)

    def entry(self, entry: Entry) -> Value:
        if entry[0] in self.solved:
            return symbol(self.symbols.setdefault(entry, f"v{len(self.symbols):04}"))
        if entry not in self.chosen:
            self.chosen[entry] = self.sample(entry[0])
        return self.chosen[entry]

    def sample(self, name: str) -> fmpq:
        value, allowed = self.random.choice(self.pools[name]), self.signs.get(name, ANY_SIGN)
        return next(option for option in (value, -value, fmpq(1), fmpq(-1), fmpq(0)) if sign(option) in allowed)

    def solve(self, solved: set[str], statements: list[Statement], target: Statement | None) -> bool:
        """Give the `solved` names values at which the statements hold, and the target fails somewhere."""
        self.solved = solved
        rows = [row for statement in statements for row in self._rows(statement, statement.relation)]
        options = self._rows(target, opposite(target.relation)) if target else []
        aim, self.solved = self.random.choice(options) if options else None, set()
        point: Any = {name: self.sample(entry[0]) for entry, name in self.symbols.items()}
        rows, margin = list(dict.fromkeys(rows)), self.random.choice(_MARGINS)
        for step in range(_STEPS):
            start = {name: fmpq((x * _GRID).round(), _GRID) if step else x for name, x in point.items()}
            tangent = []
            if aim and (step or degree(aim.value) <= 1):
                tangent = [Relation(_tangent(aim.value, start), aim.operator)]
            if (point := _nearest([*rows, *tangent], start, margin, self.random, self.effort)) is None:
                return False
            if not aim or aim.holds(point):
                self.chosen |= {entry: point[name] for entry, name in self.symbols.items()}
                return True
        return False

    def _rows(self, statement: Statement, relation: Comparison) -> list[Relation]:
        """A relation, wherever the conditions of a statement hold."""
        rows = []
        for _ in self.choices(statement.variables):
            if all(map(self.holds, statement.conditions)):
                left, right = self.sides(relation)
                rows.append(Relation(left - right, relation.operator))
        return rows


def _tangent(value: Value, point: dict[str, fmpq]) -> Value:
    slopes = (
        substitute(derivative(value, name), point) * (symbol(name) - point[name]) for name in names(value) & set(point)
    )
    return sum(slopes, substitute(value, point))


def _nearest(
    rows: list[Relation], start: dict[str, fmpq], margin: fmpq, random: Random, effort: Effort
) -> dict[str, fmpq] | None:
    """The point nearest the start that meets the rows that are linear, the strict ones by a margin."""
    order = list(start)
    matrix, right, slacks = [], [], []
    for value, operator in ((row.value, row.operator) for row in rows):
        if degree(value) > 1 or denominator(value) != 1 or not names(value) <= set(start):
            continue
        operator = random.choice("<>") if operator == "!=" else operator
        side = sum(SIGNS[operator])
        row = [terms(value).get(((name, 1),), fmpq(0)) for name in order]
        level = terms(value).get((), 0) + sum(c * start[name] for c, name in zip(row, order))
        if any(row):
            matrix.append(row)
            right.append((0 if 0 in SIGNS[operator] else side * margin) - level)
            slacks.append(-side)
        elif sign(fmpq(level)) not in SIGNS[operator]:
            return None
    if not matrix:
        return start
    effort.spend(len(matrix) ** 2 * (len(matrix) + len(order)) // 30)
    # The unknowns are how far each name moves up, how far it moves down, and the slack of each row.
    spare = [[slack if r == k else 0 for k in range(len(slacks))] for r, slack in enumerate(slacks)]
    whole = fmpq_mat([[*row, *(-c for c in row), *more] for row, more in zip(matrix, spare)])
    costs = [random.randint(1, 3) for _ in order] * 2 + [0] * len(slacks)
    outcome = simplex.minimize(whole, right, costs)
    if outcome.status != "optimal":
        return None
    moves = outcome.point
    return {name: start[name] + moves.get(k, 0) - moves.get(k + len(order), 0) for k, name in enumerate(order)}
