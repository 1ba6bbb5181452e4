"""What each name of a theorem means. A name has one meaning, and a formula that gives it another is refused."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

from flint import fmpq

from symcert.errors import InputError, quoted, unknown
from symcert.exact import limits
from symcert.exact.grammar import NAME
from symcert.exact.reading import Reader
from symcert.exact.syntax import Call, Name, Number, Power, Reciprocal, Tree, mapped, subtrees
from symcert.exact.writing import written
from symcert.model.theorems.laws import LAWS
from symcert.model.theorems.terms import as_sum, free, position, put, sum_over

FUNCTIONS = {"log": 1, "exp": 1, "sqrt": 1, "abs": 1, "max": 2, "min": 2}
"""The functions that have a meaning, with their numbers of arguments. Any other stands for every function."""
_RESERVED = {"sum", "others", "telescope", "same", "inf", "if", "for", "and", "or", *FUNCTIONS, *LAWS}
_MISLEADING = re.compile(
    r"(?i)sum|prod(uct)?|log(_\w+|[0-9₀-₉]+)?|ln|lg|exp|sqrt|cbrt|abs|max|min|sup|si?gn|floor|ceil"
    r"|(a|ar|arc)?(sin|cos|tan|cot|sec|csc)h?"
)
"""A reader would not take these for arbitrary functions."""
_LOWERED = re.compile("[ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ]+")
MOST_NODES, MOST_DEPTH = 20_000, 120
"""Of one side of a relation, once its definitions are written out."""


class Definition(NamedTuple):
    """`head` is a name with letters for its indices, or a call with names for its arguments."""

    head: Name | Call
    parameters: tuple[str, ...]
    body: Tree


class Shape(NamedTuple):
    """How a name is used: as a function, or as an array with the range of each index. None is a range not yet seen."""

    is_function: bool
    ranges: tuple[str | None, ...]
    first: str
    """Its first use, as written."""


class Scope:
    """Each range is 1, …, m for some m >= 1, and its name stands for m. A `fixed` letter is one particular member."""

    def __init__(self, ranges: dict[str, tuple[str, ...]], fixed: tuple[str, ...] = ()) -> None:
        self.ranges, self.fixed = ranges, fixed
        self.letters = {letter: name for name, letters in ranges.items() for letter in letters}
        self.shapes: dict[str, Shape] = {}
        self.definitions: dict[str, Definition] = {}
        self.closed = False
        """Once the theorem is read, a derivation may use its names but bring no new ones."""
        self._unfolded: dict[Tree, Tree] = {}

    def range_of(self, letter: str) -> str | None:
        return self.letters.get(letter.rstrip("'"))

    def running(self, names: Iterable[str]) -> tuple[str, ...]:
        """Those of some names that are letters and not fixed, in the order of their declaration."""
        order = list(self.letters)
        found = (name for name in set(names) if self.range_of(name) and name not in self.fixed)
        return tuple(sorted(found, key=lambda letter: (order.index(letter.rstrip("'")), letter)))

    @property
    def unknowns(self) -> dict[str, Shape]:
        """The numbers, arrays and functions that the theorem is about."""
        return {name: shape for name, shape in self.shapes.items() if name not in self.definitions}

    def checked(self, tree: Tree, local: tuple[str, ...] = ()) -> Tree:
        """The tree with its indices and powers in a standard form. `local` are the arguments of a definition."""
        if isinstance(tree, Name):
            return tree if tree.name in local and not tree.indices else self._name(tree)
        if isinstance(tree, Power):
            return _power(self.checked(tree.base, local), tree.exponent)
        if not isinstance(tree, Call):
            return mapped(tree, lambda child: self.checked(child, local))
        if tree.function == "sum":
            letter, body = self.summed(tree)
            body = self.checked(body, local)
            if not self.closed and letter not in free(body):
                _refuse_joined_index(letter, body)
            return sum_over(letter, body)
        return self._call(Call(tree.function, tuple(self.checked(argument, local) for argument in tree.arguments)))

    def summed(self, tree: Tree) -> tuple[str, Tree]:
        """The letter and the body of a sum."""
        if not (found := as_sum(tree)):
            raise InputError("write a sum as sum(i, term), and a double sum as sum(i, sum(j, term))")
        if not self.range_of(found[0]):
            raise InputError(self._not_a_letter(found[0]))
        if found[0] in self.fixed:
            raise InputError(f"{found[0]} is fixed, so a sum cannot run over it")
        return found

    def _name(self, name: Name) -> Name:
        if not name.indices and (self.range_of(name.name) or name.name in self.ranges):
            return Name(name.name)
        positions = [position(index) for index in name.indices]
        for base, _ in positions:
            if base and not self.range_of(base) and base not in self.ranges:
                raise InputError(self._not_a_letter(base))
        ranges = tuple(self.range_of(base) or base or None for base, _ in positions)
        self.declare(name.name, Shape(False, ranges, written(name)))
        return Name(name.name, tuple(map(str, positions)))

    def _call(self, call: Call) -> Call:
        name, arguments = call.function, call.arguments
        if name in ("max", "min") and isinstance(first := arguments[0], Name) and self.running([first.name]):
            raise InputError(f"there is no {name} over an index: name it, and assume that it is a bound")
        if name in ("max", "min") and len(arguments) > 2:
            return Call(name, (arguments[0], self._call(Call(name, arguments[1:]))))
        if name in FUNCTIONS and len(arguments) != FUNCTIONS[name]:
            raise InputError(f"{name} takes {'one argument' if FUNCTIONS[name] == 1 else 'two or more arguments'}")
        if name not in FUNCTIONS:
            if _MISLEADING.fullmatch(name):
                raise InputError(f"a theorem cannot use {name}; it has sum, {', '.join(FUNCTIONS)}")
            self.declare(name, Shape(True, (None,) * len(arguments), written(call)))
        return call

    def declare(self, name: str, shape: Shape) -> None:
        """Note one more use of a name."""
        if name not in self.shapes:
            if self.closed:
                raise InputError(unknown("name", name, list(self.shapes)))
            self._require_usable(name)
            self._require_distinct(name, shape)
        known = self.shapes.setdefault(name, shape)
        clash = any(one and other and one != other for one, other in zip(known.ranges, shape.ranges))
        if clash or known.is_function != shape.is_function or len(known.ranges) != len(shape.ranges):
            why = "their indices run over different ranges" if clash else "a name has one meaning"
            advice = " (write * for a product)" if known.is_function != shape.is_function else ""
            raise InputError(f"{quoted(shape.first)} does not go with {quoted(known.first)}: {why}{advice}")
        if not self.closed:
            self.shapes[name] = known._replace(ranges=tuple(a or b for a, b in zip(known.ranges, shape.ranges)))

    def _require_usable(self, name: str) -> None:
        require_name(name.rstrip("'"))
        if self.range_of(name) or name in self.ranges:
            raise InputError(f"{name} is the name of an index or a range, so it cannot also be an array or a function")
        self._refuse_subscripts(name)
        if len(self.shapes) >= limits.NAMES:
            raise InputError(f"past the limit of {limits.NAMES} names")

    def _refuse_subscripts(self, name: str) -> None:
        """A reader takes x_i, xᵢ, A_ij and theta_hat_i for entries of arrays."""
        typed = _LOWERED.sub(lambda found: "_" + unicodedata.normalize("NFKC", found[0]), name)
        parts = typed.rstrip("'").split("_")
        for k in range(1, len(parts)):
            for indices in parts[k:], "".join(parts[k:]):
                if indices and all(index in self.letters for index in indices):
                    entry = f"{'_'.join(parts[:k])}[{','.join(indices)}]"
                    raise InputError(f"{name} would be one number, whatever the index: write {entry}")

    def _require_distinct(self, name: str, shape: Shape) -> None:
        """Two names must not look alike in print, as θ and theta do, or x1 and x[1]."""
        for other, its in self.shapes.items():
            (stem, number), (other_stem, other_number) = _printed(name), _printed(other)
            one_is_an_array = (its.ranges and not other_number) or (shape.ranges and not number)
            if stem == other_stem and (number == other_number or one_is_an_array):
                raise InputError(f"{name} and {other} would look alike in print; use one spelling, or another name")

    def _not_a_letter(self, name: str) -> str:
        return f"{unknown('index', name, list(self.letters))} (`indices` declares them)"

    def unfolded(self, tree: Tree) -> Tree:
        """The tree with every definition written out."""
        nodes = count(1)

        def unfold(part: Tree, depth: int) -> Tree:
            if next(nodes) > MOST_NODES or depth > MOST_DEPTH:
                raise InputError(
                    f"written out, this is past the limit of {MOST_NODES:,} symbols or {MOST_DEPTH} levels; "
                    "does a definition use itself?"
                )
            if (meaning := self.meaning(part)) is not None:
                return unfold(meaning, depth + 1)
            return mapped(part, lambda child: unfold(child, depth + 1))

        if tree not in self._unfolded:
            self._unfolded[tree] = unfold(tree, 0)
        return self._unfolded[tree]

    def meaning(self, tree: Tree) -> Tree | None:
        """What a defined name stands for, at its indices or arguments."""
        match tree:
            case Name(name, indices) if name in self.definitions:
                values = tuple(position(index).tree for index in indices)
            case Call(name, values) if name in self.definitions:
                pass
            case _:
                return None
        _, parameters, body = self.definitions[name]
        return put(body, dict(zip(parameters, values, strict=True)))

    def define(self, head: Tree, body: Tree) -> None:
        if not isinstance(head, Name | Call):
            raise InputError("expected a name to define, such as L, g[i,j] or h(t)")
        name = head.name if isinstance(head, Name) else head.function
        parameters = head.indices if isinstance(head, Name) else tuple(map(written, head.arguments))
        if name in self.definitions:
            raise InputError(f"{name} is defined twice")
        if isinstance(head, Name):
            if len(self.running(parameters)) != len(parameters):
                raise InputError("the indices of a definition must be different letters from `indices`, not fixed")
            self.declare(name, Shape(False, tuple(map(self.range_of, parameters)), written(head)))
        else:
            self._require_arguments(parameters, body)
            self.declare(name, Shape(True, (None,) * len(parameters), written(head)))
        body = self.checked(body, parameters)
        if loose := self.running(free(body) - set(parameters)):
            raise InputError(f"the index {loose[0]} is neither summed over nor an index of {name}")
        self.definitions[name] = Definition(head, parameters, body)

    def _require_arguments(self, parameters: tuple[str, ...], body: Tree) -> None:
        for k, name in enumerate(parameters):
            require_name(name)
            if self.range_of(name) or name in self.ranges or name in parameters[:k]:
                raise InputError(f"each argument needs a name of its own, but {name} is taken; an index goes in [ ]")
        for part in subtrees(body):
            match part:
                case Call(name, _) | Name(name, (_, *_)) if name in parameters:
                    raise InputError(f"the argument {name} is one number, so it cannot be used as in {written(part)}")

    def require_own_arguments(self, definition: Definition) -> None:
        """With `r: y - t` and `L(t): r^2`, the t of r is not the argument of L, though a reader would take it to be."""
        if isinstance(definition.head, Call):
            marked = put(definition.body, {name: Name(f"${name}") for name in definition.parameters})
            if twice := sorted(free(self.unfolded(marked)) & set(definition.parameters)):
                raise InputError(
                    f"{twice[0]} is an argument here, but one fixed number in a definition that this uses; "
                    "rename one, or give that definition the argument too"
                )


def _refuse_joined_index(letter: str, term: Tree) -> None:
    """For the term of a sum that does not depend on its letter. In `sum(i, xi)`, a reader takes xi for x[i]."""
    for name in sorted(free(term)):
        if letter in name[1:] and (len(name) <= 4 or name.endswith(letter)):
            raise InputError(f"{name} would be one number, whatever the index: write {name[0]}[{letter}] for an entry")


def _printed(name: str) -> tuple[str, str]:
    """A name with its primes and any Greek letter spelled out, and the number that ends it."""
    parts: Any = re.fullmatch(r"(.+?)(?:_?([0-9][0-9_]*))?('*)", name)
    stem, number, primes = parts.groups("")
    if len(stem) == 1 and (words := unicodedata.name(stem, "").split())[:1] == ["GREEK"]:
        stem = words[-1].lower().replace("lamda", "lambda")
        stem = stem.capitalize() if "CAPITAL" in words else stem
    return {"varepsilon": "epsilon", "varphi": "phi", "ℓ": "ell"}.get(stem, stem) + primes, number.replace("_", "")


def require_name(name: object) -> None:
    if not isinstance(name, str) or not re.fullmatch(NAME, name):
        raise InputError(f"{quoted(name)} is not a name: use letters, digits and _, starting with a letter")
    if name in _RESERVED:
        raise InputError(f"the name {name} is reserved; choose another")


def _power(base: Tree, exponent: Tree) -> Tree:
    """A whole power of the base or of its square root, or the reciprocal of one: no exponent is left negative."""
    value = None if any(isinstance(part, Name | Call) for part in subtrees(exponent)) else Reader().evaluate(exponent)
    if not isinstance(value, fmpq) or value.q > 2 or abs(value.p) > limits.DEGREE:
        raise InputError(f"an exponent must be a whole number or a half, of size {limits.DEGREE} at most")
    if value.q == 2:
        base = Call("sqrt", (base,))
    power = base if abs(value.p) == 1 else Power(base, Number(str(abs(value.p))))
    return Reciprocal(power) if value < 0 else power
