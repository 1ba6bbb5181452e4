"""A derivation in words: which equations are added, and why no term of what is left is negative."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from symcert.derivations.cancelling import SILENT
from symcert.derivations.last import generalized_in
from symcert.derivations.order import Order
from symcert.derivations.spelling import Speller, product, total
from symcert.exact.syntax import Call, Comparison, Name, Negative, Number, Power, Product, Reciprocal, Sum, Tree
from symcert.explain.transcripts.passages import Passages, cite, formulas
from symcert.kernel.theorems.goals import Goal
from symcert.kernel.theorems.rules import ABSURD, RULES, Derivation, needs_of
from symcert.kernel.theorems.sums import form_of
from symcert.kernel.theorems.witnesses import NOUGHT, Reading, Signed
from symcert.model.theorems.laws import LAWS
from symcert.model.theorems.terms import ONE, Statement, as_sum, opposite, slack, sum_over
from symcert.render.formulas import as_text
from symcert.render.proof import Equation, Line, Math, commas, joined, listed, math, say

_DEFERRING = ("is_positive", "is_nonnegative", "is_zero", "antisymmetry", "by_squares")
"""The laws whose needs are the heart of an argument."""
_SIGNS = {
    frozenset({1}): ("The right side is positive", "No term on the right is negative, and one is positive"),
    frozenset({0, 1}): ("The right side is not negative", "No term on the right is negative"),
    frozenset({-1}): ("The right side is negative", "No term on the right is positive, and one is negative"),
    frozenset({-1, 1}): ("The right side is not zero", "The right side is not zero"),
}
"""What is said of one term, and of several."""
_INLINE = 44
"""Characters. A longer formula is displayed."""


class _Multiple(NamedTuple):
    """An equation times some factors, summed over some letters."""

    equation: Signed
    factors: tuple[Tree, ...] = ()
    sign: int = 1
    letters: tuple[str, ...] = ()


def formula(statement: Statement) -> Math:
    """A statement as it is displayed."""
    shown, reals = statement.unmarked(), [Name(variable[1:]) for variable in statement.reals]
    whole = math(t"{shown.relation}")
    if shown.conditions:
        whole = math(t"{whole},  if  {commas(shown.conditions)}")
    return math(t"{whole},  for all real  {commas(reals)}") if reals else whole


def law(name: str) -> Statement:
    """With its variables as they are written."""
    return LAWS[name].unmarked()


class Argument:
    """`labels` has the label of each line of the theorem, by the key of its fact."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        self.labels = labels

    def reference(self, key: str) -> Line:
        return (cite(self.labels[key]),)

    def pieces(self, goal: Goal, derivation: Derivation) -> Passages:
        """The reasons for a goal that has just been stated."""
        parts = list(zip(RULES[derivation.rule](goal, *derivation.arguments), derivation.parts))
        if Order(goal.opened()).is_impossible:
            yield ("No indices meet all these conditions.",)
        elif derivation.rule == "identity":
            yield from self._identity(goal.opened(), derivation.arguments[0], parts)
        elif derivation.rule == "contradiction":
            yield say(t"Suppose instead that {opposite(goal.statement.relation)}.")
            yield from self.pieces(*parts[0])
        elif derivation.rule == "cases":
            for opening, (case, its) in zip(("First let", "Now let"), parts):
                yield say(t"{opening} {case.statement.conditions[0]}.")
                yield from self.pieces(case, its)
        else:
            (letter,), (first, step) = derivation.arguments, parts
            yield say(t"We use induction on {letter}. Take ${letter} = 1$.")
            yield from self.pieces(*first)
            yield say(t"Now let the claim hold at {letter}, and take ${letter} + 1$ within the range.")
            yield from self.pieces(*step)

    def since(self, goal: Goal, derivation: Derivation) -> Passages:
        """A small matter on the way, such as the sign of a divisor. Only one that has a sum of terms is argued."""
        relation = goal.statement.relation
        if Order(goal).decides(relation):
            return
        if derivation.rule == "identity" and not _is_worked(Reading(goal.opened()).read(derivation.arguments[0])):
            if grounds := self._grounds(goal, derivation):
                yield say(t"Here {relation}, by {listed(grounds)}.")
            return
        yield say(t"We need {relation}.")
        yield from self.pieces(goal, derivation)

    def _grounds(self, goal: Goal, derivation: Derivation) -> list[Line]:
        """The lines and conditions on which a derivation rests."""
        found = []
        if derivation.rule == "identity":
            for part in Reading(goal.opened()).read(derivation.arguments[0]).walk():
                if isinstance(part.tree, Call) and part.tree.function.startswith(("(", "given", "defined")):
                    found.append(self._ground(part.tree, goal.opened()))
        for part_goal, its in zip(RULES[derivation.rule](goal, *derivation.arguments), derivation.parts):
            found += self._grounds(part_goal, its)
        return [line for line in dict.fromkeys(found) if line != say(t"{goal.statement.relation}")]

    def _identity(self, goal: Goal, tree: Tree, parts: list[tuple[Goal, Derivation]]) -> Passages:
        witness = Reading(goal).read(tree)
        derived = dict(zip(needs_of(witness), parts))
        if (size := generalized_in(tree, goal.scope)) is not None:
            ((need, proof),) = derived.items()
            yield say(t"This is the case ${Name(need.variables[0])} = {Name(size)}$ of {need.relation}.")
            yield from self.pieces(*proof)
            return
        if _function(witness) in _DEFERRING:
            yield say(t"It is enough that {formulas(need.relation for need in derived)}.")
        else:
            yield from self._expansion(goal, witness)
        spoken = {need: part for part in witness.walk() if _function(part) not in SILENT for need in part.needs}
        for need, part in spoken.items():
            if _function(part) in _DEFERRING and _function(witness) in _DEFERRING:
                yield from self.pieces(*derived[need])
            elif _function(part) in _DEFERRING and _function(part) != "is_positive":
                yield say(t"It remains to show that {need.relation}.")
                yield from self.pieces(*derived[need])
            else:
                yield from self.since(*derived[need])

    def _expansion(self, goal: Goal, witness: Signed) -> Passages:
        relation, terms = goal.statement.relation, _terms(witness)
        multiples = [m for term in terms if term.signs == NOUGHT for m in _multiples(_Multiple(term))]
        spoken = [multiple for multiple in multiples if _function(multiple.equation) not in SILENT]
        added = [self._multiple(multiple, goal) for multiple in spoken]
        used = listed(added) if len(added) < 3 and not any(m.letters for m in spoken) else joined(added, "; ")
        by_laws = any(_function(m.equation) in SILENT - {"inverse", "inverse_is"} for m in multiples)
        expand = "expand by the laws of the functions" if by_laws else "expand"
        if not (signed := [term for term in terms if term.signs != NOUGHT]):
            if len(added) > 1:
                yield say(t"To get it, add these and {expand}: {used}.")
            elif added:
                yield say(t"To get it, take {used}, and {expand}.")
            else:
                yield say(t"To get it, {expand} both sides.")
            return
        left, right = slack(relation)[0], total(_tidy(term, goal) for term in signed)
        grounds = [self._ground(part.tree, goal) for term in signed for part in term.walk() if not part.parts]
        grounds = list(dict.fromkeys(filter(None, grounds)))
        reason = say(t", by {listed(grounds)}") if grounds else ()
        if not added and not by_laws and (as_text(left) == as_text(right) or _is_one_citation(signed)) and grounds:
            yield say(t"This follows from {listed(grounds)}.")
            return
        if added:
            yield say(t"{'Add' if len(added) > 1 else 'Take'} {used}, and {expand}, to get")
        else:
            yield say(t"{expand.capitalize()} to get")
        identity = Comparison(left, "==", right)
        yield say(t"{identity}.") if len(as_text(identity)) <= _INLINE else Equation(math(t"{identity}."))
        ending = ", which is absurd" if relation == ABSURD else ""
        yield say(t"{_SIGNS[witness.signs][len(signed) > 1]}{reason}{ending}.")

    def _multiple(self, multiple: _Multiple, goal: Goal) -> Line:
        words = self._name(multiple.equation.tree, goal) or say(t"${multiple.equation.value} = 0$")
        factor = product(multiple.factors, multiple.sign)
        if factor != ONE:
            words = say(t"{words} times {factor}")
        if multiple.letters:
            words = say(t"{words}, summed over {formulas(map(Name, multiple.letters))}")
        return words

    def _ground(self, tree: Tree, goal: Goal) -> Line:
        """The reason for a sign. The formula beside it shows at which indices a line is used."""
        if isinstance(tree, Call) and tree.function in self.labels and not goal.facts[tree.function].reals:
            return self.reference(tree.function)
        return self._name(tree, goal)

    def _name(self, tree: Tree, goal: Goal) -> Line:
        """What a citation is called: a label, or else the relation itself."""
        if not isinstance(tree, Call) or tree.function in _DEFERRING:
            return ()
        if tree.function == "telescope":
            return say(t"the telescoping of {tree.arguments[0]}")
        if tree.function == "same":
            return say(t"{Comparison(tree.arguments[0], '==', tree.arguments[1])}")
        if tree.function in LAWS:
            return say(t"{law(tree.function).relation}")
        if (fact := goal.facts.get(tree.function)) is None:
            return ()
        if tree.function not in self.labels:
            return say(t"{fact.at(dict(zip(fact.variables, tree.arguments))).relation}")
        if list(tree.arguments) == list(map(Name, fact.variables)):
            return self.reference(tree.function)
        return say(t"{self.reference(tree.function)} at {commas(tree.arguments)}")


def _function(part: Signed) -> str:
    return part.tree.function if isinstance(part.tree, Call) else ""


def _terms(witness: Signed) -> list[Signed]:
    return [term for part in witness.parts for term in _terms(part)] if isinstance(witness.tree, Sum) else [witness]


def _is_worked(witness: Signed) -> bool:
    return sum(term.signs != NOUGHT and not isinstance(term.tree, Number) for term in _terms(witness)) > 1


def _is_one_citation(terms: list[Signed]) -> bool:
    return len(terms) == 1 and not terms[0].parts


def _multiples(multiple: _Multiple) -> Iterator[_Multiple]:
    """The equations in a term that is zero."""
    term = multiple.equation
    if isinstance(term.tree, Sum):
        yield from (found for part in term.parts for found in _multiples(multiple._replace(equation=part)))
    elif isinstance(term.tree, Negative):
        yield from _multiples(multiple._replace(equation=term.parts[0], sign=-multiple.sign))
    elif isinstance(term.tree, Product):
        zero = next(part for part in term.parts if part.signs == NOUGHT)
        others = tuple(part.value for part in term.parts if part is not zero)
        yield from _multiples(multiple._replace(equation=zero, factors=multiple.factors + others))
    elif _function(term) == "sum" and (found := as_sum(term.value)):
        yield from _multiples(multiple._replace(equation=term.parts[0], letters=(*multiple.letters, found[0])))
    elif not isinstance(term.tree, Number):
        yield multiple


def _tidy(part: Signed, goal: Goal) -> Tree:
    """The value of a witness, with (x − 1) + 1 as x, and a sum that lacks one term as such."""
    tidy = [_tidy(inner, goal) for inner in part.parts]
    match part.tree:
        case Sum() if len(form := form_of(part.value, goal.scope)) == 1:
            return Speller(goal.scope, goal.fixed).expanded(form)
        case Sum():
            return Sum(tuple(tidy))
        case Product():
            return product(tidy)
        case Negative():
            return tidy[0].operand if isinstance(tidy[0], Negative) else Negative(tidy[0])
        case Reciprocal():
            return Reciprocal(tidy[0])
        case Power(_, exponent):
            return Power(tidy[0], exponent)
        case Call("sum") if tidy[0] == ONE:
            return Name(str(goal.scope.range_of(goal.scope.summed(part.value)[0])))
        case Call("sum"):
            return sum_over(goal.scope.summed(part.value)[0], tidy[0])
        case Call("others", (_, skipped)):
            return Call("others", (tidy[0], skipped))
    return part.value
