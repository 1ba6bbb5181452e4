"""The four rules of proof. Each turns a goal into the goals that are enough for it, or raises InputError."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from symcert.errors import InputError
from symcert.exact.syntax import Call, Comparison, Name, Tree, subtrees
from symcert.kernel.theorems.goals import Goal
from symcert.kernel.theorems.sums import form_of
from symcert.kernel.theorems.witnesses import Reading, Signed
from symcert.model.theorems.terms import ONE, ZERO, Position, Statement, opposite, slack

ABSURD = Comparison(ZERO, "!=", ZERO)


@dataclass(frozen=True)
class Derivation:
    """A rule with its arguments, and a derivation of each goal that it leaves. Anyone may make one."""

    rule: str
    arguments: tuple[Tree, ...] = ()
    parts: tuple[Derivation, ...] = ()


def verify(goal: Goal, derivation: Derivation) -> None:
    """Return only if the derivation proves the goal."""
    left = RULES[derivation.rule](goal, *derivation.arguments)
    if len(left) != len(derivation.parts):
        raise InputError(f"the rule {derivation.rule} leaves {len(left)} goals, not {len(derivation.parts)}")
    for part, its_derivation in zip(left, derivation.parts):
        verify(part, its_derivation)


def cited_in(derivation: Derivation) -> list[str]:
    """The name of every call in a derivation, which includes the key of each fact and law that it cites."""
    parts = (part for argument in derivation.arguments for part in subtrees(argument))
    own = [part.function for part in parts if isinstance(part, Call)][::-1]
    return list(dict.fromkeys([*own, *(name for part in derivation.parts for name in cited_in(part))]))


def identity(goal: Goal, witness: Tree) -> list[Goal]:
    """The slack of the relation is identically a witness of the right sign. What that witness needs is left."""
    goal = goal.opened()
    signed = Reading(goal).read(witness)
    value, allowed = slack(goal.statement.relation)
    if not signed.signs <= allowed:
        raise InputError("the witness does not have the sign that the step needs")
    if form_of(value, goal.scope) != form_of(signed.value, goal.scope):
        raise InputError("the witness does not expand to the difference of the two sides")
    return [goal.about(need) for need in needs_of(signed)]


def needs_of(signed: Signed) -> list[Statement]:
    return list(dict.fromkeys(need for part in signed.walk() for need in part.needs))


def contradiction(goal: Goal) -> list[Goal]:
    """The opposite of the relation gives 0 ≠ 0."""
    goal = goal.opened()
    return [goal.about(Statement(ABSURD, (opposite(goal.statement.relation),)))]


def cases(goal: Goal, one: Tree, other: Tree) -> list[Goal]:
    """The relation holds if one <= other, and also if one > other."""
    goal = goal.opened()
    split = Comparison(Reading(goal).term(one), "<=", Reading(goal).term(other))
    return [goal.about(Statement(goal.statement.relation, (case,))) for case in (split, opposite(split))]


def induction(goal: Goal, letter: Tree) -> list[Goal]:
    """The statement holds at 1, and at each i + 1 in the range if it holds at i, whatever its other letters."""
    statement = goal.statement
    if not isinstance(letter, Name) or letter.indices or letter.name not in statement.variables:
        raise InputError("induction needs one of the free indices of the step")
    i, following = letter.name, Position(letter.name, 1).tree
    inside = Statement(Comparison(following, "<=", Name(str(goal.scope.range_of(i)))))
    step = replace(goal, fixed=(*goal.fixed, i)).knowing("given", inside, statement.at({i: letter}))
    return [goal.about(statement.at({i: ONE})), step.about(statement.at({i: following}))]


RULES: dict[str, Callable[..., list[Goal]]] = {
    rule.__name__: rule for rule in (identity, contradiction, cases, induction)
}
