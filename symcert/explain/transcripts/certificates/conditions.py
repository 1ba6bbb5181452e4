"""The conditions on a witness in symbols, as its form words them."""

from collections.abc import Iterable

from symcert.explain.transcripts.passages import Passages, display
from symcert.model.form import Family, Form
from symcert.model.formulas import Formulas
from symcert.render.proof import say


def conditions(form: Form, outcomes: Iterable[str] = ("optimal",)) -> Passages:
    """The rest of a sentence such as "A witness must meet"."""
    is_optimal = "optimal" in outcomes
    if isinstance(form, Formulas):
        yield display("g_k ≤ 0,  h_k = 0,  λ_k ≥ 0" + (",  λ_k g_k = 0," if is_optimal else "."), label="7")
        if is_optimal:
            yield display("L(v') ≥ L(v)  for every v'.", label="D3")
        return
    by_number: dict[str, list[str]] = {}
    for family in form.families:
        for number, formula in _of_family(family, is_optimal):
            by_number.setdefault(number, []).append(formula)
    for block in form.blocks if is_optimal else ():
        rest = f"R({block.letter})" if block.bounds() else "0"  # R stands for the multiplier of a bound
        by_number.setdefault(block.stationarity.equation, []).append(f"{block.stationarity.formula} = {rest}")
    for k, (number, found) in enumerate(by_number.items(), 1):
        yield display(
            ",  ".join(dict.fromkeys(found)) + ("." if k == len(by_number) else ","), label=number.strip("()")
        )
    if any(block.bounds() for block in form.blocks):
        where = say(", and $R$ is positive only at a lower one and negative only at an upper one") if is_optimal else ()
        yield say(t"The variables must keep their bounds{where}.")


def _of_family(family: Family, is_optimal: bool) -> list[tuple[str, str]]:
    words = family.wording
    feasible = (words.own or words.equation, f"{words.row} {'=' if family.equalities else '≤'} 0")
    if family.equalities:
        return [feasible]
    complementary = [(words.equation, f"{words.product} = 0")] if is_optimal else []
    return [feasible, (words.equation, f"{words.multiplier} ≥ 0"), *complementary]


def bound_terms(form: Form) -> str:
    """What the bounds add to the right side of identity (10)."""
    terms = ""
    for variable in dict.fromkeys(block.letter for block in form.blocks if block.bounds()):
        letter, subscript = variable[0], variable[1:]
        terms += f" + Σ{subscript or '_v'} R({variable}) ({letter}'{subscript} − {variable})"
    return terms
