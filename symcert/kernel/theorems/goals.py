"""A statement to derive, with the facts that it may cite."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from symcert.exact.reading import Reader
from symcert.exact.syntax import Call, Comparison, Name, Number, Reciprocal, Sum, Tree, children
from symcert.model.theorems.scope import Scope
from symcert.model.theorems.terms import ONE, ZERO, Statement, as_sum, free, fresh, put


@dataclass(frozen=True, eq=False)
class Goal:
    """`fixed` are the letters that stand for particular members of their ranges; the facts may mention them.

    A fact's key is `(NAME)` for a line of the theorem, `given N` for a condition, `defined N` for what a line needs
    to be defined, and `first RANGE`, `last RANGE` or `next RANGE` for what is true of every range.
    """

    scope: Scope
    facts: Mapping[str, Statement]
    fixed: tuple[str, ...]
    statement: Statement

    def about(self, statement: Statement) -> Goal:
        return replace(self, statement=statement)

    def knowing(self, kind: str, *statements: Statement) -> Goal:
        start = 1 + sum(key.startswith(kind) for key in self.facts)
        return replace(self, facts={**self.facts, **{f"{kind} {k}": s for k, s in enumerate(statements, start)}})

    def opened(self) -> Goal:
        """The same goal, with its letters taken as particular ones and its conditions as facts."""
        statement = self.statement
        bare = replace(self, fixed=(*self.fixed, *statement.variables), statement=Statement(statement.relation))
        return bare.knowing("given", *map(Statement, statement.conditions))


def facts_of_ranges(scope: Scope) -> dict[str, Statement]:
    """A range runs from 1 to its size, in whole numbers."""
    found = {}
    for name, letters in scope.ranges.items():
        i = scope.running(letters)[0]
        one, other = Name(i), Name(f"{i}'")
        following = Comparison(Sum((one, ONE)), "<=", other)
        found[f"first {name}"] = Statement(Comparison(one, ">=", ONE), (), (i,))
        found[f"last {name}"] = Statement(Comparison(one, "<=", Name(name)), (), (i,))
        found[f"next {name}"] = Statement(following, (Comparison(one, "<", other),), (i, other.name))
    return found


def definedness(statement: Statement, scope: Scope) -> list[Statement]:
    """What must hold for a statement to have a meaning, innermost first. A condition may rely on those before it."""
    found = []
    for k, comparison in enumerate([*statement.conditions, statement.relation]):
        conditions = statement.conditions[:k]
        outer = frozenset[str]().union(*map(free, conditions))
        for side in comparison.left, comparison.right:
            for need in _needs(scope.unfolded(side), outer):
                names = outer | free(need)
                reals = (variable for variable in statement.reals if variable in names)
                found.append(Statement(need, conditions, (*scope.running(names), *reals)))
    return list(dict.fromkeys(found))


def _needs(tree: Tree, outer: frozenset[str]) -> Iterator[Comparison]:
    """A sum needs what its term does, at every value of its letter. That is kept apart from the `outer` letters."""
    if found := as_sum(tree):
        letter, body = found
        yield from _needs(put(body, {letter: Name(fresh(letter, outer | free(tree)))}), outer)
        return
    for child in children(tree):
        yield from _needs(child, outer)
    match tree:
        case Reciprocal(divisor) if not _is_positive_number(divisor):
            yield Comparison(divisor, "!=", ZERO)
        case Call("log", (argument,)) if not _is_positive_number(argument):
            yield Comparison(argument, ">", ZERO)
        case Call("sqrt", (argument,)) if not _is_positive_number(argument):
            yield Comparison(argument, ">=", ZERO)


def _is_positive_number(tree: Tree) -> bool:
    return isinstance(tree, Number) and Reader().number(tree) != 0
