"""Is there a point at which some premises all hold? Every question about parameters comes down to this one.

For rational functions of one name, the cells between the real roots decide it. For the rest an untrusted search
proposes a point, at which the premises are then evaluated, or a refutation, which is then checked; or it is undecided.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from flint import fmpq

from symcert import untrusted
from symcert.errors import UndecidedError
from symcert.exact import roots
from symcert.exact.refutations import Cells, Clash, Refutation, known_signs, require, unmet
from symcert.exact.relations import Outside, Premise, Relation, domain, restricted, values_in
from symcert.exact.values import RationalFunction, Value, functions, names

type Point = dict[str, Any]
"""For each name a constant `Value`, or a `Root`."""


class Hints(NamedTuple):
    """What may help a search. Nothing is assumed of it."""

    sums: tuple[tuple[Value, ...], ...] = ()
    """Each by its terms, of which none should be negative."""
    anchor: tuple[tuple[str, Value], ...] = ()
    """Values of some names at which the inequality in question should be tight."""
    haste: int = 1
    """The limit on the search's work is divided by this."""


NO_HINTS = Hints()


def satisfy(premises: Sequence[Premise], hints: Hints = NO_HINTS) -> Point | Refutation:
    """A point where all the premises hold, or a proof that there is none. Raises UndecidedError if it cannot tell."""
    if found := clash(premises):
        return found
    point: Point = {}
    doubt = None
    for _, group in in_groups(premises, _names_in):
        if isinstance(answer := _connected(group, hints), Refutation):
            return answer
        if isinstance(answer, str):
            doubt = answer
        else:
            point |= answer
    if doubt:
        raise UndecidedError(doubt)
    return point


def clash(premises: Sequence[Premise]) -> Clash | None:
    """A contradiction at sight: a number has the wrong sign, or one value is left with none."""
    about: dict[Value, list[Relation]] = {}
    for relation in premises:
        if isinstance(relation, Relation):
            (own := about.setdefault(relation.value, [])).append(relation)
            if (len(own) > 1 or isinstance(relation.value, fmpq)) and not known_signs(relation.value, own):
                return Clash(tuple(own))
    return None


def in_groups[T](
    items: Iterable[T], names_of: Callable[[T], frozenset[str]]
) -> list[tuple[frozenset[str], tuple[T, ...]]]:
    """Some items in the smallest groups that share no name. Each group comes with its names."""
    groups: list[tuple[frozenset[str], tuple[T, ...]]] = []
    for item in items:
        own = names_of(item)
        linked, apart, members = own, [], list[T]()
        for used, group in groups:
            if used.isdisjoint(own):
                apart.append((used, group))
            else:
                linked |= used
                members += group
        groups = [*apart, (linked, (*members, item))]
    return groups


def _names_in(premise: Premise) -> frozenset[str]:
    return names(premise.value) if isinstance(premise, Relation) else names(*values_in(premise.case))


@lru_cache(maxsize=4096)
def _connected(premises: tuple[Premise, ...], hints: Hints) -> Point | Refutation | str:
    """The answer, or why there is none. That is remembered too, since it takes longest."""
    try:
        if len(names(*(values := values_in(premises)))) <= 1 and not functions(*values):
            point = completed(premises, {})
            return Cells(premises) if point is None else point
        return accepted(untrusted.ask("settle", premises, hints), premises)
    except UndecidedError as error:
        return str(error)


forget = _connected.cache_clear


def accepted(witness: Point | Refutation, premises: Sequence[Premise]) -> Point | Refutation:
    """A witness once it has been checked. Raises WitnessError if it is wrong."""
    if isinstance(witness, Refutation):
        require(not unmet(witness.premises, premises), "it rests on something that is not assumed")
        return witness
    given = {name: value for name, value in witness.items() if isinstance(value, fmpq | RationalFunction)}
    require(not names(*given.values()), "its point is not constant")
    require(all(one.holds({}) for value in given.values() for one in domain(value)), "its point is not defined")
    point = completed(premises, given)
    require(point is not None, "its point does not meet the relations")
    return point or {}


def completed(premises: Sequence[Premise], given: Mapping[str, Value]) -> Point | None:
    """A point that meets the premises, if there is one with the constants `given`, which may leave out one name."""
    used = names(*values_in(premises))
    given = {name: number for name, number in given.items() if name in used}
    if not (free := used - given.keys()):
        return {**given} if all(premise.holds(given) for premise in premises) else None
    require(len(free) == 1, "its point leaves out several names")
    line = list(premises)
    if given:
        line = [*restricted((p for p in premises if isinstance(p, Relation)), given)]
        line += [Outside(restricted(p.case, given)) for p in premises if isinstance(p, Outside)]
    sample = next(roots.solutions(line), None)
    return None if sample is None else {**given, min(free): sample}
