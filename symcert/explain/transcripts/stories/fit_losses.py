"""The loss of a fit as a formula: in symbols, row by row, and with the fitted values put in."""

from dataclasses import replace

from symcert.exact.column import Column
from symcert.exact.syntax import Call, Comparison, Product, Tree
from symcert.exact.values import Value
from symcert.explain.transcripts.certificates.expansion import Expansion, row_loss, square_of
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import Passages, formulas, vector
from symcert.explain.worked import Affine, Variables, values_of
from symcert.model.atoms import Losses
from symcert.model.fit import Fit
from symcert.model.linear import ones
from symcert.model.losses import SQUARED, Piece
from symcert.render.proof import Math, listed, math, say
from symcert.render.trees import HALF, Own, known, own, plus, replaced, square, times, total, value_of


def penalties(fit: Fit) -> list[Losses]:
    """The atoms beside the rows' losses, such as a ridge."""
    return [atom for atom in fit.form.atoms if isinstance(atom, Losses) and atom is not fit.losses]


def definition(fit: Fit) -> Passages:
    """What ℓ is, piece by piece. Squares need no name."""
    loss, e = fit.row_loss, Own("e")
    if loss is SQUARED:
        return
    pieces = []
    for piece, start, stop in zip(loss.pieces, [None, *loss.breaks], [*loss.breaks, None]):
        pieces.append(say(t"{_polynomial(piece, e)} for {_between(start, e, stop)}"))
    ((name, level),) = fit.levels.items()
    name = name.replace("huber", "Huber")
    yield say(t"Let {row_loss(e)} be the {name} loss at {level}, which is {listed(pieces)}.")


def _polynomial(piece: Piece, e: Tree) -> Tree:
    terms = [times(c, tree) for c, tree in ((piece.curvature / 2, square(e)), (piece.slope, e)) if c != 0]
    return total(plus(terms, piece.offset))


def _between(start: Value | None, e: Tree, stop: Value | None) -> Math:
    if start is None:
        return math(t"{e}") if stop is None else math(t"{e} ≤ {stop}")
    return math(t"{e} ≥ {start}") if stop is None else math(t"{start} ≤ {e} ≤ {stop}")


def in_symbols(fit: Fit) -> Math:
    if fit.row_loss is SQUARED:
        return math(t"½ Σ_r w_r (f(x_r){' + z_r·δ' if fit.covariates else ''} − y_r)^2")
    return math(t"Σ_r w_r ℓ(y_r − f(x_r){' − z_r·δ' if fit.covariates else ''})")


def by_row(fit: Fit, variables: Variables) -> Tree:
    """The whole loss, with a term for each row as it was given."""
    return total(term for atom in (fit.row_losses, *penalties(fit)) for term in _terms(atom, variables))


def _terms(atom: Losses, variables: Variables) -> list[Tree]:
    """Squares stand together after one ½. Any other loss has the response first, as in ℓ(y − f)."""
    rows = [Affine.of(atom.argument, k) for k in range(len(atom.weights))]
    if atom.loss is not SQUARED:
        residuals = (total(plus([], row.constant) + (row - row.constant).terms(variables)) for row in rows)
        return [times(w, row_loss(e)) for w, e in zip(atom.weights, residuals)]
    squares = [square_of(row, variables) for row in rows]
    if len(set(atom.weights)) == 1:
        return [times(atom.weights[0] / 2, total(squares))]
    return [Product((HALF, total(map(times, atom.weights, squares))))]


def worked_out(fit: Fit, witness: Witness) -> Math:
    """The loss at the witness's values, as a sum and then as its value."""

    def evaluated(tree: Tree) -> Tree | None:
        if not isinstance(tree, Call):
            return None
        e = Column.of([value_of(tree.arguments[0])])
        return known(replace(fit.row_losses, weights=ones(1)).each(e, witness.region)[0])

    stated = by_row(fit, values_of(witness.solution))
    loss = witness.worked_out(replaced(stated, evaluated), witness.loss)
    return math(t"{loss}") if fit.row_loss is SQUARED else math(t"{stated} = {loss}")


def tangents(fit: Fit, expansion: Expansion) -> Passages:
    """For a loss other than squares, the lines under it that identity (10) takes off."""
    atom, witness = fit.losses, expansion.witness
    names = [own("e", k) for k in range(len(atom.weights))]
    residuals = formulas(Comparison(e, "==", expansion.definitions[e]) for e in names)
    yield say(t"A competitor has the residuals {residuals}.")
    slopes = vector([known(u) for u in expansion.dual.u[atom]])
    if witness.outcome == "bounded":
        yield say(t"Each weighted loss lies above a line, and these lines have the slopes {slopes}.")
    else:
        at = vector([known(e) for e in atom.argument.at(witness.solution)])
        yield say(
            t"Each weighted loss is convex, so it lies above a tangent at the fit's own residual. Those are {at}, "
            t"and the tangents have the slopes {slopes}."
        )
    yield ("Below, each has its line taken off, which leaves nothing negative.",)
