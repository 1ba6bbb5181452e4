"""How the values in a formula are spelled: as fractions or as decimals, and rounded if they are long."""

from dataclasses import dataclass

from flint import fmpq

from symcert.exact.grammar import parse
from symcert.exact.printing import decimal_text, rounded, text
from symcert.exact.syntax import Comparison, Negative, Number, Product, Sum, Tree, mapped
from symcert.exact.values import Value
from symcert.exact.writing import factors_of, unsigned
from symcert.render.trees import Known

LONGEST_DECIMAL = 17
"""Characters: enough for a float as it prints, so that data are not rounded."""
LONGEST_EXPRESSION = 600
"""Characters: about seven lines, past which nobody reads a formula."""
ROUNDED, LEFT_OUT = "≈", "…"


@dataclass(frozen=True)
class Numerals:
    """One style for a whole proof, so that 7/5 never stands beside 1.7.

    With `decimals`, a number is a decimal wherever that ends. A fraction has at most `longest` characters.
    """

    decimals: bool = False
    longest: int = 17

    def exact(self, number: fmpq) -> str | None:
        """Its text, unless that is too long."""
        most = max(self.longest, LONGEST_DECIMAL)
        if number.height_bits() > 4 * most:  # a digit has under four bits
            return None
        fraction, decimal = text(number), decimal_text(number)
        as_decimal = decimal if "/" not in decimal and len(decimal) <= most else None
        as_fraction = fraction if len(fraction) <= self.longest else None
        return (as_decimal or as_fraction) if self.decimals else (as_fraction or as_decimal)

    def shows(self, value: Value) -> bool:
        """Whether it is printed exactly."""
        return self.exact(value) is not None if isinstance(value, fmpq) else len(text(value)) <= LONGEST_EXPRESSION

    def tree(self, value: Value) -> Tree:
        if not isinstance(value, fmpq):
            return parse(text(value)) if self.shows(value) else Number(LEFT_OUT)
        if exact := self.exact(value):
            return parse(exact)
        return Number(f"{ROUNDED}{'−' if value < 0 else ''}{rounded(abs(value))}")

    def spelled(self, formula: Tree | Comparison) -> Tree | Comparison:
        """The formula with a tree in place of each known value."""
        if isinstance(formula, Comparison):
            return Comparison(self._whole(formula.left), formula.operator, self._whole(formula.right))
        return self._whole(formula)

    def _whole(self, tree: Tree) -> Tree:
        return self.tree(tree.value) if isinstance(tree, Known) else self._part(tree)

    def _part(self, tree: Tree) -> Tree:
        if isinstance(tree, Known):
            found = self.tree(tree.value)
            return _bracketed(found) if isinstance(found, Number) and found.written.startswith(ROUNDED) else found
        if isinstance(tree, Product):
            first, *rest = tree.factors
            return Product((self._first_factor(first), *map(self._later_factor, rest)))
        return mapped(tree, self._part)

    def _later_factor(self, tree: Tree) -> Tree:
        """A fraction is kept together, or its denominator would be taken for that of the whole product."""
        found = self._part(tree)
        return _bracketed(found) if isinstance(tree, Known) and isinstance(found, Product | Negative) else found

    def _first_factor(self, tree: Tree) -> Tree:
        """So is a fraction with parameters or a sign. Any other is set as a coefficient."""
        found = self._part(tree)
        is_plain = not isinstance(tree, Known) or (isinstance(tree.value, fmpq) and tree.value > 0)
        return found if is_plain or not factors_of(unsigned(found)[1])[1] else _bracketed(found)


def _bracketed(tree: Tree) -> Tree:
    """A sum of one term is set in brackets wherever a sum would be."""
    return Sum((tree,))
