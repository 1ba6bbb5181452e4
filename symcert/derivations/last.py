"""A claim about the last member of a range, from the same claim about every member, which induction may give."""

from symcert.exact.syntax import Call, Name, Sum, Tree
from symcert.model.theorems.scope import Scope
from symcert.model.theorems.terms import ZERO, put, sum_over


def generalizing(value: Tree, size: str, letter: str) -> Tree:
    """A witness that g(m) is not negative, whose one need is that no g(i) is.

    With h = min(g, 0), it is Σ h(i), which is zero; plus Σ −h(i) without its last term; plus g(m) − h(m).
    """
    every = put(value, {size: Name(letter)}), ZERO
    others = Call("others", (sum_over(letter, Call("min_second", every)), Name(size)))
    return Sum((sum_over(letter, Call("min_is_second", every)), others, Call("min_first", (value, ZERO))))


def generalized_in(witness: Tree, scope: Scope) -> str | None:
    """The range, if the witness is such a one."""
    match witness:
        case Sum((Call("sum", (Name(letter), _)), _, Call("min_first", (value, _)))):
            size = str(scope.range_of(letter))
            return size if witness == generalizing(value, size, letter) else None
    return None
