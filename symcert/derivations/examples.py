"""The search for a small instance that meets the hypotheses, and at which a statement is false.

It makes trials at one size after another. What it finds is then made smaller and plainer, so as to be checked by hand.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import product
from random import Random

from flint import fmpq

from symcert.derivations.evident import Evident
from symcert.derivations.spelling import new_letters
from symcert.derivations.trials import Trial
from symcert.errors import InputError, UndecidedError
from symcert.exact.limits import Effort
from symcert.exact.relations import Signs
from symcert.exact.syntax import Call, Reciprocal, children, subtrees
from symcert.kernel.theorems.goals import Goal, definedness
from symcert.kernel.theorems.instances import Instance
from symcert.kernel.theorems.rules import ABSURD
from symcert.kernel.theorems.sums import ENTRY, Atom, form_of
from symcert.model.theorems.scope import Scope
from symcert.model.theorems.terms import Position, Statement, as_sum, free, minus, names_in
from symcert.model.theorems.theorem import Theorem

_LARGER = (4, 5, 6, 8, 12, 20, 50, 200)
"""Sizes that are tried beyond 1, 2 and 3, for one range at a time."""
_PLAIN = [fmpq(1), fmpq(0), fmpq(2), fmpq(-1)]
"""What is tried in place of an awkward number, in this order."""
_TIDYING = 6_000
"""The work spent on making an instance easy to check by hand."""
_COMPLETING = 1_000_000
"""The work of evaluating a step at all its indices."""


def _awkwardness(value: fmpq) -> int:
    """Small whole numbers have none. Zero is not preferred to them, since it makes an instance say less."""
    return max(0, abs(value.p).bit_length() - 2) + 2 * (value.q.bit_length() - 1)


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
                letters = new_letters(self.scope, shape.ranges, ())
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
        trial = self._resumed(found, Effort(_COMPLETING, "operations"))
        with suppress(InputError, UndecidedError):
            if any(map(trial.meets, self.exercised)):
                return self.find(work) or found
        return found

    def _resumed(self, found: Instance, effort: Effort) -> Trial:
        """A trial that starts with the values of an instance."""
        trial = Trial(self.scope, self.signs, found.numbers, self.random, effort)
        trial.chosen |= found.values
        return trial

    def _completed(self, found: Instance) -> Instance:
        """With a value for every entry that the kernel will ask for. A trial stops at the first place that fails."""
        trial = self._resumed(found, Effort(_COMPLETING, "operations"))
        if self.step is not None:
            trial.breach(self.step)
        return Instance(found.numbers, trial.chosen)

    def _sizes(self) -> Iterator[dict[str, int]]:
        """An instance of the hypotheses says more if its ranges have two members than if they have one."""
        ranges, first = list(self.scope.ranges), 2 if self.statement.relation == ABSURD else 1
        small = product((1, 2, 3), repeat=min(len(ranges), 3))
        for sizes in sorted(small, key=lambda sizes: (sum(abs(size - first) for size in sizes), -sum(sizes)))[:9]:
            yield {name: sizes[min(k, 2)] for k, name in enumerate(ranges)}  # any further range has the third's size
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
                    trial = self._resumed(found, effort)
                    trial.chosen[entry] = plain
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
                if self._succeeds(trial := Trial(self.scope, self.signs, sizes | fixed, self.random, effort)):
                    return Instance(sizes | fixed, trial.chosen)
        return None

    def _succeeds(self, trial: Trial) -> bool:
        target = self.statement
        indexed = tuple(condition for condition in target.conditions if self.scope.running(free(condition)))
        given = [Statement(condition) for condition in target.conditions if condition not in indexed]
        wanted = replace(target, conditions=indexed)
        if solved := self._linear_names([*self.hypotheses, *given], wanted):
            linear = [s for s in (*self.hypotheses, *given) if self._is_linear(s, solved)]
            _, hidden = _occurrences(wanted, self.scope)
            is_aimed = wanted.relation != ABSURD and hidden.isdisjoint(solved)
            if not trial.solve(solved, linear, wanted if is_aimed else None):
                return False
        return self._is_wanted(trial)

    def _is_wanted(self, trial: Trial) -> bool:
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
