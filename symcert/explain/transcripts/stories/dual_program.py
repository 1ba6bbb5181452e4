"""The dual of a linear or quadratic program, and its value.

To minimise ½ vᵀHv + q·v + c under A v + b <= 0, it maximises c + b·λ − ½ vᵀHv under H v + q + Aᵀλ = 0 and λ >= 0.
"""

from typing import Any

from symcert.exact.relations import Relation
from symcert.exact.syntax import Comparison, Name, Tree
from symcert.exact.values import ZERO, Value
from symcert.explain.transcripts.certificates.multipliers import Dual
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import Passages, display, equalities, opening
from symcert.explain.transcripts.stories.program_rows import Row, half_form
from symcert.model.program import Program
from symcert.render.proof import commas, math, say
from symcert.render.trees import is_negative, known, own, plus, positive_first, replaced, times, total


def written_out(rows: list[Row], witnesses: list[Witness]) -> Passages:
    """The dual with its coefficients. Each witness is put into it, and must be feasible with the optimal value."""
    program: Any = witnesses[0].problem
    if not rows:
        return
    names, sign = [own("λ", k) for k in range(len(rows))], program.sign
    terms = [times(sign * row.affine.constant, name) for row, name in zip(rows, names) if row.affine.constant != 0]
    objective = total(positive_first(plus([*terms, *half_form(program, -sign)], sign * program.constant)))
    equations = [equation for k in range(len(program.names)) if (equation := _stationary(program, rows, k))]
    signed = [name for row, name in zip(rows, names) if not row.is_equality]
    for witness in witnesses:
        point: dict[Tree, Tree] = dict(zip(names, map(known, _multipliers(rows, witness))))
        point |= dict(zip(map(Name, program.names), map(known, witness.solution.column("values"))))
        witness.decided(replaced(objective, point.get), "==", known(witness.loss))
        for relation in *equations, *(Comparison(name, ">=", known(ZERO)) for name in signed):
            witness.decided(replaced(relation.left, point.get), relation.operator, relation.right)
    is_quadratic = bool(half_form(program, 1))
    yield opening("Dual.")
    unknowns = "the variables and a multiplier" if is_quadratic else "a multiplier"
    task = "maximise" if sign > 0 else "minimise"
    yield (f"The dual program, in {unknowns} for each constraint in order, is to {task}",)
    yield display(t"{objective}")
    yield ("subject to",)
    relations = [math(t"{equation}") for equation in equations]
    relations += [math(t"{commas(signed)} ≥ 0")] if signed else []
    yield from (display(t"{one}." if k == len(relations) else t"{one},") for k, one in enumerate(relations, 1))
    if witnesses[0].number:
        yield ("In each case that has an optimum, the multipliers are feasible for it and give that same value.",)
    else:
        at = equalities(zip(names, _multipliers(rows, witnesses[0])))
        also = ", with the same point" if is_quadratic else ""
        yield say(t"Its value is also {witnesses[0].loss}, at {at}{also}.")


def _stationary(program: Program, rows: list[Row], k: int) -> Comparison | None:
    """The k-th of H v + Aᵀλ = −q, with its first term positive."""
    variable = program.form.blocks[0], k
    terms: list[tuple[Value, Tree]] = [(c, Name(program.names[j])) for j, c in program.hessian.by_row()[k].items()]
    terms += [(row.affine.coefficients.get(variable, ZERO), own("λ", j)) for j, row in enumerate(rows)]
    terms = [(c, tree) for c, tree in terms if c != 0]
    if not terms and program.linear[k] == 0:
        return None
    turn = -1 if terms and is_negative(terms[0][0]) else 1
    return Comparison(total(times(turn * c, tree) for c, tree in terms), "==", known(-turn * program.linear[k]))


def _multipliers(rows: list[Row], witness: Witness) -> list[Value]:
    """That of a bound is the gradient of the Lagrangian, if that points into it."""
    (gradient,) = Dual(witness).r.values()

    def of_bound(k: int, side: int) -> Value:
        return -side * gradient[k] if witness.region.proves(Relation(-side * gradient[k], ">=")) else ZERO

    stated = witness.solution.column("multipliers")
    return [stated[k] if row.bound is None else of_bound(*row.bound) for k, row in enumerate(rows)]


def in_general(witnesses: list[Witness]) -> Passages:
    """The dual in symbols, and its value, which is computed from the multipliers."""
    program: Any = witnesses[0].problem
    values = [Dual(witness).value for witness in witnesses]
    for witness, value in zip(witnesses, values):
        witness.vanish([value - program.sign * witness.loss])
    is_quadratic = bool(len(program.hessian.entries))
    if is_quadratic:
        primal, dual, gradient = "½ vᵀHv + q·v + c", "c + b·λ − ½ vᵀHv", "H v + q"
    else:
        primal, dual, gradient = "q·v + c", "c + b·λ", "q"
    yield opening("Dual.")
    rows = "the constraints and the bounds" if program.form.blocks[0].bounds() else "the constraints"
    yield say(t"Write $f = {primal}$, and the rows of $A v + b$ for {rows}. The dual program is to maximise")
    yield display(dual)
    yield say(t"subject to ${gradient} + Aᵀ λ = 0$, with $λ_k ≥ 0$ for each inequality.")
    if witnesses[0].number:
        yield say("In each case that has an optimum, the multipliers give it the least value of $f$.")
    else:
        yield say(t"At the certificate's multipliers its value is {values[0]}, which is the least value of $f$.")
