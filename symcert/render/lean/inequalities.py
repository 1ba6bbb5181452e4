"""An inequality as its author wrote it, proved from its witness."""

from symcert.model.inequality import Inequality
from symcert.render.lean.arguments import Argument, by_expansion
from symcert.render.lean.formulas import Formulas, all_of
from symcert.render.lean.writing import document


def source(inequality: Inequality) -> str:
    formulas = Formulas(inequality.names)
    assumed, claimed = all_of(formulas.stated(inequality.assume)), all_of(formulas.stated(inequality.claim))
    argument = Argument(formulas, inequality.region.hints, [step for _, step in inequality.witness or ()])
    argument.assume(assumed)
    body = by_expansion("inequality", formulas, assumed.implies(claimed), argument.conclude(claimed))
    return document(str(inequality), "inequality", body)
