"""The proof of an inequality reads as a teacher would write it."""

import pytest

from symcert import Inequality, SymcertError, transcript
from symcert.exact.refutations import Factors
from symcert.exact.relations import Relation
from symcert.exact.values import symbol
from symcert.explain.transcripts.reasons import Reasons, _Case, algebra
from symcert.render.text import words


def proof(claim, assume=()):
    text = " ".join(transcript(Inequality(claim, assume)).text().split())
    return text[text.index("Proof.") : text.index("∎")]


@pytest.mark.parametrize(
    ("claim", "assume", "phrases"),
    [
        ("x^4 + y^4 - 4*x*y + 2 >= 0", (), ["The claim holds, since x⁴ + y⁴ − 4 x y + 2 = ", "(x y − 1)²"]),
        ("log(x) <= x - 1", "x > 0", ["As log lies below its tangent at 1, log(x) ≤ x − 1. That is the claim."]),
        ("x*log(x) >= x - 1", "x > 0", ["log(1/x) ≤ 1/x − 1", "x log(x) − (x − 1) = x (1/x − 1 − log(1/x))"]),
        ("log(a*b) == log(a) + log(b)", "a, b > 0", ["The claim holds, by the laws of logarithms."]),
        ("exp(x) + exp(-x) >= 2", (), ["(exp(x) − 1)²/exp(x) ≥ 0, which holds as exp is positive"]),
        (
            "sqrt(a*b) <= (a + b)/2",
            "a, b > 0",
            ["It is defined: a b ≥ 0", "Suppose instead that √(a b) > (a + b)/2.", "(a + b)²/4 < a b", "(a − b)²"],
        ),
        ("log(1 + x) >= x - x^2/2", "x >= 0", ["Case (a): x > 0.", "ξ²/(ξ + 1) ≥ 0", "mean value", "Case (b): x = 0."]),
        ("log(x) >= 0", "log(x) >= 1", ["Write u = log(x). "]),
        ("x^(3/2) >= 3*x/2 - 1/2", "x >= 0", ["Write r = √x", "But (2 r + 1) (r − 1)²/2 ≥ 0, since"]),
        ("0 <= x/(1 + x) < 1", "x >= 0", ["x/(x + 1) ≥ 0", "1/(x + 1) > 0"]),
    ],
)
def test_each_law_is_in_its_own_form_and_nothing_evident_is_argued(claim, assume, phrases):
    rest = text = proof(claim, assume)
    for phrase in phrases:
        assert phrase in rest
        rest = rest[rest.index(phrase) + len(phrase) :]
    assert "expands to 0, yet" not in text and len(text) < 450


def test_a_multiplier_that_is_a_sum_is_in_brackets():
    """Motzkin's polynomial is a sum of squares only after it is multiplied by one."""
    assert "+ 1) (x⁴ y² + x² y⁴ + 1 − 3 x² y²) = " in proof("x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2")


def test_an_identity_is_expanded_as_it_is_printed(monkeypatch):
    monkeypatch.setattr(algebra, "square", lambda tree: tree)
    with pytest.raises(SymcertError, match="a step of the transcript is false"):
        proof("x^4 + y^4 - 4*x*y + 2 >= 0")


@pytest.mark.parametrize(
    "claim",
    [
        "2*sqrt(x)*sqrt(x+1) < 2*x+1",
        "sqrt(x+1) - sqrt(x) < 1/(2*sqrt(x))",
        "sqrt(x+1) - sqrt(x) > 1/(2*sqrt(x+1))",
    ],
)
def test_positive_factors_are_no_reason_for_a_negative_product(claim):
    text = proof(claim, "x > 0")
    assert "< 0, since x > 0" not in text
    assert "Taking powers in 2 x + 1 ≤ 2 √(x + 1) √x, whose sides are not negative, gives 1 ≤ 0." in text


@pytest.mark.parametrize(
    ("claim", "assume", "right", "wrong"),
    [
        ("sqrt(x+1) - sqrt(x) < 1/(2*sqrt(x))", "x > 0", "by the signs of the factors in", "Case"),
        ("sqrt(a) + sqrt(b) <= sqrt(2*(a+b))", "a, b >= 0", "Taking powers", "√a + √b < 0"),
        ("log(x+1) - log(x) < 1/x", "x > 0", "1/x ≠ 0, as a fraction is 0 only where", "real roots"),
        ("log(x) < sqrt(x)", "x > 0", "Here r > 0, since r ≥ 0 and r² > 0.", "given r = 0"),
        ("log(1+x) > x/(1+x)", "x > 0", "1/(x + 1) > 0, since x > ", "1/(x + 1) > 0, since x ≥ −1"),
        ("sqrt(a+b) < sqrt(a) + sqrt(b)", "a, b > 0", "But r₁ ≤ 0", "But r₁ < 0"),
        ("log(a*b) > 0", ("a, b > 0", "log(a) + log(b) > 0"), "given log(a) + log(b) > 0", "logarithms."),
    ],
)
def test_a_reason_suffices_and_does_not_go_in_a_circle(claim, assume, right, wrong):
    text = proof(claim, assume)
    assert right in text and wrong not in text


def test_what_is_contradicted_was_stated_in_that_form():
    before, contradicted = proof("log(x+1) - log(x) < 1/x", "x > 0").split("That contradicts ")
    assert contradicted.strip() in before


def test_a_case_that_clashes_with_a_known_sign_is_not_its_own_reason():
    r = symbol("r")
    apart, zero = Relation(r, "!="), Relation(r, "==")
    (ending,) = Reasons([apart]).told(None, Factors(apart, (zero,)), case=_Case("b", zero))
    assert words(ending) == "That contradicts r ≠ 0."
