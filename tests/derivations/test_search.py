"""A user's theorems get the right verdict, with a derivation, a counterexample or advice."""

import re

import pytest
from terms import claim

import symcert
from symcert import InputError, Theorem
from symcert.kernel.theorems import judge

CONVEX = "f(t*u + (1-t)*v) <= t*f(u) + (1-t)*f(v) if 0 <= t <= 1"
MIDPOINT = "f((a + b)/2) <= (f(a) + f(b))/2"
TRUE = [
    ("w[i] > 0", "sum(i, w[i]) >= w[j]"),
    ("", "sum(i, x[i+1] - x[i]) == x[m+1] - x[1]"),
    ("", "sum(i, i) == m*(m + 1)/2"),
    ("", "sum(i, sum(j, A[i,j])) == sum(i, sum(j, A[j,i]))"),
    ("", "abs(sum(i, x[i])) <= sum(i, abs(x[i]))"),
    ("", "sum(i, x[i])^2 <= m*sum(i, x[i]^2)"),
    ("x[1] >= 0; x[i] <= x[i+1] if i < m", "x[i] >= 0"),
    ("x[i] == i", "x[i+1] == x[i] + 1 if i < m"),
    ("p[i] > 0; q[i] > 0; sum(i, p[i]) == sum(i, q[i])", "sum(i, p[i]*log(q[i]/p[i])) <= 0"),
    ("t > 0", "log(2*t + 2) == log(2) + log(t + 1)"),
    ("", "exp(s)*exp(t) >= 1 + s + t"),
    ("x[i] < x[j] if i < j", "x[i] != x[j] if i != j"),
    ("", "(a + b + c)^10 >= 0"),
    ("x[i] >= 0; sum(i, x[i]) <= 0", "x[i] == 0"),
    ("V <= (b - c)*(c - a)", "V <= (b - a)^2/4"),
    ("", "a^2 + 4*b^2 + 9*c^2 + 4*a*b >= 6*a*c + 12*b*c"),
    ("x[i] <= x[i+1] if i < m", "x[1] <= x[m]"),
    ("x[1] <= 2; 2*x[i+1] <= x[i] + 2 if i < m", "x[m] <= 2"),
    (f"{CONVEX} for all t, u, v", MIDPOINT),
    ("f(s) <= f(t) if s <= t for all real s and t", "f(t) <= f(t + 1)"),
    ("f(t) >= x[i] for all i, t", "sum(i, f(y[i])) >= sum(i, x[i])"),
    ("f(t) >= log(t) if t > 0 for all t", "f(1) >= 0"),
]
FALSE = [
    ("x[i] == i", "x[i+1] == x[i] if i < m", "m = 2"),
    ("y[i] == f(i)", "y[i] == y[j]", "m = 2"),
    ("", "sum(i, x[i])^2 <= 5*sum(i, x[i]^2)", "m = 6"),
    ("x[i] >= 0", "x[i+1] >= 0", r"x\[2\] = -"),
    ("", "x[i]^2*(m - 1) <= -(m - 1)^2 if i >= 1", r"m = 2, x = \[\S+, \S+\]"),
    (CONVEX, MIDPOINT, "t, u, v are single numbers.*`for all t, u, v`"),
    ("x[i] <= x[i+1] if i < m", "x[m] <= x[1]", "m = 2"),
    ("", "t/t == 1", "t = 0: it is not defined"),
    ("t >= 0", "0*log(t) == 0", "t = 0: it is not defined"),
    ("", "sqrt(t^2) == t", "t = -"),
    ("t > 0", "log(t) >= t - 1", "t = "),
    ("w[i] >= 0", "sum(i, w[i]/sum(j, w[j])) == 1", r"w = \[0\]: it is not defined"),
]


@pytest.mark.parametrize(("assume", "show"), TRUE)
def test_a_true_step_is_derived_with_no_hint(assume, show):
    assert symcert.transcript(claim(assume, show)).verdict.proved


@pytest.mark.parametrize(("assume", "show", "where"), FALSE)
def test_a_false_step_gets_a_counterexample(assume, show, where):
    verdict = symcert.transcript(claim(assume, show)).verdict
    assert verdict.status == "rejected"
    assert re.search(where, str(verdict)), verdict


def test_a_false_step_is_no_fact_for_the_next():
    assert [failure.condition for failure in symcert.check(claim("", "t > 1; t > 0")).failures] == ["S1", "S2"]


def test_what_is_neither_derived_nor_refuted_is_undecided_and_shows_its_remainder(monkeypatch):
    monkeypatch.setattr("symcert.derivations.examples.Examples.find", lambda *_: None)
    monkeypatch.setattr("symcert.derivations._derived", lambda *_, **__: None)
    verdict = symcert.check(claim("sum(i, x[i]) == 0", "sum(i, x[i] + y[i]) == 0"))
    assert verdict.status == "undecided"
    assert "leaves sum(i, y[i])" in str(verdict) and "`by:`" in str(verdict)


def test_a_hypothesis_for_all_numbers_is_used_only_where_its_conditions_hold(monkeypatch):
    monkeypatch.setattr("symcert.derivations._WORK", dict.fromkeys(range(4), 2000))
    theorem = claim("f(t) >= 0 if t > 0 for all t", "f(a^2 + 1) >= 0; f(t) >= 0")
    assert [outcome.check.holds for outcome in judge(theorem).outcomes] == [True, False]
    verdict = symcert.check(theorem)
    assert verdict.status == "undecided" and "no counterexample can be checked" in str(verdict)


def test_a_hint_gives_the_values_of_a_for_all():
    def hinted(by):
        step = {"that": "c >= 3", "by": by}
        return symcert.transcript(Theorem(assume={"top": "c >= 6*t - 3*t^2 for all t"}, show=[step]))

    assert hinted("top(1)").verdict.proved
    assert r"\text{for all real}" in hinted("top(1)").latex()
    with pytest.raises(InputError, match=r"as in top\(t\)"):
        hinted("top")


def test_an_instance_meets_the_conditions_of_the_hypotheses_where_it_can():
    assert judge(claim("y >= t if 4 < t", "y^2 >= 0")).instance.values["t", ()] > 4
    assert judge(claim("y >= t if t^2 < 0", "y^2 >= 0")).instance is not None


def test_what_is_too_large_to_expand_is_given_up_at_once():
    large = claim("", "(a + b + c + d + e + f + g + h)^5*(p + q + r + s + t + u + v + w)^5 > 0")
    assert "too many terms" in str(symcert.check(large))
    with pytest.raises(InputError, match="exponent"):
        symcert.check(Theorem(show=[{"that": "t^2 >= 0", "by": "t^999999998"}]))
