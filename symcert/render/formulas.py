"""A user's own formula, from its tree, as it is set in print: `theta'[i]` is θ′ᵢ, and `sum(i, …)` is Σᵢ."""

import re

from symcert.exact.relations import SYMBOLS
from symcert.exact.syntax import Call, Comparison, Name, Number, Power, Sum, Tree, subtrees
from symcert.exact.writing import Writer, factors_of, unsigned, written


def commands(table: str) -> dict[str, str]:
    """The TeX for some characters, from a table in which each is followed by the name of its command."""
    return {entry[0]: f"\\{entry[1:]} " for entry in table.split()}


LETTERS = commands(
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho ςvarsigma "
    "σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega ℓell"
)
"""The TeX for each letter that is not Latin."""
_GREEK = {code.strip("\\ "): letter for letter, code in LETTERS.items() if letter != "Σ"} | {"epsilon": "ε", "phi": "φ"}
_SUBSCRIPTS = dict(zip("0123456789+−aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"))
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_TEX_OPERATORS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "==": "="}
_LONGEST_FRACTION = 140
"""Characters of TeX. A longer fraction is set on the line, where it can be broken."""


def as_text(tree: Tree | Comparison) -> str:
    """For a terminal.

    >>> from symcert.exact.grammar import parse
    >>> as_text(parse("sum(i, w[i]*(theta'[i] - y[i])^2)/2 - lambda[i,j]*x1/3"))
    '½ Σᵢ wᵢ (θ′ᵢ − yᵢ)² − λᵢⱼ x₁/3'
    """
    return _Text().write(tree)


def as_tex(tree: Tree | Comparison) -> str:
    """For LaTeX, MathJax and MathML alike."""
    return _Tex().write(tree)


def notation_as_text(notation: str) -> str:
    """A formula of ours, with its subscripts and powers set as those of a tree are.

    >>> notation_as_text("Σ_j λ_ij (q'_{k+1})^2")
    'Σⱼ λᵢⱼ (q′ₖ₊₁)²'
    """
    lowered = re.sub(r"_(?:\{([^{}]*)\}|([a-z0-9]+))", lambda found: _Text().lowered(found[1] or found[2]), notation)
    raised = re.sub(r"\^([0-9]+|\*)", lambda found: found[1].translate(_SUPERSCRIPTS), lowered)
    return raised.replace("'", "′")


def subscript(number: int) -> str:
    return _Text().lowered(str(number))


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def _is_sum(tree: Tree) -> bool:
    return isinstance(tree, Call) and tree.function == "sum" and len(tree.arguments) == 2


def _parts(name: Name) -> tuple[str, int, list[str]]:
    """A name's letter or word, how many primes it has, and its subscripts. `x1` and `x_1` have the subscript 1."""
    stem, subscripts = name.name.rstrip("'"), [index.replace(" ", "") for index in name.indices]
    found = re.fullmatch(r"([^\W\d_]+)(?:([0-9]+)|_([0-9]+(?:_[0-9]+)*))", stem)
    if found and not subscripts and len(_GREEK.get(found[1], found[1])) == 1:
        stem, subscripts = found[1], (found[2] or found[3]).split("_")
    return _GREEK.get(stem, stem), name.name.count("'"), subscripts


def _joined(subscripts: list[str]) -> str:
    """Single characters need no comma between them."""
    return ("" if all(len(subscript.rstrip("'")) == 1 for subscript in subscripts) else ",").join(subscripts)


class _Text(Writer):
    minus, times = "−", "·"

    def operator(self, operator: str) -> str:
        return SYMBOLS[operator]

    def name(self, name: Name) -> str:
        stem, primes, subscripts = _parts(name)
        return stem + "′" * primes + self.lowered(_joined(subscripts))

    def lowered(self, text: str) -> str:
        text = text.replace("-", "−").replace("'", "′")
        if all(character in _SUBSCRIPTS for character in text):
            return "".join(_SUBSCRIPTS[character] for character in text)
        return f"_{text}" if len(text) == 1 else f"_{{{text}}}"

    def call(self, call: Call) -> str:
        match call.function, call.arguments:
            case "sum", (index, body):
                return f"{self.sigma(_index(index))} {self.term(body)}"
            case "others", (Call("sum", (index, body)), skipped):
                return f"{self.sigma(f'{_index(index)}≠{_index(skipped)}')} {self.term(body)}"
            case "abs", (argument,):
                return self.absolute(self.write(argument))
            case "sqrt", (argument,):
                return self.root(argument)
        return self.function(call.function) + self.bracketed(", ".join(map(self.write, call.arguments)))

    def sigma(self, index: str) -> str:
        return "Σ" + self.lowered(index)

    def absolute(self, inner: str) -> str:
        return f"|{inner}|"

    def root(self, argument: Tree) -> str:
        return "√" + self.closed(argument)

    def function(self, name: str) -> str:
        return self.name(Name(name))

    def closed(self, tree: Tree) -> str:
        is_open = _runs_on(tree) or (isinstance(tree, Call) and tree.function == "sqrt")
        is_long_number = isinstance(tree, Number) and "e" in tree.written.lower()
        return self.bracketed(self.write(tree)) if is_open or is_long_number else super().closed(tree)

    def power(self, base: Tree, exponent: Tree) -> str:
        if isinstance(exponent, Number) and exponent.written.isdigit():
            return self.closed(base) + exponent.written.translate(_SUPERSCRIPTS)
        return super().power(base, exponent)

    def quotient(self, above: list[Tree], below: list[Tree]) -> str:
        """A numeric divisor joins the number that a product starts with, and goes in front of a sum."""
        above = above or [Number("1")]
        if not below:
            return self.product(above)
        has_number = isinstance(above[0], Number) and len(above) > 1
        has_sum = any(_is_sum(part) for factor in above for part in subtrees(factor))
        if all(isinstance(factor, Number) for factor in below) and (has_number or has_sum):
            top, rest = (above[0], above[1:]) if has_number else (Number("1"), above)
            return self.beside(self.coefficient(top, below), self.product(rest))
        return self.fraction(above, below)

    def product(self, factors: list[Tree]) -> str:
        """A sum reaches to the end of its product, so one that is followed by a factor needs brackets."""
        text = self.term(factors[-1])
        for factor in reversed(factors[:-1]):
            text = self.beside(self.closed(factor) if _runs_on(factor) else self.term(factor), text)
        return text

    def beside(self, left: str, right: str) -> str:
        return f"{left} {self.times} {right}" if re.match(r"[0-9.½]", right) else f"{left} {right}"

    def coefficient(self, top: Tree, below: list[Tree]) -> str:
        text = self.fraction([top], below)
        return "½" if text == "1/2" else self.bracketed(text)

    def fraction(self, above: list[Tree], below: list[Tree]) -> str:
        top = self.bracketed(self.product(above)) if _runs_on(above[-1]) else self.product(above)
        if len(below) > 1:
            return f"{top}/{self.bracketed(self.product(below))}"
        return f"{top}/{self.write(below[0]) if isinstance(below[0], Power) else self.closed(below[0])}"


def _runs_on(tree: Tree) -> bool:
    return _is_sum(tree) or (isinstance(tree, Call) and tree.function == "others")


def _index(tree: Tree) -> str:
    return written(tree).replace(" ", "")


class _Tex(_Text):
    minus, times = "-", r"\cdot"

    def operator(self, operator: str) -> str:
        return _TEX_OPERATORS.get(operator, operator)

    def number(self, number: Number) -> str:
        digits = number.written.replace("≈", r"\approx ").replace("−", "-").replace("…", r"\dots ")
        return re.sub(r"(?<=[0-9.])[eE]\+?(-?[0-9]+)", r" \\times 10^{\1}", digits)

    def name(self, name: Name) -> str:
        stem, primes, subscripts = _parts(name)
        word = self.letters(stem) if len(stem) == 1 else rf"\mathit{{{self.letters(stem)}}}"
        return word + "'" * primes + self.lowered(_joined(subscripts))

    def term(self, tree: Tree) -> str:
        """A fraction that is kept together as a sum of one term needs no brackets when it is stacked."""
        match tree:
            case Sum((only,)) if not unsigned(only)[0] and factors_of(only)[1]:
                stacked = self.fraction(*factors_of(only))
                return stacked if stacked.startswith(r"\frac") else super().term(tree)
        return super().term(tree)

    def letters(self, text: str) -> str:
        """Whatever stands in a name or its brackets is set as text, and never read as a command."""
        known = LETTERS | {"_": r"\_", "≠": r"\ne "}
        return "".join(known.get(c, c if c.isalnum() or c in "+-,'" else "?") for c in text).rstrip()

    def lowered(self, text: str) -> str:
        return f"_{{{self.letters(text)}}}" if text else ""

    def sigma(self, index: str) -> str:
        return r"\sum" + self.lowered(index)

    def absolute(self, inner: str) -> str:
        return rf"\left\vert {inner} \right\vert " if _is_tall(inner) else rf"\lvert {inner} \rvert "

    def root(self, argument: Tree) -> str:
        return rf"\sqrt{{{self.write(argument)}}}"

    def function(self, name: str) -> str:
        return f"\\{name} " if name in ("log", "exp", "max", "min") else super().function(name)

    def bracketed(self, text: str) -> str:
        """Brackets of a fixed size, unlike \\left and \\right, let a line be broken between them."""
        return rf"\Bigl({text}\Bigr)" if _is_tall(text) else f"({text})"

    def power(self, base: Tree, exponent: Tree) -> str:
        text = self.closed(base)
        if isinstance(base, Name) and "'" in text:
            text = f"({text})"
        return f"{text}^{{{self.write(exponent)}}}"

    def beside(self, left: str, right: str) -> str:
        if re.match(r"[0-9.]|\\frac\{[0-9]", right):
            return rf"{left} \cdot {right}"
        return rf"{left} \, {right}" if r"\mathit" in left + right else f"{left} {right}"

    def coefficient(self, top: Tree, below: list[Tree]) -> str:
        return self.fraction([top], below)

    def fraction(self, above: list[Tree], below: list[Tree]) -> str:
        top, bottom = (self.write(part[0]) if len(part) == 1 else self.product(part) for part in (above, below))
        if max(len(top), len(bottom)) > _LONGEST_FRACTION:
            return super().fraction(above, below)
        return rf"\frac{{{top}}}{{{bottom}}}"


def _is_tall(tex: str) -> bool:
    return r"\sum" in tex or r"\frac" in tex
