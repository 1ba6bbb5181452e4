"""Long fractions are written in lowest terms, as Python's own fractions are."""

from fractions import Fraction
from random import Random

from symcert.exact.column import Column
from symcert.files.saving import as_texts


def test_fractions_over_a_long_denominator():
    random = Random(0)
    one, other = random.getrandbits(1500), random.getrandbits(1500)
    bottom = 360 * one * other
    tops = [random.getrandbits(3000) * random.choice([-1, 1, 8, -45]) for _ in range(40)]
    tops += [0, one, -7 * other, bottom, -3 * bottom, bottom // 2, 1, tops[0]]
    assert as_texts(Column(tops, [bottom])) == [str(Fraction(top, bottom)) for top in tops]
