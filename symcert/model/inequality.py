"""A relation that is claimed for all real values of its names that meet some assumptions."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

from symcert import untrusted
from symcert.errors import InputError, UndecidedError, counted, inside, quoted
from symcert.exact import limits
from symcert.exact.grammar import ASSUMED_OR_CLAIMED, NAME, plain
from symcert.exact.lists import is_list
from symcert.exact.printing import text
from symcert.exact.reading import Reader, comparisons, reading
from symcert.exact.refutations import Refutation
from symcert.exact.region import Region, describe
from symcert.exact.relations import Relation
from symcert.exact.roots import Root
from symcert.exact.satisfy import Point
from symcert.exact.syntax import Comparison, Name, subtrees
from symcert.exact.writing import written
from symcert.model.free_names import bracketed, refuse_misleading, refuse_product
from symcert.model.keys import require_keys
from symcert.model.parameters import own_assumptions
from symcert.model.standalone import Standalone
from symcert.model.steps import read_steps, written_steps

_SHARED = re.compile(rf"({NAME}(?:\s*,\s*{NAME})*)\s*([<>]=?|!=)([^,<>=]+)")
"""Names with one range, as in `a, b, c > 0`."""
_NAMES_ALONE = re.compile(rf"{NAME}(?:\s*,\s*{NAME})*")
NO_EXAMPLE = "no values that meet the assumptions were found, and there may be none"
_NO_NAMES = ("inf", "infinity", "oo", "nan", "and", "or", "for", "sqrt", "log", "ln", "exp", "abs")


class Inequality(Standalone):
    """`claim` is defined and true at all real values of its names at which the relations in `assume` are.

    Relations are text or sympy, and the sign of a sympy symbol is assumed too. A hint is a sum whose terms are not
    negative. `witness` and `example` are as in a file: the steps of a proof, and values that meet the assumptions.

    >>> from symcert import check
    >>> mean = Inequality("x + 1/x >= 2", assume="x > 0")
    >>> mean.stated(), check(mean.with_witness())
    (['for all real x with x > 0: x + 1/x >= 2'], proved)
    """

    kind = "inequality"

    def __init__(self, claim: Any, assume: Any = (), hints: Any = (), witness: Any = None, example: Any = None) -> None:
        claim, scope = _scoped(claim)
        with inside("inequality"):
            self.claim = _listed(claim, _comparisons)
            if not self.claim:
                raise InputError("expected a relation such as 'a^2 + b^2 >= 2*a*b'")
        with inside("assume"):
            assumed = (*_listed(assume, _assumed), *_listed(scope, _assumed))
        used = _names_in([*self.claim, *assumed])
        signs = [one for name in used for r in own_assumptions(name.symbol) for one in _comparisons(str(r))]
        self.assume = tuple(dict.fromkeys([*signs, *assumed]))
        self.names = tuple(sorted(name.name for name in used))

        reader = Reader(self.names, functions=True)
        with inside("assume"):
            assumptions = _relations(reader, self.assume)
        self.assumptions = tuple(dict.fromkeys([*assumptions, *reader.obligations]))
        """With those under which they are defined."""
        reader.obligations.clear()
        with inside("inequality"):
            self.relations = _relations(reader, self.claim)
        self.obligations = tuple(dict.fromkeys(reader.obligations))
        """The claim is defined where these hold."""

        with inside("hints"):
            self.hints = _listed(hints, lambda hint: [_hint(hint)])
            region = Region(self.names, self.assumptions)
            for hint in self.hints:
                region = region.knowing(reader.summands(hint))
        self.region = region
        self.example = self._found_example() if example is None else self._given_example(example)
        with inside("witness"):
            self.witness = None if witness is None else tuple(read_steps(witness).items())

    def _found_example(self) -> Point | None:
        with suppress(UndecidedError):
            if (point := self.region.point()) is None:
                raise InputError("no values meet the assumptions, so anything would follow from them", "assume")
            return point
        return None

    def _given_example(self, given: Any) -> Point:
        with inside("example"):
            values = require_keys(given, self.names, self.names)
            point = {name: Reader(functions=True).value(values[name]) for name in self.names}
            if not all(assumption.holds(point) for assumption in self.assumptions):
                raise InputError(f"{describe(point)} does not meet the assumptions")
        return point

    def with_witness(self) -> Inequality:
        """The same statement with the steps of a proof, so that checking it needs no search.

        Raises NotProvedError if it is false, and UndecidedError if no proof is found.
        """
        return self if self.witness is not None else untrusted.ask("witnessed", self)

    def by(self, refutations: Iterable[Refutation]) -> Inequality:
        """The same statement, as it would be read back from a file with these steps."""
        return from_tree(self.tree() | {"witness": written_steps(refutations)})

    def tree(self) -> dict[str, Any]:
        claim, assume = ([typed(comparison) for comparison in part] for part in (self.claim, self.assume))
        found: dict[str, Any] = {"inequality": claim[0] if len(claim) == 1 else claim}
        found |= {key: item for key, item in (("assume", assume), ("hints", list(self.hints))) if item}
        if assume and self.example and not any(isinstance(value, Root) for value in self.example.values()):
            found["example"] = {name: text(value) for name, value in self.example.items()}
        if self.witness is not None:
            found["witness"] = written_steps(step for _, step in self.witness)
        return found

    def stated(self) -> list[str]:
        scope = [f"for all real {', '.join(self.names)}"] if self.names else []
        scope += [f"with {' and '.join(map(typed, self.assume))}"] if self.assume else []
        claim = " and ".join(map(typed, self.claim))
        return [f"{' '.join(scope)}: {claim}" if scope else claim]

    def __repr__(self) -> str:
        what = "an identity" if all(relation.operator == "==" for relation in self.relations) else "an inequality"
        return f"{what} in {counted(len(self.names), 'name')}" if self.names else f"{what} between constants"


def from_tree(root: Mapping[str, Any]) -> Inequality:
    beside = ["assume", "hints", "example", "witness"]
    require_keys(root, ["symcert", "inequality", *beside])
    return Inequality(root["inequality"], **{key: root[key] for key in beside if key in root})


def typed(comparison: Comparison) -> str:
    """With spaces round `!=`, so that `4!=25` does not pass for a factorial."""
    return re.sub(" ?!= ?", " != ", comparison.written) or bracketed(written(comparison))


def _listed(given: Any, read: Callable[[Any], list[Any]]) -> tuple[Any, ...]:
    """What is read from one item, or from each of a list."""
    if not is_list(given):
        return tuple(read(given))
    found = []
    for k, item in enumerate(given):
        with inside(k):
            found += read(item)
    return tuple(found)


def _scoped(claim: Any) -> tuple[Any, list[str]]:
    """A claim without its ending `for all x > 0`, and the relations of that ending."""
    if not isinstance(claim, str):
        return claim, []
    statement, *scope = re.split(r",?\s\bfor (?:all|every)\s(?:real\s)?", claim, maxsplit=1)
    ranges: list[str] = []
    for clause in (clause for ending in scope for clause in re.split(r"\bwith\b", plain(ending))):
        parts = _conjuncts(clause)
        for before, part in pairwise(parts):
            _refuse_second_claim(before, part)
        ranges += [part for part in parts if not _NAMES_ALONE.fullmatch(part)]
    return statement, ranges


def _conjuncts(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"\band\b", text)]


def _refuse_second_claim(before: str, part: str) -> None:
    """In `for all x and y > 0` the list of names goes on. In `for all x and x^3 >= 0` it is the claim that may."""
    if _NAMES_ALONE.fullmatch(before) and not _NAMES_ALONE.fullmatch(part):
        sides = [side for link in _assumed(part) for side in (link.left, link.right)]
        if {side.name for side in sides if isinstance(side, Name)} <= set(re.findall(NAME, before)):
            raise InputError(f"{quoted(part)} {ASSUMED_OR_CLAIMED}")


def _comparisons(given: Any) -> list[Comparison]:
    with reading(given):
        found = comparisons(given)
        for comparison in found:
            refuse_misleading(typed(comparison))
    return found


def _assumed(given: Any) -> list[Comparison]:
    if type(given).__name__ == "BooleanTrue":  # as t > 0 is, for a positive t
        return []
    if isinstance(given, str) and any(map(_SHARED.fullmatch, parts := _conjuncts(plain(given)))):
        given = " and ".join(map(_one_by_one, parts))
    return _comparisons(given)


def _one_by_one(relation: str) -> str:
    if not (shared := _SHARED.fullmatch(relation)):
        return relation
    return " and ".join(f"{name.strip()} {shared[2]} {shared[3].strip()}" for name in shared[1].split(","))


def _hint(given: Any) -> str:
    if not isinstance(given, str):
        raise InputError("a hint is text: a sum whose terms are not negative")
    return given


def _relations(reader: Reader, given: Iterable[Comparison]) -> tuple[Relation, ...]:
    found = []
    for comparison in given:
        with reading(typed(comparison)):
            relation = reader.relation(comparison)
        found.append(Relation(relation.value, relation.operator, typed(comparison)))
    return tuple(found)


def _names_in(given: Iterable[Comparison]) -> list[Name]:
    """Each name once, with its sympy symbol if it has one."""
    trees = (tree for comparison in given for side in (comparison.left, comparison.right) for tree in subtrees(side))
    found: dict[str, Name] = {}
    for name in (tree for tree in trees if isinstance(tree, Name)):
        if name.symbol is not None or name.name not in found:
            found[name.name] = name
        if name.indices:
            raise InputError(f"{quoted(written(name))} has an index, which needs a theorem file; write x1 for x[1]")
    if len(found) > limits.NAMES:
        raise InputError(f"past the limit of {limits.NAMES} names")
    for word in found:
        if word in _NO_NAMES or not re.fullmatch(rf"{NAME}'*", word) or plain(word) != word:
            raise InputError(f"{quoted(word)} cannot be the name of a real number")
        refuse_product(word, found)
    return [found[word] for word in sorted(found)]
