"""A certificate's claims, as relations between the variables of its form."""

from collections.abc import Iterator, Mapping, Sequence

from symcert.errors import InputError, UndecidedError, quoted
from symcert.exact.column import Column
from symcert.exact.relations import Relation
from symcert.exact.syntax import Call, subtrees
from symcert.exact.values import names, symbol, terms
from symcert.model.blocks import Block
from symcert.model.claims import Claim, read_claim
from symcert.model.problem import Problem
from symcert.model.quantities import single
from symcert.model.solution import Solution
from symcert.render.lean.formulas import Expr, Formulas, unstated
from symcert.render.lean.writing import lines, require_at_most

LOSS = "loss"
"""The name that stands for the objective at the solution. No parameter has it."""
_TERMS = 5000
"""In all the relations of one claim."""

type Unknowns = Mapping[Block, Sequence[str]]
"""A name for each variable."""


def in_unknowns(solution: Solution, unknowns: Unknowns) -> Solution:
    """The solution with a name in place of the value of each variable."""
    parts: dict[str, list[Column]] = {}
    for block, own in unknowns.items():
        parts.setdefault(block.part, []).append(Column.of(map(symbol, own)))
    return solution.changed(**parts)


def relations_of(claim: Claim, problem: Problem, general: Solution) -> list[Relation]:
    """What a claim says of a solution `in_unknowns`, after where it is defined. Its other quantities are values."""
    for tree in (tree for link in claim.links for side in (link.left, link.right) for tree in subtrees(side)):
        if isinstance(tree, Call) and tree.function != "sum":
            raise unstated(f"{tree.function}(…) in the claim {claim.text}")
    try:
        read = read_claim(claim.text, problem, general, {LOSS: single(lambda: symbol(LOSS))})
    except InputError, UndecidedError:
        raise InputError(f"Lean cannot state the claim {quoted(claim.text)} in the problem's variables") from None
    found = [Relation(one.value, one.operator) for one in (*read.obligations, *(read.relations or ()))]
    require_at_most(_TERMS, sum(len(terms(one.value)) for one in found), "the number of terms in a claim")
    return list(dict.fromkeys(found))


def numerical(claims: Sequence[Claim], problem: Problem, solution: Solution, spelled: Unknowns) -> str:
    """The definition of `claims` for a fit without parameters, given the Lean for each variable."""

    def each() -> Iterator[str]:
        unknowns = {block: [f"v{b}_{k}" for k in range(block.size)] for b, block in enumerate(spelled)}
        texts = {name: text for block in spelled for name, text in zip(unknowns[block], spelled[block])}
        texts[LOSS], general = "least", in_unknowns(solution, unknowns)
        for claim in claims:
            comment = f"-- {quoted(claim.text, 200)}\n  "
            for relation in relations_of(claim, problem, general):
                formulas = Formulas(used := names(relation.value), field="Rat")
                meanings = {name: Expr.opaque(texts[name], symbol(name)) for name in used}
                for formula in formulas.stated([relation], meanings):
                    yield comment + formula.text
                    comment = ""

    listed = lines(each() if claims else ())
    return f"/-- What the certificate claims of it. -/\nnoncomputable def claims : List Bool := {listed}\n"
