"""A user's formula is printed as it was meant, in every notation."""

from random import Random

import pytest

from symcert.exact.grammar import parse, parse_comparisons
from symcert.exact.reading import Reader
from symcert.exact.syntax import Name, Negative, Number, Power, Product, Reciprocal, Sum
from symcert.exact.writing import written
from symcert.render.formulas import as_tex, as_text
from symcert.render.latex import latex
from symcert.render.proof import Equation, Proof, Reference, math, paragraph

PRINTED = [
    ("(x1-1)^2+(x2-2.5)^2", "(x₁ − 1)² + (x₂ − 2.5)²", "(x_{1} - 1)^{2} + (x_{2} - 2.5)^{2}"),
    ("lambda[i,j]*theta'[i]", "λᵢⱼ θ′ᵢ", r"\lambda_{ij} \theta'_{i}"),
    ("eta[j - 1] - g[b,j+1]", "ηⱼ₋₁ − g_{b,j+1}", r"\eta_{j-1} - g_{b,j+1}"),
    ("sum(i, x[i])*x[i]", "(Σᵢ xᵢ) xᵢ", r"\Bigl(\sum_{i} x_{i}\Bigr) x_{i}"),
    ("sum(i, x[i])^2", "(Σᵢ xᵢ)²", r"\Bigl(\sum_{i} x_{i}\Bigr)^{2}"),
    ("sum(i, x[i] + 1)/2", "½ Σᵢ (xᵢ + 1)", r"\frac{1}{2} \sum_{i} (x_{i} + 1)"),
    ("sum(i, x[i])/x[i]", "(Σᵢ xᵢ)/xᵢ", r"\frac{\sum_{i} x_{i}}{x_{i}}"),
    ("a/b*c", "a c/b", r"\frac{a c}{b}"),
    ("a/b/c", "a/(b c)", r"\frac{a}{b c}"),
    ("2*3*-t", "2 · 3 (−t)", r"2 \cdot 3 (-t)"),
    ("24/19*t", "(24/19) t", r"\frac{24}{19} t"),
    ("a - (b - c) - -d", "a − (b − c) − (−d)", "a - (b - c) - (-d)"),
    ("(-a)^2 - a^2^3", "(−a)² − a^(2³)", "(-a)^{2} - a^{2^{3}}"),
    ("sqrt(a + b)*log(a)", "√(a + b) log(a)", r"\sqrt{a + b} \log (a)"),
    ("unit_cost*t", "unit_cost t", r"\mathit{unit\_cost} \, t"),
]


@pytest.mark.parametrize(("source", "text", "tex"), PRINTED)
def test_a_formula_is_set_as_in_print(source, text, tex):
    assert (as_text(parse(source)), as_tex(parse(source))) == (text, tex)


def test_what_stands_in_brackets_is_never_a_command():
    assert "\\" not in as_tex(Name("x", (r"\input{a}$%",))) and "$" not in as_tex(Name("x", ("$",)))


def test_written_text_reads_back_to_the_same_value():
    random, reader = Random(0), Reader("abcdefghijklmnop")

    def tree(depth):
        if depth == 0:
            return random.choice([Name(random.choice(reader.known[:4])), Number(str(random.randint(2, 9)))])
        one, other = tree(depth - 1), tree(random.randrange(depth))
        divisor = Reciprocal(one) if reader.evaluate(one) != 0 else one
        options = Sum((other, one)), Product((one, other)), Product((other, divisor)), Negative(one), divisor
        return random.choice([*options, Power(one, Number("2"))])

    for each in (tree(4) for _ in range(150)):
        assert reader.evaluate(parse(written(each))) == reader.evaluate(each), written(each)


def test_a_long_display_is_broken_and_cited_by_its_label():
    (long,) = parse_comparisons("t == " + " + ".join(f"x[{k}]*(y[{k}] - z)" for k in range(24)))
    blocks = Equation(math(t"{long}"), "my_sum"), paragraph(t"By {Reference('(my_sum)')}.", lead="Proof.")
    source = latex(Proof("", blocks), "p", fragment=True)
    assert 3 <= source.count("\\\\\n") <= 5
    assert r"\tag{my\_sum}\label{p:my-sum}" in source
    assert r"\textbf{Proof.} By \eqref{p:my-sum}." in source
