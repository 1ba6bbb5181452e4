"""A certificate's further claims: as the headline, and each with the values put in."""

from collections.abc import Iterator
from typing import Any

from symcert.errors import InputError
from symcert.exact.relations import SYMBOLS, Relation
from symcert.exact.syntax import Comparison, Name, Negative, Sum, Tree
from symcert.exact.values import ZERO, Value
from symcert.exact.writing import written
from symcert.explain.transcripts.certificates.proposition import extreme
from symcert.explain.transcripts.certificates.signs import reason
from symcert.explain.transcripts.certificates.story import Story
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import Passages, all_of, chain, chained, formulas, quotations
from symcert.model.claims import Claim, read_claim
from symcert.model.predictions import rule_names
from symcert.render.notation import plain
from symcert.render.proof import Line, joined, listed, math, say
from symcert.render.trees import Own, known, parts_of, replaced

INSTANCES = 8
"""Of a claim for all i, the values that are printed unless the transcript is full."""


def headline(story: Story[Any], witness: Witness) -> Passages:
    """The rest of a sentence whose subject is the objective, which has an optimum."""
    shared = [claim for claim in witness.claims if not claim.particular]
    particular = [claim for claim in witness.claims if claim.particular]
    yield (f"has a {extreme(story.problem)} value.",)
    if shared:
        yield say(t"Every {story.competitor} that attains it has {_stated(story, shared)}.")
    if particular:
        yield say(t"The solution given below attains it, and has {_stated(story, particular)}.")
        yield ("That is about this optimum only: others may differ.",)
    yield from _glossary(story, witness)


def moreover(story: Story[Any], witness: Witness) -> Passages:
    """Claims beside a result that is not an optimum, which are about the certificate's own values."""
    yield say(t"The certificate's own values also have {_stated(story, list(witness.claims))}.")
    yield from _glossary(story, witness)


def _stated(story: Story[Any], claims: list[Claim]) -> Line:
    def one(claim: Claim) -> Line:
        line = chained(_translated(story, link) for link in claim.links)
        if claim.letters:
            filters = chained(_translated(story, link) for link in claim.filters)
            letters = formulas(_in_notation(story, Name(letter)) for letter in claim.letters)
            line = say(t"{line} for all {letters} with {filters}") if filters else say(t"{line} for all {letters}")
        return say(t"{line} whenever {all_of(claim.given)}") if claim.given else line

    has_scopes = any(claim.given or claim.letters for claim in claims)
    return joined(map(one, claims), "; and ") if has_scopes else listed(map(one, claims))


def _translated(story: Story[Any], link: Comparison) -> Comparison:
    return Comparison(_in_notation(story, link.left), link.operator, _in_notation(story, link.right))


def _in_notation(story: Story[Any], tree: Tree) -> Tree:
    """In that of the statement, in which heights[2] may be f(1)."""

    def meaning(part: Tree) -> Tree | None:
        if not isinstance(part, Name) or (part.name in story.problem.parameters and not part.indices):
            return None
        if part.name in ("i", "x", "y") and part.name not in story.users_letters:  # they mean what they do for us
            return Own(part.name, part.indices)
        return story.quantity(part)

    return replaced(tree, meaning)


def _glossary(story: Story[Any], witness: Witness) -> Passages:
    links = (_translated(story, link) for claim in witness.claims for link in (*claim.links, *claim.filters))
    parts = [part for link in links for part in parts_of(link)]
    names = sorted({part.name for part in parts if isinstance(part, Name) and part.indices})
    rules = [rule for rule in rule_names(story.problem) if any(getattr(part, "function", "") == rule for part in parts)]
    if rules:
        yield say(t"Predictions are by the rule named: {quotations(rules)}.")
    if used := [name for name in names if name in story.meanings]:
        meanings = (say(t"${_in_notation(story, Name(name))}_i$ is {say(story.meanings[name])}") for name in used)
        yield say(t"Here {listed(meanings)}.")


def proofs(story: Story[Any], witness: Witness) -> Passages:
    """Each relation of each claim, at the values of one case."""
    found: list[Line] = []
    for claim in witness.claims:
        if claim.given and witness.region.where(*claim.given).is_empty():
            found.append(say(t"there is nothing to show for {all_of(claim.given)}, which this case excludes"))
            continue
        found += [_signed(witness, claim, relation) for relation in claim.obligations]
        for link, own in zip(claim.links, claim.instances or ()):
            translated = _translated(story, link)
            if claim.letters:
                found.append(_in_turn(witness, claim, translated, own))
            else:
                found.append(_by_sides(witness, claim, link, translated, own[0]))
    if found:
        yield say(t"With these values, {joined(dict.fromkeys(found), '; ')}.")


def _signed(witness: Witness, claim: Claim, relation: Relation) -> Line:
    return say(t"${relation.value} {SYMBOLS[relation.operator]} 0${_why(witness, claim, relation)}")


def _difference(link: Comparison) -> Tree:
    return link.left if written(link.right) == "0" else Sum((link.left, Negative(link.right)))


def _in_turn(witness: Witness, claim: Claim, link: Comparison, relations: tuple[Relation, ...]) -> Line:
    shown = relations if witness.full else relations[:INSTANCES]
    whys = (_why(witness, claim, relation)[1:] for relation in shown)  # without the comma
    values = [say(t"{r.value} ({why})") if why else say(t"{r.value}") for r, why in zip(shown, whys)]
    if len(shown) < len(relations):
        values.append((f"{len(relations) - len(shown):,} more",))
    return say(t"{_difference(link)} is in turn {listed(values)}, each ${SYMBOLS[link.operator]} 0$")


def _by_sides(witness: Witness, claim: Claim, link: Comparison, translated: Comparison, relation: Relation) -> Line:
    """As in f(1) = 20/19 > 1, and with the difference of the sides if its sign needs a reason."""
    sign, why = SYMBOLS[relation.operator], _why(witness, claim, relation)
    try:
        left, right = _value(witness, link.left), _value(witness, link.right)
    except InputError:  # a side alone does not say over what a sum runs
        return say(t"${_difference(translated)} = {relation.value} {sign} 0${why}")
    witness.vanish([left - right - relation.value])
    if why and ZERO not in (left, right):
        why = say(t", as their difference is ${relation.value} {sign} 0${why}")
    sides = [*_distinct(translated.left, known(left))], [*_distinct(translated.right, known(right))][::-1]
    if relation.operator == "==":
        sides = sides[0][: -1 if left == right and len(sides[0]) > 1 else None], sides[1]
    return say(t"${chain(sides[0])} {sign} {chain(sides[1])}${why}")


def _distinct(side: Tree, value: Tree) -> Iterator[Tree]:
    """A side of a claim, and then its value unless that reads the same."""
    yield side
    if plain(math(t"{side}")) != plain(math(t"{value}")):
        yield value


def _value(witness: Witness, side: Tree) -> Value:
    (relation,) = read_claim(f"{written(side)} == 0", witness.problem, witness.given).relations or ()
    return relation.value


def _why(witness: Witness, claim: Claim, relation: Relation) -> Line:
    """A comma and the reason in the kernel's check of a claim. A number needs none."""
    for check in witness.checks:
        rule = check.requirement
        if check.witnesses and check.condition == "claim" and rule and rule.where == claim.given:
            for k, refutation in check.witnesses:
                if Relation(rule.values[k], rule.operator) == relation:
                    return ", ", *reason(witness, relation, refutation)
    return ()
