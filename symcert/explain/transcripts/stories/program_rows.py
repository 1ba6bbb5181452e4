"""The constraints and the curvature of a small program, as formulas."""

from dataclasses import dataclass

from symcert.exact.syntax import Comparison, Name, Product, Tree
from symcert.exact.values import ONE, ZERO
from symcert.explain.worked import Affine
from symcert.model.program import Program
from symcert.render.trees import known, positive_first, square, times, total


@dataclass(frozen=True)
class Row:
    """A constraint `affine <= 0` or `affine = 0`. A bound on the k-th variable has `bound` = (k, its side)."""

    name: str
    affine: Affine
    is_equality: bool
    written: Comparison
    bound: tuple[int, int] | None = None


def rows_of(program: Program) -> list[Row]:
    """In the order of their multipliers, and then the bounds."""
    (block,), found = program.form.blocks, []
    for name, operator, row, constant in zip(
        program.row_names, program.operators, program.matrix.by_row(), program.constants
    ):
        affine = Affine({(block, k): c for k, c in row.items() if c != 0}, constant)
        written = program.comparisons.get(name) or _from_coefficients(program, affine, operator)
        found.append(Row(name, affine, operator == "==", written))
    for side, bound in block.bounds():
        for k, value in zip(bound.index.tolist(), bound.values):
            written = Comparison(Name(program.names[k]), ">=" if side < 0 else "<=", known(value))
            found.append(Row("", Affine({(block, k): ONE * side}, -side * value), False, written, (k, side)))
    return found


def _from_coefficients(program: Program, affine: Affine, operator: str) -> Comparison:
    turned = -affine if operator == ">=" else affine
    terms = Affine(turned.coefficients, ZERO).terms(lambda _, k: Name(program.names[k]))
    return Comparison(total(positive_first(terms)), operator, known(-turned.constant))


def half_form(program: Program, scale: int) -> list[Tree]:
    """The terms of ½ vᵀHv, times a scale."""
    v, terms = list(map(Name, program.names)), []
    for i, row in enumerate(program.hessian.by_row()):
        for j, entry in row.items():
            if entry != 0 and i <= j:
                terms.append(
                    times(scale * entry / 2, square(v[i])) if i == j else times(scale * entry, Product((v[i], v[j])))
                )
    return terms
