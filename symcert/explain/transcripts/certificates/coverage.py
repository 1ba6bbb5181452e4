"""Why the cases of a family cover its parameters: the pieces into which the kernel cut them, each within a case."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from symcert.errors import counted
from symcert.exact.refutations import Cells, Inside, Refutation, Split
from symcert.exact.region import Region
from symcert.exact.relations import ANY_SIGN, Outside, Relation
from symcert.exact.syntax import Name
from symcert.exact.walls import Walls
from symcert.explain.transcripts.passages import NEW_PARAGRAPH, Passages, all_of, equalities, formulas, table
from symcert.explain.transcripts.reasons import Reasons
from symcert.explain.transcripts.reasons.structure import lemma_of
from symcert.model.certificate import Certificate
from symcert.render.proof import Line, joined, listed, say
from symcert.render.trees import compared
from symcert.signs.spelling import spelled_out

PIECES = 8
"""More pieces than this are only counted, unless the transcript is full."""


@dataclass(frozen=True)
class _Piece:
    """Where some relations hold, the `lemmas` do too, and then `end` settles the matter."""

    end: Refutation
    where: tuple[Relation, ...] = ()
    lemmas: tuple[tuple[Relation, Refutation], ...] = ()


def covering(certificate: Certificate, refutation: Refutation, most: int = PIECES) -> Passages:
    """`refutation` is the kernel's, of a point that is outside every case."""
    cases, problem = [case.assume for case in certificate.branches], certificate.problem
    yield NEW_PARAGRAPH
    if _are_signs_of_one_value(cases):
        every = formulas(map(Name, problem.parameters))
        every = say(t"every {every}" if len(problem.parameters) == 1 else t"every choice of {every}")
        yield say(t"No case is missing: {every} has {listed(map(all_of, cases), 'or')}.")
        return
    if isinstance(refutation, Walls):
        yield from _by_walls(refutation, cases, most)
        return
    pieces, reasons = list(_pieces(_Piece(spelled_out(refutation)))), Reasons(problem.assume)
    if len(pieces) > most:
        yield say(
            t"No case is missing: the parameters were cut into {counted(len(pieces), 'piece')}, each within a case, "
            t"as the full transcript shows."
        )
        return

    def then(k: int) -> Line:
        end, found = pieces[k].end, [Reasons(problem.assume).lemma(*lemma) for lemma in pieces[k].lemmas]
        if isinstance(end, Inside):
            found.append((f"case {cases.index(end.case) + 1} applies",))
        elif isinstance(end, Cells):
            found.append(("some case holds at each real root, and in each interval between them",))
        else:
            found.append(say(t"that cannot happen: {reasons.absurd(end)}"))
        return joined(filter(None, found), "; so " if len(found) == 2 else "; ")

    yield ("No case is missing.",)
    for k, piece in enumerate(pieces):
        where = formulas(map(compared, _needed(piece.where, problem.parameters)))
        yield say(t"If {where}, then {then(k)}.") if where else say(t"Throughout, {then(k)}.")


def _by_walls(walls: Walls, cases: list[tuple[Relation, ...]], most: int) -> Passages:
    numbers = [str(cases.index(case) + 1) for case in walls.cases]
    found = [
        (number, wall, "none" if crossing.neighbour is None else numbers[crossing.neighbour])
        for number, case, crossings in zip(numbers, walls.cases, walls.crossings)
        for wall, crossing in zip(case, crossings)
    ]
    inner = equalities((Name(name), value) for name, value in walls.inner)
    yield say(
        t"No case is missing. The allowed parameters form a convex set, and each case is a closed polyhedron. The "
        t"point {inner} lies strictly inside case {numbers[0]}. Each wall of a case either misses the interior of the "
        t"set, or lies in a neighbouring case on its other side. So no straight walk from that point leaves the cases."
    )
    yield from table(
        {"case": lambda k: (found[k][0],), "wall": lambda k: all_of([found[k][1]]), "next": lambda k: (found[k][2],)},
        len(found),
        most,
        "wall",
    )


def _are_signs_of_one_value(cases: list[tuple[Relation, ...]]) -> bool:
    """Then it is plain to see that they leave nothing out."""
    if any(len(case) != 1 for case in cases):
        return False
    value, signs = cases[0][0].value, set[int]()
    for (relation,) in cases:
        if relation.value not in (value, -value):
            return False
        signs |= {sign if relation.value == value else -sign for sign in relation.signs}
    return signs == ANY_SIGN


def _pieces(piece: _Piece) -> Iterator[_Piece]:
    split = piece.end
    if not isinstance(split, Split) or _is_empty(split):
        yield piece
    elif found := lemma_of(split, (_is_empty(branch) for _, branch in split.branches)):
        yield from _pieces(replace(piece, end=found[2], lemmas=(*piece.lemmas, found[:2])))
    else:
        for operator, branch in split.branches:
            yield from _pieces(replace(piece, end=branch, where=(*piece.where, Relation(split.value, operator))))


def _needed(relations: tuple[Relation, ...], parameters: tuple[str, ...]) -> tuple[Relation, ...]:
    """Without those that the others imply."""
    for relation in relations:
        others = tuple(other for other in relations if other != relation)
        if Region(parameters, others).proves(relation):
            relations = others
    return relations


def _is_empty(refutation: Refutation) -> bool:
    """Whether it shows that a piece has no points at all, rather than none outside the cases."""
    return not any(isinstance(premise, Outside) for premise in refutation.premises)
