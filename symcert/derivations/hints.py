"""What a step says under `by`: a rule to start with, the facts that matter, and terms of the witness."""

import re
from dataclasses import dataclass

from symcert.derivations.terms import read
from symcert.errors import InputError, inside, unknown
from symcert.exact.grammar import parse
from symcert.exact.reading import reading
from symcert.exact.relations import ANY_SIGN
from symcert.exact.syntax import Call, Name, Sum, Tree, mapped
from symcert.kernel.theorems.goals import Goal
from symcert.kernel.theorems.rules import RULES
from symcert.kernel.theorems.witnesses import Reading
from symcert.model.theorems.terms import ZERO, free, names_in, position


@dataclass(frozen=True)
class Hints:
    """`rules` are applied in order. `named` are the keys of the facts that were cited, in whatever way."""

    rules: tuple[Call, ...] = ()
    terms: tuple[Tree, ...] = ()
    named: frozenset[str] = frozenset()


def read_hints(by: tuple[str, ...], goal: Goal, names: list[str]) -> Hints:
    """`names` are those of the lines above the step. One that was not proved is no fact, and its terms are left out."""
    rules, terms = list[Call](), list[Tree]()
    for text in by:
        with inside("by"), reading(text):
            tree = Name(text) if text in names else parse(text)
            if rule := _rule(tree, goal):
                rules.append(rule)
                goal = RULES[rule.function](goal, *rule.arguments)[-1]
                continue
            for term in tree.terms if isinstance(tree, Sum) else [tree]:
                if not any(f"({name})" not in goal.facts and name in names_in(term) for name in names):
                    terms.append(_checked(_cited(term, goal.opened(), alone=True), goal, names))
    keys = frozenset(key for key in goal.facts if any(key in names_in(term) for term in terms))
    return Hints(tuple(rules), tuple(terms), keys)


def _rule(tree: Tree, goal: Goal) -> Call | None:
    match tree:
        case Name("contradiction", ()) if "(contradiction)" not in goal.facts:
            return Call("contradiction", ())
        case Call("induction", arguments):
            if arguments not in [(Name(letter),) for letter in goal.statement.variables]:
                raise InputError("write induction(i), where i is a free index of the step")
            return tree
        case Call("cases", arguments):
            if len(arguments) > 2:
                raise InputError("write cases(s, t) for s <= t and s > t, or cases(t) for the sign of t")
            return Call("cases", tuple(map(Reading(goal.opened()).term, (*arguments, ZERO)[:2])))
    return None


def _cited(tree: Tree, goal: Goal, alone: bool = False) -> Tree:
    """With each fact's name as a citation. A name that is also a variable's is a fact only if it stands `alone`."""
    if isinstance(tree, Call) and tree.function not in goal.scope.shapes:
        called = f"({tree.function})"
        if called in goal.facts and goal.facts[called].reals:
            return _at_values(called, tree.arguments, goal)
    if not isinstance(tree, Name):
        return mapped(tree, lambda child: _cited(child, goal))
    keys = (key for key in (f"({tree.name})", re.sub(r"^given(?=\d+$)", "given ", tree.name)) if key in goal.facts)
    is_variable = tree.name in goal.scope.shapes or goal.scope.range_of(tree.name)
    if (key := next(keys, None)) is None or (is_variable and not alone):
        return tree
    if goal.facts[key].reals:
        return _at_values(key, (), goal)
    letters = goal.facts[key].variables
    if tree.indices and len(tree.indices) != len(letters):
        raise InputError(f"{tree.name} has the indices [{','.join(letters)}]")
    return Call(key, tuple(position(index).tree for index in tree.indices or letters))


def _at_values(key: str, values: tuple[Tree, ...], goal: Goal) -> Call:
    """A hypothesis with a `for all`, at values for its free indices and then for its real variables."""
    variables = goal.facts[key].variables
    if len(values) != len(variables):
        names = ", ".join(variable.removeprefix("$") for variable in variables)
        raise InputError(f"say at which values to use it, as in {key[1:-1]}({names})")
    return Call(key, values)


def _checked(term: Tree, goal: Goal, names: list[str]) -> Tree:
    scope = goal.scope
    for name in sorted(free(term) - set(scope.shapes) - set(scope.ranges)):
        if not scope.range_of(name):
            raise InputError(unknown("name", name, [*names, *scope.shapes]))
    if read(term, goal.opened()).signs == ANY_SIGN:
        raise InputError("a term needs a sign by its shape: multiply an inequality only by squares and inequalities")
    return term
