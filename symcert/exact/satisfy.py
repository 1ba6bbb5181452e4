"""Is there a point at which some relations all hold? Every question about parameters comes down to this one.

"Yes" comes with the point, at which the relations were evaluated. "No" rests on the cells of one parameter, or on
splitting by the signs of factors until each branch has a combination that expands to zero. Otherwise it is undecided.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Any

from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact import limits, roots
from symcert.exact.combination import contradictory, linear_point
from symcert.exact.relations import Relation
from symcert.exact.values import ZERO, RationalFunction, Value, degree, denominator, names, substitute

Point = dict[str, fmpq | roots.Root]
Relations = tuple[Relation, ...]


def satisfy(relations: Sequence[Relation]) -> Point | None:
    """A point where all the relations hold, or None if there is none. Raises UndecidedError if it cannot tell."""
    if _clash(relations):
        return None
    point: Point = {}
    doubt = None
    for group in _independent(relations):
        try:
            found = _connected(group)
        except UndecidedError as error:
            doubt = error
            continue
        if found is None:
            return None
        point |= found
    if doubt:
        raise doubt
    return point


def _clash(relations: Sequence[Relation]) -> bool:
    """Whether they contradict each other at sight: a constant has the wrong sign, or one value is left with none."""
    allowed: dict[Value, frozenset[int]] = {}
    for relation in relations:
        if isinstance(value := relation.value, RationalFunction):
            allowed[value] = allowed.get(value, relation.signs) & relation.signs
        elif not relation.holds({}):
            return True
    return not all(allowed.values())


def _independent(relations: Sequence[Relation]) -> list[Relations]:
    """The relations in groups that share no parameter."""
    groups: list[tuple[frozenset[str], Relations]] = []
    for relation in relations:
        own = names(relation.value)
        linked = [group for group in groups if group[0] & own]
        merged = own.union(*(used for used, _ in linked)), (*(r for _, group in linked for r in group), relation)
        groups = [group for group in groups if not group[0] & own] + [merged]
    return [group for _, group in groups]


@lru_cache(maxsize=4096)
def _connected(relations: Relations) -> Point | None:
    used = sorted(names(*(relation.value for relation in relations)))
    if len(used) <= 1:
        return next((dict.fromkeys(used, sample) for sample in roots.solutions(relations)), None)
    return _Search(used).branch(relations)


def _plain(relation: Relation) -> bool:
    """Whether it bounds one irreducible polynomial on one side, or sets it to zero."""
    value = relation.value
    return isinstance(value, RationalFunction) and relation.operator != "!=" and [*value.factors[1].values()] == [1]


def _linear(plain: Relations) -> Relations:
    return tuple(relation for relation in plain if degree(relation.value) == 1)


class _Search:
    """One question in several parameters, with its limits on work."""

    def __init__(self, used: list[str]) -> None:
        self.used, self.splits = used, limits.Effort(limits.SPLITS, "case distinctions")
        self.combining, self.probes = limits.SEARCHES * limits.COMBINING, 200

    def branch(self, relations: Relations) -> Point | None:
        self.splits.spend(1)
        plain = tuple(filter(_plain, relations))
        if _clash(relations) or (start := linear_point(_linear(plain))) is None:
            return None
        start = dict.fromkeys(self.used, ZERO) | start
        if not (broken := [relation for relation in relations if not relation.holds(start)]):
            return dict(start)
        if self.splits.spent == 1 and (point := self._probe(relations, start, 2)):
            return point
        if not (compound := [relation for relation in broken if not _plain(relation)]):
            if self._refuted(plain):
                return None
            compound = [relation for relation in relations if names(relation.value) and not _plain(relation)][:1]
        if compound:
            options = ((relation, self._split(relation, plain)) for relation in compound)
            relation, branches = min(options, key=lambda option: len(option[1]))
            return self._any([(*(other for other in relations if other != relation), *own) for own in branches])
        if point := self._probe(relations, start, 40):
            return point
        if any(self._refuted(plain, higher) for higher in (1, 2, 3)):
            return None
        raise UndecidedError("it is not linear, and no factors, squares or products of the assumptions settle it")

    def _any(self, branches: list[Relations]) -> Point | None:
        doubt = None
        for branch in branches:
            try:
                if (point := self.branch(branch)) is not None:
                    return point
            except UndecidedError as error:
                doubt = error
        if doubt:
            raise doubt
        return None

    def _split(self, relation: Relation, plain: Relations) -> list[Relations]:
        """Branches that together say the same as a relation, one for each sign that its first factor can have."""
        value: Any = relation.value
        factor, power = min(value.factors[1].items(), key=lambda item: degree(item[0]))
        rest, branches = value / factor**power, list[Relations]()
        for s, operator in (1, ">"), (-1, "<"), (0, "=="):
            if s == 0 and (power < 0 or 0 not in relation.signs):
                continue
            if not self._refuted((*plain, Relation(factor, operator))):
                left = Relation(s ** abs(power) * rest, relation.operator) if s else Relation(denominator(rest), "!=")
                branches.append((Relation(factor, operator), left))
        return branches

    def _refuted(self, plain: Relations, higher: int = 0) -> bool:
        """True only if no point meets these plain relations."""
        if linear_point(linear := _linear(plain)) is None:
            return True
        if len(linear) == len(plain):
            return False
        if satisfy([relation for relation in plain if len(names(relation.value)) == 1]) is None:
            return True
        found, work = contradictory(plain, higher) if self.combining > 0 else (False, 0)
        self.combining -= work
        return found

    def _probe(self, relations: Relations, start: dict[str, fmpq], attempts: int) -> Point | None:
        """Look for a point along lines parallel to the axes. Finding none shows nothing."""
        random = Random(0)
        relations += tuple(Relation(denominator(r.value), "!=") for r in relations)  # substituting may cancel a pole
        for attempt in range(min(attempts, self.probes)):
            self.probes -= 1
            spread = fmpq(2) ** random.randint(-4, 4) if attempt else ZERO
            near = {name: value + spread * random.randint(-3, 3) for name, value in start.items()}
            for free in list(start)[:8]:
                fixed = {name: value for name, value in near.items() if name != free}
                with suppress(ZeroDivisionError):
                    line = [Relation(substitute(relation.value, fixed), relation.operator) for relation in relations]
                    for sample in roots.solutions(line):
                        return {**fixed, free: sample}
        return None
