"""The stated limits on input, and on the work of deciding a sign."""

DIGITS = 1_000_000
"""In one numerator or denominator."""
EXPONENT = 10_000
"""After `e` or `^`."""
NESTING = 50
"""Of brackets, signs and powers in a value, and of lists and mappings in a file."""
GROWTH = 200_000_000
"""Bits by which arithmetic may make the values of one problem or solution longer than their text."""
NAMES = 200
"""Parameters and variables together."""
DEGREE = 100
"""Of any polynomial met while reading or checking."""
TERMS = 20_000
"""Of any polynomial met while reading or checking."""
TERM_PRODUCTS = 4_000_000
"""Pairs of terms in one multiplication."""
FACTORED_BITS = 200_000
"""In all the coefficients of a polynomial of degree two or more whose sign is asked."""
SPLITS = 500
"""Case distinctions spent on one sign in several parameters."""
PRODUCTS = 400
"""Products of assumptions and squares tried for one sign in several parameters."""
PIECES = 20_000
"""Pieces of a region looked at to see whether cases cover it."""
SYMBOLIC_ROWS = 200
"""Rows of a problem whose inputs x have parameters."""
