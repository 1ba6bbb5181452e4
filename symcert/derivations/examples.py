"""The search for a small instance that meets the hypotheses, and at which a statement is false.

A trial chooses some names in which every equation is linear. The others get small numbers at random, and a linear
program then moves the chosen ones as little as it must from random numbers of their own.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import product
from random import Random
from typing import Any

from flint import fmpq, fmpq_mat

from symcert.derivations.evident import Evident
from symcert.derivations.spelling import new_letter
from symcert.errors import InputError, UndecidedError
from symcert.exact.limits import Effort
from symcert.exact.relations import ANY_SIGN, SIGNS, Relation, Signs
from symcert.exact.syntax import Call, Comparison, Reciprocal, Tree, children, subtrees
from symcert.exact.values import Value, degree, denominator, derivative, names, sign, substitute, symbol, terms
from symcert.kernel.theorems.goals import Goal, definedness
from symcert.kernel.theorems.instances import Entry, Evaluation, Instance
from symcert.kernel.theorems.rules import ABSURD
from symcert.kernel.theorems.sums import ENTRY, Atom, form_of
from symcert.model.theorems.scope import Scope
from symcert.model.theorems.terms import Position, Statement, as_sum, free, minus, names_in, opposite
from symcert.model.theorems.theorem import Theorem
from symcert.signs import simplex

_POOLS = [
    [fmpq(*pair) for pair in pool]
    for pool in (
        [(1, 1), (2, 1), (3, 1)],
        [(1, 1), (0, 1)],
        [(1, 1)],
        [(1, 1), (-1, 1), (0, 1), (2, 1), (-2, 1), (3, 1)],
        [(1, 2), (1, 3), (2, 3), (1, 4), (3, 4)],
        [(1, 1), (-1, 1)],
        [(1, 10), (1, 1), (10, 1)],
        [(3, 5), (4, 5), (-3, 5), (0, 1), (1, 1)],
        [(1, 1), (9, 10), (11, 10)],
        [(1, 1000), (1, 1), (1000, 1), (-1000, 1)],
    )
]
"""The numbers of one name in one trial. Few and plain ones make ties and equalities likely, where bounds are tight."""
_LARGER = (4, 5, 6, 8, 12, 20, 50, 200)
"""Sizes that are tried beyond 1, 2 and 3, for one range at a time."""
_MARGINS = [fmpq(1), fmpq(1), fmpq(1, 10), fmpq(1, 1000)]
_STEPS, _GRID = 4, 60
"""A target that is not linear is followed along its tangent so many times, from points with this denominator."""
_PLAIN = [fmpq(1), fmpq(0), fmpq(2), fmpq(-1)]
_TIDYING = 6_000
"""The work spent on making an instance easy to check by hand."""
_COMPLETING = 1_000_000
"""The work of evaluating a step at all its indices."""


def _awkwardness(value: fmpq) -> int:
    """Small whole numbers have none. Zero is not preferred to them, since it makes an instance say less."""
    return max(0, abs(value.p).bit_length() - 2) + 2 * (value.q.bit_length() - 1)


class _Trial(Evaluation):
    """An instance whose entries get their values when they are first needed."""

    def __init__(self, search: Examples, numbers: dict[str, int], random: Random, effort: Effort) -> None:
        self.chosen: dict[Entry, fmpq] = {}
        super().__init__(search.scope, Instance(numbers, self.chosen))
        self.search, self.random, self.effort = search, random, effort
        self.solved: set[str] = set()
        self.symbols: dict[Entry, str] = {}
        pools = [*_POOLS, *([fmpq(1, size)] for size in numbers.values())]
        shared = random.choice([None, random.choice(pools)])
        self.pools = {name: shared or random.choice(pools) for name in search.scope.unknowns}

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
        value, allowed = self.random.choice(self.pools[name]), self.search.signs.get(name, ANY_SIGN)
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
            tangent = [(_tangent(aim[0], start), aim[1])] if aim and (step or degree(aim[0]) <= 1) else []
            if (point := _nearest([*rows, *tangent], start, margin, self.random, self.effort)) is None:
                return False
            if not aim or Relation(*aim).holds(point):
                self.chosen |= {entry: point[name] for entry, name in self.symbols.items()}
                return True
        return False

    def _rows(self, statement: Statement, relation: Comparison) -> list[tuple[Value, str]]:
        rows = []
        for _ in self.choices(statement.variables):
            if all(map(self.holds, statement.conditions)):
                left, right = self.sides(relation)
                rows.append((left - right, relation.operator))
        return rows


def _tangent(value: Value, point: dict[str, fmpq]) -> Value:
    slopes = (
        substitute(derivative(value, name), point) * (symbol(name) - point[name]) for name in names(value) & set(point)
    )
    return sum(slopes, substitute(value, point))


def _nearest(
    rows: list[tuple[Value, str]], start: dict[str, fmpq], margin: fmpq, random: Random, effort: Effort
) -> dict[str, fmpq] | None:
    """The point nearest the start that meets the rows that are linear, the strict ones by a margin."""
    order = list(start)
    matrix, right, slacks = [], [], []
    for value, operator in rows:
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
    spare = [[slack if r == k else 0 for k in range(len(slacks))] for r, slack in enumerate(slacks)]
    whole = fmpq_mat([[*row, *(-c for c in row), *more] for row, more in zip(matrix, spare)])
    costs = [random.randint(1, 3) for _ in order] * 2 + [0] * len(slacks)
    outcome = simplex.minimize(whole, right, costs)
    if outcome.status != "optimal":
        return None
    moves = outcome.point
    return {name: start[name] + moves.get(k, 0) - moves.get(k + len(order), 0) for k, name in enumerate(order)}


class Examples:
    """For the statement of one goal. An absurd one is false wherever its conditions hold.

    If the goal is only what some `step` needs, the kernel will evaluate that step.
    """

    def __init__(self, theorem: Theorem, goal: Goal, step: Statement | None = None) -> None:
        self.step = step
        self.scope, self.statement = theorem.scope, goal.statement
        stated = [line.statement for line in theorem.hypotheses]
        self.hypotheses = list(dict.fromkeys(s for each in stated for s in (*definedness(each, self.scope), each)))
        self.signs = self._signs(goal)
        self.random = Random(0)
        self.exercised: list[Statement] = []
        """Absurd statements that must be false too, so that their conditions hold somewhere."""

    def _signs(self, goal: Goal) -> dict[str, Signs]:
        """The signs that the facts evidently give to every entry of each name."""
        evident, found = Evident(goal, lambda need: False), {}
        for name, shape in self.scope.unknowns.items():
            if not shape.is_function and all(shape.ranges):
                letters: list[str] = []
                for over in shape.ranges:
                    letters.append(new_letter(self.scope, str(over), letters))
                if signed := evident.atom(Atom(ENTRY, name, tuple(map(Position, letters)))):
                    found[name] = signed.signs
        return found

    def find(self, work: int) -> Instance | None:
        """The work is shared among the sizes, and small ones come first and get most."""
        if any(statement.reals for statement in self.hypotheses):
            return None  # no instance can be checked against all real numbers
        sizes = list(self._sizes())
        for k, numbers in enumerate(sizes):
            if found := self._among_trials(numbers, work // (k + 3)):
                return self._completed(self._plainer(self._smaller(found, work // 20)))
        return None

    def telling(self, found: Instance, work: int) -> Instance:
        """An instance at which the conditions of each hypothesis hold somewhere too, or else the one that was found."""
        self.exercised = [replace(s, relation=ABSURD) for s in self.hypotheses if s.conditions]
        trial = _Trial(self, dict(found.numbers), self.random, Effort(_COMPLETING, "operations"))
        trial.chosen |= found.values
        with suppress(InputError, UndecidedError):
            if any(map(trial.meets, self.exercised)):
                return self.find(work) or found
        return found

    def _completed(self, found: Instance) -> Instance:
        """With a value for every entry that the kernel will ask for. A trial stops at the first place that fails."""
        trial = _Trial(self, dict(found.numbers), self.random, Effort(_COMPLETING, "operations"))
        trial.chosen |= found.values
        if self.step is not None:
            trial.breach(self.step)
        return Instance(found.numbers, trial.chosen)

    def _sizes(self) -> Iterator[dict[str, int]]:
        """An instance of the hypotheses says more if its ranges have two members than if they have one."""
        ranges, first = list(self.scope.ranges), 2 if self.statement.relation == ABSURD else 1
        small = product((1, 2, 3), repeat=min(len(ranges), 3))
        for sizes in sorted(small, key=lambda sizes: (sum(abs(size - first) for size in sizes), -sum(sizes)))[:9]:
            yield dict(zip(ranges, [*sizes, *sizes[-1:] * len(ranges)]))
        for size, name in product(_LARGER, ranges[:3]):
            yield dict.fromkeys(ranges, 1) | {name: size}

    def _smaller(self, found: Instance, work: int) -> Instance:
        for name in self.scope.ranges:
            while found.numbers[name] > 7:
                sizes = {over: found.numbers[over] - (over == name) for over in self.scope.ranges}
                if not (smaller := self._among_trials(sizes, work)):
                    break
                found = smaller
        return found

    def _plainer(self, found: Instance) -> Instance:
        """The plainest of a few more instances of the same size, with small whole numbers where they do as well."""
        sizes = {name: found.numbers[name] for name in self.scope.ranges}
        others = filter(None, (self._among_trials(sizes, _TIDYING // 16) for _ in range(8)))
        found = min([found, *others], key=lambda instance: sum(map(_awkwardness, instance.values.values())))
        effort = Effort(_TIDYING, "operations")
        with suppress(UndecidedError):
            for entry, value in found.values.items():
                for plain in (option for option in _PLAIN if _awkwardness(option) < _awkwardness(value)):
                    trial = _Trial(self, dict(found.numbers), self.random, effort)
                    trial.chosen |= {**found.values, entry: plain}
                    with suppress(InputError):
                        if self._is_wanted(trial):
                            found = Instance(found.numbers, trial.chosen)
                            break
        return found

    def _among_trials(self, sizes: dict[str, int], work: int) -> Instance | None:
        effort = Effort(work, "operations")
        while effort.spent <= work:
            fixed = {i: self.random.randint(1, sizes[str(self.scope.range_of(i))]) for i in self.scope.fixed}
            with suppress(InputError, UndecidedError):  # a value is not defined or too large, or the work is spent
                effort.spend(20)
                if self._succeeds(trial := _Trial(self, sizes | fixed, self.random, effort)):
                    return Instance(sizes | fixed, trial.chosen)
        return None

    def _succeeds(self, trial: _Trial) -> bool:
        target = self.statement
        given = [Statement(c) for c in target.conditions if not self.scope.running(free(c))]
        wanted = Statement(
            target.relation, tuple(c for c in target.conditions if Statement(c) not in given), target.variables
        )
        if solved := self._linear_names([*self.hypotheses, *given], wanted):
            linear = [s for s in (*self.hypotheses, *given) if self._is_linear(s, solved)]
            is_aimed = wanted.relation != ABSURD and not _occurrences(wanted, self.scope)[1] & solved
            if not trial.solve(solved, linear, wanted if is_aimed else None):
                return False
        return self._is_wanted(trial)

    def _is_wanted(self, trial: _Trial) -> bool:
        return all(map(trial.meets, self.hypotheses)) and not any(map(trial.meets, (self.statement, *self.exercised)))

    def _linear_names(self, statements: list[Statement], target: Statement) -> set[str]:
        """Names, chosen at random, in which the equations and some of the other statements are linear."""
        if not statements and self.random.random() < 0.7:
            return set()
        share = self.random.choice([0, 0.5, 1])
        kept = [s for s in statements if s.relation.operator == "==" or self.random.random() < share]
        kept += [target] if self.random.random() < 0.5 else []
        order, solved = list(self.scope.unknowns), set[str]()
        self.random.shuffle(order)
        for name in order:
            if all(self._is_linear(statement, solved | {name}) for statement in kept):
                solved.add(name)
        return solved

    def _is_linear(self, statement: Statement, solved: set[str]) -> bool:
        products, hidden = _occurrences(statement, self.scope)
        return not hidden & solved and all(sum(name in solved for name in names) <= 1 for names in products)


@lru_cache(maxsize=1024)
def _occurrences(statement: Statement, scope: Scope) -> tuple[frozenset[tuple[str, ...]], frozenset[str]]:
    """The names that are multiplied in each monomial of a relation, and those in a function or a condition."""
    relation = statement.relation
    form = form_of(minus(relation.left, relation.right), scope)
    products = frozenset(tuple(part.name for atom in m for part in atom.factors or [atom]) for m in form)
    parts = [part for side in statement.sides[:2] for part in subtrees(scope.unfolded(side))]
    inner = [part for part in parts if isinstance(part, Reciprocal) or (isinstance(part, Call) and not as_sum(part))]
    hidden = [*(child for part in inner for child in children(part)), *map(scope.unfolded, statement.sides[2:])]
    return products, frozenset(name for tree in hidden for name in names_in(tree))
