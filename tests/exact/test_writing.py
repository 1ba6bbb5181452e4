"""A formula is written with the brackets and indices that its meaning needs."""

import pytest

from symcert.exact.grammar import parse
from symcert.exact.writing import Writer


@pytest.mark.parametrize("formula", ["a - (b + c)", "a*(b + c)", "a/(b + c)", "a/(b*c)", "(-a)^2", "x[i] - x[j]"])
def test_a_formula_reads_back_as_itself(formula):
    tree = parse(formula)
    assert parse(Writer().write(tree)) == tree
