"""Our own grammar, from text to the trees of `syntax.py`. Text is never evaluated as Python."""

import re
import unicodedata
from typing import NoReturn

from symcert.errors import InputError, quoted
from symcert.exact import limits
from symcert.exact.syntax import Call, Comparison, Name, Negative, Number, Power, Product, Reciprocal, Sum, Tree

NAME = r"[^\W\d]\w*"
NUMBER = re.compile(r"(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([-+]?[0-9]+))?")
"""Its groups are the whole part, the decimal places and the exponent."""
COMMA_IN_A_NUMBER = re.compile(r"(?<=[0-9]),(?!0\s*[<>])[0-9]")
"""A comma between digits, as in `0 <= 1,5*x <= 3`, other than that of `0<a<1,0<b<1`."""
AMBIGUOUS_COMMA = (
    "a comma between digits is ambiguous: write a number with a decimal point and no commas, "
    "or put a space after a comma that separates"
)
ASSUMED_OR_CLAIMED = "may be a condition or a further claim: put a condition after `with`, and a claim before `for all`"

_OPERATORS = ("<", "<=", "==", "!=", ">=", ">")
_FULL_WIDTH = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_PASTED = _FULL_WIDTH | str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "⁄": "/", "∕": "/", "→": "->", "∞": "inf"}
    | {"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "$": " ", "′": "'"}
)
_PASTED |= {  # ½ and its like would pass for names
    ord(sign): "(" + unicodedata.normalize("NFKC", sign).replace("⁄", "/") + ")" for sign in "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
}
_COMMANDS = {"cdot": "*", "times": "*", "left": "", "right": "", "to": "->", "le": "<=", "leq": "<=", "ge": ">="}
_COMMANDS |= {"geq": ">=", "ne": "!=", "neq": "!=", "dfrac": r"\frac", "tfrac": r"\frac"}
_FUNCTIONS = ("sqrt", "log", "ln", "exp", "max", "min")
_COMMANDS |= {name: f" {name}" for name in _FUNCTIONS} | {"lvert": "|", "rvert": "|"}
_MULTIPLE = re.compile(rf"(?<![\w.])([0-9.]+)\\({'|'.join(_FUNCTIONS)})\b")
"""A number and then a function's command. No space may come between them, where a relation would seem to end."""
_BARE_DIGIT = re.compile(rf"\\(?:{'|'.join(_FUNCTIONS)})(?=[0-9])")
"""A function's command and then a digit, which must not become a name such as sqrt2."""
_RAISED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_RAISED, "-0123456789")
_NAME = re.compile(NAME)
_TOKEN = re.compile(rf"{NUMBER.pattern}|{NAME}'*(?:\[[^][]*\])*|\\frac|\*\*|[<>=!]=|\S")
_TWO_SIGNS = re.compile(r"\+\s*[-+]|-\s*\+")
_LONE_SIGN = re.compile(r"[-+]\s")
_THOUSANDS = re.compile(r"(?<=[0-9]),[0-9]{3}(?![0-9])")
_UNIT_FRACTION = re.compile(r"-?1\s*/\s*[0-9]+")
_RAISED_AGAIN = re.compile(r"[({]-?[0-9]+[)}]\s*(\^|\*\*)")
"""An exponent that is closed, as a superscript is, and then another."""
_SEAM = re.compile(r"(?:(?<=[0-9.])\s+|(?<=[01])(?<![\w.][01]))(?=[^\W\d]|√)|(?<=[\w)\]}'|])\s+(?=-\S)")
"""Where one relation may end and the next begin: inside `2 y` or `2 -y`, and inside `0y` or `1y`, which nobody writes.

Python makes those of a list of strings that lacks a comma.
"""
_WORDS = ("and", "or", "for", "if", "iff", "only", "not", "never", "unless", "except", "implies", "then", "when")
"""After a number these are no factors: `t^2 >= 0 only if t > 0` must not become t^2 >= 0*only if t > 0."""
_CLOSING = {"(": ")", "{": "}"}
_ADVICE = {
    r"^[^\W\d]\w*\s*,": "give each name a relation of its own, and put lists in brackets",
    ",": "write decimals with a point, and put lists in brackets",
    "=[<>]": "write <= or >=; what is assumed is stated apart from what follows",
    r"\b(integers?|naturals?|whole)\s+\w+": "a name stands for any real number, and cannot be kept to integers",
    r"\sin|∈": "write a range with inequalities, as in 0 <= x <= 1",
    rf"\b({'|'.join(_FUNCTIONS)}|sin|cos)\s+[\w.]+": "put a function's argument in brackets",
    r"(?<![^\W\d])[A-Za-z]|\)\s*\(|[0-9]\s*[(|]": "write * for a product",
}
"""For a text that cannot be read, by how it ends at the place of the fault."""
_PLUS_OR_MINUS = "+- is ambiguous: write each sign as a case of its own, or leave out the +"


def plain(text: str) -> str:
    """Text as pasted from a paper or typed in full width, in ASCII notation."""
    text = text.translate(_PASTED)
    if "\\" in text:
        text = _MULTIPLE.sub(r"\1\2", _BARE_DIGIT.sub(r"\g<0> ", text))
        text = re.sub(r"\\([a-z]+)", lambda found: _COMMANDS.get(found[1], found[0]), text)
    return re.sub(f"[{_RAISED}]+", lambda found: f"^({found[0].translate(_LOWERED)})", text).strip()


def parse(text: str) -> Tree:
    """The tree of one expression.

    >>> parse("2t")
    Product(factors=(Number(written='2'), Name(name='t', indices=(), symbol=None)))
    """
    parser = _Parser(text)
    tree = parser.sum()
    parser.expect("")
    return tree


def parse_comparisons(text: str) -> list[Comparison]:
    """The links of chains like `0 < a <= b`, which commas or `and` may join."""
    parser = _Parser(text)
    found = parser.chain()
    while parser.token in (",", "and"):
        if COMMA_IN_A_NUMBER.match(parser.text, parser.start):
            raise InputError(AMBIGUOUS_COMMA)
        joiner, chain = parser.take(), parser.chain()
        if joiner == ",":
            _refuse_shared_range(found[-1], chain[0])
        found += chain
    parser.expect("")
    return found


def _refuse_shared_range(before: Comparison, after: Comparison) -> None:
    """`0 < a, b < 1` may say two things or four."""
    two_names = isinstance(before.right, Name) and isinstance(after.left, Name) and before.right != after.left
    if two_names and before.operator[0] == after.operator[0] and before.operator[0] in "<>":
        raise InputError(
            f"{quoted(f'{before.written}, {after.written}')} is ambiguous: write `and` for the comma if these are two "
            "relations, or give each name its own range"
        )


def _refuse_run_together(before: str, middle: str) -> None:
    """`x >= 1 y >= 2` may be two relations, which YAML has folded into one line, or a chain through 1*y.

    `middle` is a value inside a chain, and `before` the rest of the link that it ends. In `0 <= 2 x <= 4` there is no
    doubt, since `0 <= 2` would say nothing.
    """
    depth, bars, has_name = 0, 0, bool(_NAME.search(before))
    for token in _TOKEN.finditer(middle):
        depth += (token[0] in _CLOSING) - (token[0] in _CLOSING.values())
        bars += token[0] == "|"
        has_name = has_name or bool(_NAME.match(token[0]))
        if has_name and not depth and bars % 2 == 0 and _SEAM.match(middle, token.end()):
            raise InputError(
                f"a relation may end after {quoted(before + middle[: token.end()])}: if so, write `and` there, or make "
                "a list; if the value goes on, write * for a product and spaces round a minus"
            )


class _Parser:
    """One text, read by recursive descent with the usual precedence."""

    def __init__(self, text: str) -> None:
        self.text = plain(text)
        self.tokens = _TOKEN.finditer(self.text)
        self.token, self.start, self.depth = "", 0, 0
        self.take()

    def take(self) -> str:
        taken, found = self.token, next(self.tokens, None)
        self.token, self.start = (found[0], found.start()) if found else ("", len(self.text))
        return taken

    def expect(self, token: str) -> None:
        if self.token != token:
            self._fail(repr(token) if token else "an operator or the end")
        self.take()

    def _fail(self, expected: str) -> NoReturn:
        found = quoted(self.token) if self.token else "the end"
        so_far = self.text[max(self.start - 20, 0) : self.start + len(self.token)] if self.token else ""
        advice = next((f" ({advice})" for ending, advice in _ADVICE.items() if re.search(f"({ending})$", so_far)), "")
        raise InputError(f"expected {expected}, found {found}{advice}")

    def chain(self) -> list[Comparison]:
        links: list[Comparison] = []
        start, left = self.start, self.sum()
        while not links or self.token not in (",", "and", ""):
            operator = "==" if self.token == "=" else self.token
            if operator not in _OPERATORS:
                self._fail("one of < <= == != >= >")
            self.take()
            middle, right = self.start, self.sum()
            if self.token in (*_OPERATORS, "="):
                _refuse_run_together(self.text[start:middle], self.text[middle : self.start])
            links.append(Comparison(left, operator, right, self.text[start : self.start].strip()))
            start, left = middle, right
        return links

    def sum(self) -> Tree:
        terms = [self._product()]
        while self.token in ("+", "-"):
            if self.text.startswith("+- ", self.start):  # but a program may join x and -3 as x+-3
                raise InputError(_PLUS_OR_MINUS)
            terms.append(self._product() if self.take() == "+" else Negative(self._product()))
        return terms[0] if len(terms) == 1 else Sum(tuple(terms))

    def _product(self) -> Tree:
        factors = [self._signed(coefficient=True)]
        while self.token in ("*", "/"):
            factors.append(self._signed(coefficient=True) if self.take() == "*" else Reciprocal(self._signed()))
        return factors[0] if len(factors) == 1 else Product(tuple(factors))

    def _signed(self, coefficient: bool = False) -> Tree:
        """A signed power. It may have a `coefficient`, as 2t has, except where that is ambiguous, as in 1/2t."""
        if self.depth > limits.NESTING:
            raise InputError(f"nesting is past the limit of {limits.NESTING}")
        if _TWO_SIGNS.match(self.text, self.start):
            raise InputError(_PLUS_OR_MINUS)
        self.depth += 1
        if self.token in ("+", "-"):
            tree = self._signed(coefficient) if self.take() == "+" else Negative(self._signed(coefficient))
        else:
            is_number, tree = NUMBER.fullmatch(self.token), self._atom()
            if self.token in ("^", "**"):
                self.take()
                tree = Power(tree, self._exponent())
            elif coefficient and is_number and self._takes_a_coefficient():
                tree = Product((tree, self._signed()))
        self.depth -= 1
        return tree

    def _takes_a_coefficient(self) -> bool:
        """Whether a name or a root comes next. The `_000` of 1_000 is neither."""
        if self.token in _WORDS or re.match("_[0-9]", self.token):
            return False
        return self.token == "√" or bool(_NAME.match(self.token))

    def _exponent(self) -> Tree:
        """Nobody writes a first power, so x^1/2 is more likely a root than half of x."""
        if _LONE_SIGN.match(self.text, self.start):
            raise InputError(f"^{self.token} is ambiguous: write max(x, 0) for a positive part, or close up the sign")
        if _RAISED_AGAIN.match(self.text, self.start):
            raise InputError("a power of a power is ambiguous: write (x^2)^3 or x^(2^3)")
        if found := _UNIT_FRACTION.match(self.text, self.start):
            raise InputError(f"^{found[0]} is ambiguous: put a fractional exponent in brackets, as ^({found[0]})")
        return self._signed()

    def _atom(self) -> Tree:
        if NUMBER.fullmatch(self.token):
            return Number(self.take())
        if _NAME.match(self.token):
            name, *indices = re.split(r"\]\[|[][,]|->", self.take().removesuffix("]"))
            if self.token == "(" and not indices:
                return Call("log" if name == "ln" else name, self._arguments())
            if self.token in _CLOSING and name == "sqrt":
                if indices:  # an odd root has values below 0 too, which the power lacks
                    raise InputError(f"write this root as a power, such as x^(1/{indices[0]}), which needs x >= 0")
                return Call(name, (self._bracketed(),))
            return Name(name, tuple(index.strip() for index in indices))
        if self.token == "|":
            self.take()
            inner = self.sum()
            self.expect("|")
            return Call("abs", (inner,))
        if self.token == "√":
            self.take()
            return Call("sqrt", (self._bracketed() if self.token in _CLOSING else self._signed(),))
        if self.token == r"\frac":
            self.take()
            return Product((self._bracketed(), Reciprocal(self._bracketed())))
        return self._bracketed()

    def _arguments(self) -> tuple[Tree, ...]:
        self.expect("(")
        arguments, commas = [self.sum()], []
        while self.token == ",":
            commas.append(self.start)
            self.take()
            arguments.append(self.sum())
        self.expect(")")
        if len(commas) > 1:
            self._refuse_commas_in_numbers(commas)
        return tuple(arguments)

    def _refuse_commas_in_numbers(self, commas: list[int]) -> None:
        """`max(1,2,3)` has three arguments, but `max(1,5, 2)` and `min(x,1,000)` may have two."""
        some_are_spaced = any(self.text.startswith(", ", place) for place in commas)
        suspect = COMMA_IN_A_NUMBER if some_are_spaced else _THOUSANDS
        if any(suspect.match(self.text, place) for place in commas):
            raise InputError(AMBIGUOUS_COMMA)

    def _bracketed(self) -> Tree:
        if self.token not in _CLOSING:
            self._fail("a number, a name or a bracket")
        closing, tree = _CLOSING[self.take()], self.sum()
        self.expect(closing)
        return tree
