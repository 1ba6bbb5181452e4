"""The text of one hypothesis or step: relations, then perhaps conditions after `if` and variables after `for all`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symcert.errors import InputError, quoted
from symcert.exact.grammar import NAME, parse_comparisons, plain
from symcert.exact.syntax import Call, Comparison, Name, subtrees
from symcert.model.theorems.scope import Scope, require_name
from symcert.model.theorems.terms import Statement, free, put

_CLAUSE = re.compile(r",?\s*\b(if|whenever|where|with|for(?:\s+(?:all|every|each))?)\b")
"""The word that opens a clause."""
_VARIABLES = re.compile(rf"\s*(?:real\s+)?({NAME}(?:\s*(?:,|\band\b)\s*{NAME})*)\s*")
"""A clause that only lists names, as `real s and t` does."""


def statements_in(text: str, scope: Scope, is_assumed: bool) -> list[Statement]:
    """One for each relation before the first clause. All have the same conditions."""
    main, *clauses = _CLAUSE.split(plain(text))
    conditions, reals = list[Comparison](), list[str]()
    for word, clause in zip(clauses[::2], clauses[1::2]):
        if listed := _VARIABLES.fullmatch(clause):
            names = [name for name in re.findall(NAME, listed[1]) if name != "and" and not scope.running([name])]
            for name in names:
                _require_real_variable(name, word, scope, is_assumed)
            reals += names
            continue
        if conditions:  # in `A if B, C if D`, the relation C would be assumed where it was meant to be stated
            raise InputError("put all the conditions after one `if`, and give each statement a line of its own")
        conditions = parse_comparisons(clause)
        if is_assumed and word.startswith("for") and word != "for" and not _is_about_indices(conditions, scope):
            raise InputError("`for all` needs the names of its variables, as in `f(t) > 0 if t > 0 for all t`")
    local = tuple(dict.fromkeys(reals))
    relations = parse_comparisons(main)
    found = [_bound(Statement(relation, tuple(conditions)), local, scope) for relation in relations]
    if is_assumed and not conditions:
        for relation in relations:
            _refuse_stray_condition(relation, scope)
    for name in local:
        if not any(f"${name}" in statement.reals for statement in found):
            raise InputError(f"`for all` names {name}, which is not a number in the relation")
    return found


def _refuse_stray_condition(hypothesis: Comparison, scope: Scope) -> None:
    """In `x[i] <= x[j] and i <= j`, the second part would hold for all i and j, and so leave the range one member."""
    sides = hypothesis.left, hypothesis.right
    parts = [part for side in sides for part in subtrees(side)]
    has_entries = any(isinstance(part, Call) or (isinstance(part, Name) and part.indices) for part in parts)
    letters = scope.running(part.name for part in parts if isinstance(part, Name))
    if letters and not has_entries:
        raise InputError(
            f"{quoted(hypothesis.written)} would be assumed for every {letters[0]}; "
            "write a condition after `if`, or bound the size of the range by its name"
        )


def _is_about_indices(conditions: Sequence[Comparison], scope: Scope) -> bool:
    """As `i < m` is. After `for all`, `t > 0` and `t > x[i]` would only seem to bind t."""
    match conditions[0].left:
        case Name(name, ()) if name not in scope.letters and name not in scope.ranges:
            return False
    return any(scope.running(free(condition)) for condition in conditions)


def _require_real_variable(name: str, word: str, scope: Scope, is_assumed: bool) -> None:
    """For a name that is listed after `word`, and is not a running letter."""
    require_name(name)
    is_taken = scope.range_of(name) or name in scope.ranges or name in scope.definitions
    if is_taken or not word.startswith("for"):
        raise InputError(f"`{word}` cannot take {name}: `for all` takes running letters and new names")
    if not is_assumed:
        raise InputError(f"a step is shown for every {name} that meets the hypotheses: leave out `{word}`")


def _bound(written: Statement, local: tuple[str, ...], scope: Scope) -> Statement:
    """For all values of its relation's free letters, and of those `local` real variables that the relation has."""
    marked = {name: Name(f"${name}") for name in local}
    stated = written.mapped(lambda side: put(scope.checked(side, local), marked))
    own = free(stated.relation)
    for condition in stated.conditions:
        further = free(condition) - own
        if loose := scope.running(further):
            raise InputError(f"the index {loose[0]} is only in a condition, where it might mean some or all")
        if stray := [name for name in local if f"${name}" in further]:
            raise InputError(f"{stray[0]} is only in a condition, where it might mean some or all")
    stated.mapped(scope.unfolded)  # which refuses what is past the limits on size
    return replace(stated, variables=(*scope.running(own), *(f"${name}" for name in local if f"${name}" in own)))
