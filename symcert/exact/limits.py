"""The stated limits on input, and on the work of deciding a sign."""

from symcert.errors import UndecidedError

DIGITS = 1_000_000
"""In one numerator or denominator."""
EXPONENT = 10_000
"""After `e` or `^`."""
NESTING = 50
"""Of brackets, signs and powers in a value, and of lists and mappings in a file."""
GROWTH = 200_000_000
"""Bits by which arithmetic may make the values of one problem or solution longer than their text."""
ROOM = 4000
"""Bits that any number, name or operator may take before it counts towards GROWTH."""
ROOM_IN_ALL = 2_000_000_000
"""The most of that ROOM for one column. A fit takes about ten times the room of its longest column."""
REGROUPED = 8_000_000_000
"""Bits in the entries of a column, once those that are to be summed together have a common denominator."""
NAMES = 200
"""Parameters, together with any variables that are not those of a linear or quadratic program."""
CANCELLING_DEGREE = 8
"""Of the parts of a formula that turns out to be quadratic, such as (u + 1)^3 − u^3."""
DEGREE = 100
"""Of any polynomial met while reading or checking."""
TERMS = 20_000
"""Of any polynomial met while reading or checking."""
TERM_PRODUCTS = 4_000_000
"""Pairs of terms in one multiplication."""
PRODUCT_BITS = 1_000_000_000
"""In the coefficients of all those pairs."""
FUNCTIONS = 2_000
"""Applications of sqrt, log, exp, max and min inside one such function, once it is written out."""
ROOT = 100
"""The highest index of a root. A power whose exponent has a larger denominator needs a positive base."""
PRECISION = 2**17
"""Bits to which a constant is enclosed, to tell its sign."""
EXPONENTIAL = 10**12
"""The size of the argument of an exponential that is enclosed."""
ALGEBRAIC_DEGREE = 64
"""The product of the indices of the roots that are eliminated to show that a constant is zero."""
ALGEBRAIC_TERMS = 200_000
"""That eliminating one of those roots may give."""
FACTORED_BITS = 200_000
"""In all the coefficients of a polynomial of degree two or more whose sign is asked."""
SPLITS = 500
"""Case distinctions spent on convexity."""
ELIMINATING = 40_000_000
"""Operations on small numbers, about a minute's worth, spent on convexity where floats cannot tell."""
DENSE_RANK = 2_000
"""Rows of a singular Hessian whose rank is taken as that of a dense matrix."""
SEARCHING = 20_000
"""Units of work, each about a millisecond's worth, spent on the search for one sign."""
COMBINING = 10_000_000
"""Operations on small numbers, about a second's worth, spent on one search for a combination of products."""
ISOLATING = 50_000_000
"""Operations on small numbers spent on the real roots of one polynomial, or on telling several apart."""
PRODUCTS = 400
"""Products of assumptions and squares tried for one sign in several parameters."""
PIECES = 20_000
"""Pieces of a region looked at to see whether cases cover it."""
INSTANCES = 1_000_000
"""Values that the indices of one claim take, in its sums and after `for all`."""
SYMBOLIC_ROWS = 200
"""Rows of a problem whose inputs x have parameters."""


def swells(longest: int, count: int, total: int) -> bool:
    """Whether numbers of `total` bits outgrow four times that, by over GROWTH, if each gets the `longest` length.

    Each has its ROOM besides, until there are so many that this alone would fill memory.
    """
    return longest * count > 4 * total + GROWTH + min(ROOM * count, ROOM_IN_ALL)


class Effort:
    """A count of work, which does not depend on the machine, so that a verdict does not either."""

    def __init__(self, most: int, what: str) -> None:
        self.most, self.what, self.spent = most, what, 0

    def spend(self, amount: int) -> None:
        self.spent += amount
        if self.spent > self.most:
            raise UndecidedError(f"it needs over {self.most:,} {self.what}")
