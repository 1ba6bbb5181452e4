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
