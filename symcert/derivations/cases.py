"""Where to tell cases apart. A split is a pair s, t, whose cases are s <= t and s > t."""

from collections.abc import Iterator

from symcert.derivations.evident import Evident
from symcert.derivations.order import Order
from symcert.exact.syntax import Call, Comparison, Tree
from symcert.model.theorems.terms import ZERO, Position, free

type Split = tuple[Tree, Tree]


def likely_splits(parts: list[Tree], evident: Evident) -> Iterator[Split]:
    """Those that would settle a kink among some `parts`, or the condition of a fact."""
    goal = evident.goal
    for part in parts:
        if isinstance(part, Call) and not goal.scope.running(free(part) - evident.fixed):
            if part.function == "abs":
                yield part.arguments[0], ZERO
            elif part.function in ("max", "min"):
                yield part.arguments[0], part.arguments[1]
    for key, fact in evident.facts.items():
        if key in goal.facts and goal.facts[key].conditions and key.startswith(("(", "given")):
            for tree in evident.instances(fact, {}, list(map(Position, goal.fixed))):
                for need in evident.read(tree).needs:
                    yield from _settling(need.relation)


def index_splits(order: Order) -> Iterator[Split]:
    """Those that are sure to be needed, and so are taken before any search.

    A fact may have i < j where the goal has i != j. An induction's hypothesis may have i <= j where the goal has
    i <= j + 1.
    """
    goal = order.goal
    conditions = [c for key, fact in goal.facts.items() if key.startswith("(") for c in fact.conditions]
    if any(c.operator in ("<", ">") and order.decides(c) is not None for c in conditions):
        for one, operator, other in order.stated:
            if operator == "!=":
                yield from _settling(Comparison(one.tree, operator, other.tree))
    for key, fact in goal.facts.items():
        if key.startswith("given") and set(fact.variables) <= set(goal.fixed):
            for condition in fact.conditions:
                if order.decides(condition) is False:
                    yield from _settling(condition)


def _settling(relation: Comparison) -> Iterator[Split]:
    """Splits that together decide a relation."""
    if relation.operator in ("<=", ">", "==", "!="):
        yield relation.left, relation.right
    if relation.operator in (">=", "<", "==", "!="):
        yield relation.right, relation.left
