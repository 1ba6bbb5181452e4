"""Identities in symbolic competitors."""

import sympy

import symcert
from symcert.exact.region import Region
from symcert.kernel.identity import identity
from symcert.kernel.verdict import status_of


def test_an_identity_with_symbolic_competitors_is_decided_coefficient_by_coefficient():
    u, t = sympy.symbols("u t")
    assert identity("identity", (u + 1) ** 2 - u**2 - 2 * u - 1, [u], Region()).holds
    assert status_of([identity("identity", (u + 1) ** 2 - u**2 - 1, [u], Region())]) == "rejected"
    for assume, status in ("t == 0", "proved"), ("t >= 0", "rejected"):
        region = symcert.Regression([0], ["t"], parameters="t", assume=assume).region
        assert status_of([identity("identity", t * u, [u], region)]) == status


def test_a_coefficient_is_the_sum_of_its_terms_and_has_neither_sign():
    u, t = sympy.symbols("u t")
    region = symcert.Regression([0], ["t"], parameters="t", assume="t == 1").region
    for difference, status in (t * u - u, "proved"), (t * u - 2 * u, "rejected"), (2 * t * u - u, "rejected"):
        assert status_of([identity("identity", difference, [u], region)]) == status
