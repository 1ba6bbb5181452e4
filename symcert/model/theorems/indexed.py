"""A theorem written with sympy's `Sum` and `Indexed`, as the text that a file would hold."""

import re
from collections.abc import Mapping
from typing import Any

from symcert.errors import InputError, inside, quoted
from symcert.exact.grammar import NAME, plain
from symcert.exact.lists import is_list, is_sympy
from symcert.exact.syntax import Call, Comparison, Name, Number, Power, Product, Reciprocal, Sum, Tree, from_sympy
from symcert.exact.writing import written
from symcert.model.free_names import bracketed
from symcert.model.parameters import SIGNED
from symcert.model.theorems.terms import ONE, position, sum_over

_FUNCTIONS = {"log": "log", "exp": "exp", "Abs": "abs", "Max": "max", "Min": "min"}


class Translation:
    """The limits of the sums say which letters share a range: `Sum(x[i], (i, 1, m))` has i in the range m.

    A range that `indices` calls otherwise takes the place of m. What a symbol says of its own sign is a hypothesis.
    """

    def __init__(self) -> None:
        self.ranges: dict[str, list[str]] = {}
        self.sizes: dict[str, str] = {}
        """The range for which each upper limit stands."""
        self.symbols: dict[str, Any] = {}
        self.signs: dict[str, str] = {}
        self.from_zero = self.counts = False
        """Whether some sum starts at 0, and whether some formula depends on where the counting starts."""

    def fields(self, given: dict[str, Any]) -> dict[str, Any]:
        """The same keys, with text for every sympy object."""
        found = {key: self._nest(given[key]) for key in ("indices", "fixed")}
        formulas = {key: given[key] for key in ("define", "assume", "show")}
        expressions = _expressions(formulas)
        if expressions and isinstance(found["indices"], dict):
            for name, letters in found["indices"].items():
                self.ranges[name] = re.split(r"[,\s]+", letters) if isinstance(letters, str) else list(letters)
            self._read_limits(expressions)
            found["indices"] = self.ranges
        self.counts = any(map(self._has_an_index, _typed(formulas)))
        found |= self._nest(formulas)
        if self.from_zero and self.counts:
            raise InputError("ranges count from 1 here, which matters to this theorem: write each sum over (i, 1, m)")
        self._require_one_name_for_each_size(_typed(formulas))
        if self.signs:
            assume = found["assume"]
            if isinstance(assume, dict):
                found["assume"] = assume | {f"{name}_is_declared": text for name, text in self.signs.items()}
            else:
                found["assume"] = [*([assume] if isinstance(assume, str) else assume), *self.signs.values()]
        return found

    def _read_limits(self, expressions: list[Any]) -> None:
        import sympy

        limits = [limit for e in expressions for total in e.atoms(sympy.Sum) for limit in total.limits]
        limits += [(i, i.lower, i.upper) for e in expressions for i in e.atoms(sympy.Idx) if i.upper is not None]
        for letter, first, last in sorted(limits, key=str):
            size = last - first + 1
            if first not in (0, 1) or not size.is_Symbol:
                raise InputError(f"{letter} must run from 1 to a symbol m, or from 0 to m - 1; not {first} to {last}")
            if size.is_nonpositive or (size.is_nonnegative and not size.is_positive):
                raise InputError(f"a range is never empty, so declare {size} positive, or give it no sign")
            self.from_zero |= first == 0
            declared = next((name for name, letters in self.ranges.items() if letter.name in letters), None)
            name = self.sizes.setdefault(size.name, declared or size.name)
            if declared is None:
                self.ranges.setdefault(name, []).append(letter.name)
            if (declared or name) != name or list(self.sizes.values()).count(name) > 1:
                raise InputError(f"{letter} runs to {last} here, which does not fit its range; each range has one size")
        if len({first for _, first, _ in limits}) > 1:
            raise InputError("some sums start at 0 and others at 1")
        for size, name in self.sizes.items():
            if self._is_letter(size):
                raise InputError(f"a sum runs up to the index {size}, but a theorem has only sums over a whole range")
            if size != name and size in self.ranges:
                raise InputError(f"a sum runs up to {size}, but its letter is declared in the range {name}")

    def _require_one_name_for_each_size(self, texts: list[str]) -> None:
        """A range takes the place of an upper limit only in sympy, and only if it is no other symbol there."""
        words = {word for text in texts for word in re.findall(NAME, text)}
        for size, name in self.sizes.items():
            if size != name and (name in self.symbols or size in words):
                raise InputError(f"a sum runs up to {size}, but its range is called {name}; use one name for both")

    def _nest(self, given: Any) -> Any:
        if isinstance(given, Mapping):
            found = {}
            for key, item in given.items():
                name = self._text(key) if is_sympy(key) else str(key)
                if name in found:
                    raise InputError(f"the key {quoted(name)} is repeated")
                with inside(name):
                    found[name] = self._nest(item)
            return found
        if isinstance(given, bool) or (is_sympy(given) and given.is_Boolean and given.is_Atom and not given.is_Symbol):
            raise InputError(f"this is already {given}, not a relation: use sympy.Eq for ==, or write it as text")
        if is_sympy(given):
            return self._text(given)
        if isinstance(given, int):
            return str(given)
        return [self._nest(item) for item in given] if is_list(given) else given

    def _text(self, given: Any) -> str:
        if type(given).__name__ == "Implies":
            conditions = []
            while type(given).__name__ == "Implies":  # A ⇒ (B ⇒ C) is C if A and B
                conditions.append(self._conjunction(given.args[0]))
                given = given.args[1]
            return f"{self._conjunction(given)} if {' and '.join(conditions)}"
        return self._conjunction(given)

    def _conjunction(self, given: Any) -> str:
        """Of relations, or one term. An implication inside it is refused, since no text says that."""
        if type(given).__name__ == "And":
            return " and ".join(map(self._conjunction, given.args))
        if given.is_Relational:
            return bracketed(written(Comparison(self._tree(given.lhs), given.rel_op, self._tree(given.rhs))))
        return bracketed(written(self._tree(given)))

    def _tree(self, given: Any) -> Tree:
        kind = type(given).__name__
        if kind == "Sum":
            tree = self._tree(given.function)
            for letter, _, _ in given.limits:
                tree = sum_over(self._name(letter), tree)
            return tree
        if kind == "Indexed":
            found = Name(self._name(given.base), tuple(map(self._index, given.indices)))
            return self._signed(found, given)
        if kind == "Idx" or given.is_Symbol:
            name = self._name(given)
            if self._is_letter(name) or name in self.sizes:
                self.counts |= name not in self.sizes
                return Name(self.sizes.get(name, name))
            return self._signed(Name(name), given)
        if given.is_Add:
            return Sum(tuple(map(self._tree, given.as_ordered_terms())))
        if given.is_Mul:
            return Product(tuple(map(self._tree, given.as_ordered_factors())))
        if given.is_Pow and given.exp.is_negative:
            return Reciprocal(self._tree(given.base if given.exp == -1 else given.base**-given.exp))
        if given.is_Pow:
            return Power(self._tree(given.base), self._tree(given.exp))
        if kind == "Exp1":
            return Call("exp", (ONE,))
        if type(type(given)).__name__ == "UndefinedFunction":
            if kind in (*_FUNCTIONS.values(), "sqrt", "sum", "ln"):
                raise InputError(f"an arbitrary function cannot be called {kind}; use sympy's own, or another name")
            return self._signed(Call(self._spelled(kind), tuple(map(self._tree, given.args))), given)
        if kind in _FUNCTIONS:
            return Call(_FUNCTIONS[kind], tuple(map(self._tree, given.args)))
        if given.is_Rational or given.is_Float:
            return from_sympy(given)
        raise InputError(f"a theorem cannot use {quoted(given)}; it has Sum, sqrt, {', '.join(_FUNCTIONS)}")

    def _is_letter(self, name: str) -> bool:
        return any(name in letters for letters in self.ranges.values())

    def _has_an_index(self, text: str) -> bool:
        return "[" in text or any(map(self._is_letter, re.findall(NAME, text)))

    def _index(self, given: Any) -> str:
        counts, found = self.counts, position(self._tree(given))
        self.counts = counts or not self._is_letter(found.base)
        return str(found)

    def _name(self, symbol: Any) -> str:
        if self.symbols.setdefault(symbol.name, symbol) != symbol:
            raise InputError(f"two different sympy symbols are named {quoted(symbol.name)}")
        return self._spelled(symbol.name)

    def _spelled(self, name: str) -> str:
        if not re.fullmatch(f"{NAME}'*", name) or plain(name) != name:
            raise InputError(f"{quoted(name)} is not a name: use letters, digits, _ and primes, starting with a letter")
        return name

    def _signed(self, tree: Name | Call, given: Any) -> Tree:
        """Note what a symbol says of its own sign, which sympy may have used already."""
        if given.is_real is False or (given.is_rational is not None and not given.is_zero):
            raise InputError(f"a theorem is about real numbers, but {given} is declared otherwise")
        if word := next((word for word in SIGNED if getattr(given, f"is_{word}")), None):
            self.signs[written(tree)] = written(Comparison(tree, SIGNED[word], Number("0")))
        return tree


def _typed(sections: dict[str, Any]) -> list[str]:
    """The formulas that are text. Those count from 1, wherever a sum in sympy starts."""
    items: list[Any] = []
    for section in sections.values():
        items += section.values() if isinstance(section, Mapping) else section if is_list(section) else [section]
    formulas = [item.get("that") if isinstance(item, Mapping) else item for item in items]
    return [formula for formula in formulas if isinstance(formula, str)]


def _expressions(given: Any) -> list[Any]:
    """Every sympy object in a nest of lists and mappings."""
    if is_sympy(given):
        return [given]
    parts = [*given, *given.values()] if isinstance(given, Mapping) else given if is_list(given) else []
    return [found for part in parts for found in _expressions(part)]
