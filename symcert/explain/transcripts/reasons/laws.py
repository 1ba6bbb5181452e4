"""One use of a law of roots, log or exp, or of the mean value theorem, as a sentence."""

from flint import fmpq

from symcert.exact.functions import Exponential, Radical, exp, log
from symcert.exact.laws import Slope, Step, mean_value
from symcert.exact.printing import text
from symcert.exact.relations import SYMBOLS, Relation
from symcert.exact.syntax import Call, Comparison, Name, Negative, Number, Sum, Tree
from symcert.exact.values import Value, derivative, substitute, symbol
from symcert.explain.transcripts.reasons.algebra import Algebra
from symcert.explain.transcripts.reasons.sentences import Sentence
from symcert.explain.transcripts.reasons.structure import scaled, turned
from symcert.render.proof import Line, say
from symcert.render.trees import known, total

BY_LOGARITHMS, BY_SUBSTITUTION = "by the laws of logarithms", "by substitution"
_WHY = {
    "evaluated": "by evaluation",
    "attained": "by definition",
    "rewritten": BY_SUBSTITUTION,
    "log_of_product": BY_LOGARITHMS,
    "exp_bound": "by Taylor's theorem",
    "log_bound": "as log lies below its tangent at 1",
}
_OF_BOTH_SIDES = {"raised": "powers", "exponentiated": "exponentials", "logarithms": "logarithms"}


def why(step: Step) -> str:
    """A clause for a law. It is empty if the law goes without saying, or needs a sentence."""
    return sign_of_function(step.arguments[-1]) if step.law in ("bounded", "named") else _WHY.get(step.law, "")


def sign_of_function(value: Value) -> str:
    """Why a root, an exponential, a maximum or a minimum has the bounds that it has.

    The value may be a polynomial in functions of one kind.
    """
    function = None if isinstance(value, fmpq) else value.variables[0]
    if isinstance(function, Exponential):
        return "as exp is positive"
    return "as a root is not negative" if isinstance(function, Radical) else "by definition"


def by_law(step: Step, algebra: Algebra, earlier: list[Sentence]) -> Sentence:
    """From then on, `algebra` prints what the law gives in the law's own form, unless it has had another `earlier`."""
    needs, gives = tuple(step.deduction.needs), tuple(step.deduction.gives)
    said = {scaled(one).value for sentence in earlier if sentence.line for one in sentence.gives}
    if (sides := _sides(step)) and scaled(gives[0]).value not in said:
        algebra.spell(gives[0].value, *sides)
    if step.law == "named":
        name, value = step.arguments
        facts = say(t", so that {algebra.all_of(gives[1:])}") if gives[1:] else ()
        line = say(t"Write ${Name(name)} = {value}${facts}.")
    elif step.law in _OF_BOTH_SIDES:
        a, operator, b = step.arguments[:3]
        before, after = Comparison(known(a), operator, known(b)), algebra.stated(gives[0])
        aside = ", whose sides are not negative," if step.law == "raised" else ""
        line = say(t"Taking {_OF_BOTH_SIDES[step.law]} in {before}{aside} gives {after}.")
    else:
        line = with_reason(why(step), gives, algebra) if why(step) else ()
    return Sentence(needs, gives, line, why(step), is_identity=step.law == "log_of_product")


def with_reason(reason: str, relations: tuple[Relation, ...], algebra: Algebra) -> Line:
    stated = algebra.all_of(relations) or say(t"{algebra.stated(relations[0])}")
    return say(t"{reason[0].upper()}{reason[1:]}, {stated}.")


def _sides(step: Step) -> tuple[Tree, Tree] | None:
    """The two sides of what a law gives, as a textbook has them."""
    match step.law, step.arguments:
        case "log_bound", (w, _):
            is_simpler = len(text(w - 1)) <= len(text(w))
            return known(log(w)), known(w - 1) if is_simpler else Sum((known(w), Negative(Number("1"))))
        case "exp_bound", (w, *_):
            return known(exp(w)), known(exp(w) - step.deduction.gives[0].value)
        case "log_of_product", (a, b):
            return _log(a * b), total([_log(a), _log(b)])
        case "logarithms", (a, _, b):
            return known(log(a)), known(log(b))
        case "exponentiated", (a, _, b):
            return known(exp(a)), known(exp(b))
        case "raised", (a, _, b, power):
            return known(a**power), known(b**power)
    return None


def _log(value: Value) -> Tree:
    return Call("log", (known(value),))


def by_slope(slope: Slope, algebra: Algebra) -> Sentence:
    f, x, xi = slope.value, slope.name, slope.between
    needs, _, _, gives = mean_value(f, x, slope.start, slope.side, slope.operator, xi)
    rate = substitute(derivative(f, x), {x: symbol(xi)})
    operator = slope.operator if slope.side == ">" else turned(Relation(rate, slope.operator)).operator
    line = say(
        t"At every {Name(xi)} between {slope.start} and {Name(x)}, the derivative of {f} in {Name(x)} is "
        t"${rate} {SYMBOLS[operator]} 0$. So by the mean value theorem, {algebra.all_of(gives)}."
    )
    outer = (one for one in slope.premises if isinstance(one, Relation) and one in slope.proof.premises)
    return Sentence((*needs, *outer), tuple(gives), line)
