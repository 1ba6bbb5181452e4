"""Signs and comparisons at one sample of the parameters."""

from collections.abc import Mapping
from functools import cmp_to_key

from flint import fmpq

from symcert.exact import roots
from symcert.exact.constants import sign_of
from symcert.exact.relations import Relation
from symcert.exact.satisfy import Point
from symcert.exact.values import Value, names, sign, substitute


class Sample:
    """Values of the parameters, of which one may be a `Root`."""

    def __init__(self, point: Point) -> None:
        self.numbers = {name: value for name, value in point.items() if not isinstance(value, roots.Root)}
        self.root = next((value for value in point.values() if isinstance(value, roots.Root)), None)

    def reduced(self, value: Value) -> Value:
        """With the sample put in, but for a parameter that is a root."""
        return substitute(value, self.numbers)

    def sign(self, value: Value) -> int:
        if isinstance(value, fmpq):
            return sign(value)
        if not names(value := self.reduced(value)) or (root := self.root) is None:
            return sign_of(value)
        # The same root again, in an interval that holds no other root of the value.
        cells = (cell for cell in roots.samples([value, root.polynomial]) if isinstance(cell, roots.Root))
        same = next(c for c in cells if c.polynomial == root.polynomial and c.high > root.low and c.low < root.high)
        return roots.holds(Relation(value, ">"), same) - roots.holds(Relation(value, "<"), same)

    def least(self, values: Mapping[int, Value]) -> list[int]:
        """The keys of the least values."""

        def compare(a: Value, b: Value) -> int:
            return self.sign(a - b)

        low = min(values.values(), key=cmp_to_key(compare))
        return [key for key, other in values.items() if not compare(other, low)]
