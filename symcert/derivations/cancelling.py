"""What a reader does without a word: cancel a divisor, split the logarithm of a product, square a root.

The kernel does none of it. So each rewriting is a multiple of a law, and a witness gets the terms that undo them.
"""

from collections.abc import Iterator

from flint import fmpq

from symcert.derivations.evident import Evident
from symcert.derivations.matching import Pattern, closed
from symcert.derivations.spelling import factored, letters_in, opened, power, product
from symcert.derivations.terms import Combination, Term
from symcert.exact.limits import Effort
from symcert.exact.syntax import Call, Reciprocal, Sum, Tree
from symcert.kernel.theorems.sums import FUNCTION, RECIPROCAL, Atom, Form, Monomial, added, collected, scaled
from symcert.model.theorems.terms import ONE

SILENT = frozenset(
    {"inverse", "inverse_is", "log_one", "log_product", "log_quotient", "log_exp", "exp_log", "exp_zero"}
    | {"exp_sum", "sqrt_square", "sqrt_product", "abs_square", "abs_product"}
)
"""The laws that are used here. A transcript does not spell them out."""


class Cancelling:
    def __init__(self, evident: Evident, effort: Effort) -> None:
        self.effort = effort
        self.evident, self.speller, self.scope = evident, evident.speller, evident.scope
        self._reduced: dict[Monomial, Form] = {}
        self._steps: dict[Monomial, tuple[fmpq, Term, Form]] = {}
        """For a monomial M that can be rewritten: c, T and R, with M = c T + R."""

    def reduced(self, form: Form) -> Form:
        return collected((m, c * k) for monomial, c in form.items() for m, k in self._monomial(monomial).items())

    def undone(self, form: Form) -> Combination:
        """Multiples of laws that add up to a form minus its reduced form."""
        found: Combination = []
        for monomial, coefficient in form.items():
            self._monomial(monomial)
            if monomial in self._steps:
                c, term, rest = self._steps[monomial]
                found += [(coefficient * c, term), *self.undone(scaled(rest, coefficient))]
        return found

    def _monomial(self, monomial: Monomial) -> Form:
        if monomial not in self._reduced:
            self._reduced[monomial] = {monomial: fmpq(1)}
            for term in self._rewritings(monomial):
                self.effort.spend(3)
                form = term.form(self.evident.goal)
                if monomial in form:
                    c = 1 / form[monomial]
                    rest = added({monomial: fmpq(1)}, scaled(form, -c))
                    self._reduced[monomial] = self.reduced(rest)
                    self._steps[monomial] = c, term, rest
                    break
        return self._reduced[monomial]

    def _rewritings(self, monomial: Monomial) -> Iterator[Term]:
        """Terms that are zero, and that have the monomial as their most complicated one."""
        letters, factors = opened(monomial, self.scope, self.evident.fixed)
        taken = self.evident.fixed | set(letters)
        for atom in dict.fromkeys(atom for atom in factors if atom.kind == FUNCTION):
            for law, replaced in self._laws(atom, factors):
                outer = tuple(letter for letter in letters if letter in letters_in(replaced))
                term = closed(tuple(letter for letter in letters if letter not in outer), factors, self.scope)
                for _, inner, rest in Pattern(replaced, (), self.scope, taken).matches(term, taken):
                    if cited := self.evident.usable(law):
                        yield Term(outer, (cited,), closed(inner, rest, self.scope))

    def _laws(self, atom: Atom, factors: Monomial) -> Iterator[tuple[Tree, Monomial]]:
        """Each law that rewrites an atom, with the product that it replaces."""
        arguments = atom.forms
        trees = tuple(map(self.speller.expanded, arguments))
        first, argument = arguments[0], trees[0]
        if atom.name == RECIPROCAL:
            yield from self._reciprocal(atom, first, argument)
        elif (simpler := list(map(self.reduced, arguments))) != arguments:
            rewritten = Call(atom.name, tuple(map(self.speller.expanded, simpler)))
            yield Call("same", (Call(atom.name, trees), rewritten)), (atom,)
        elif atom.name == "log":
            yield from ((law, (atom,)) for law in self._logarithm(first, argument))
        elif atom.name == "exp":
            yield from self._exponential(atom, first, argument, factors)
        elif atom.name in ("sqrt", "abs"):
            yield Call(f"{atom.name}_square", (argument,)), (atom, atom)
            if len(first) == 1 and len(monomial := next(iter(first))) > 1:
                parts = self.speller.atom(monomial[0]), self.speller.monomial(monomial[1:], first[monomial])
                yield Call(f"{atom.name}_product", (argument, *parts)), (atom,)

    def _reciprocal(self, atom: Atom, divisor: Form, argument: Tree) -> Iterator[tuple[Tree, Monomial]]:
        coefficient, factors = factored(self.reduced(divisor))
        if not coefficient:
            return
        is_plain = self.reduced(divisor) == divisor and [k for _, k in factors] == [1] and abs(coefficient) == 1
        if is_plain and len(divisor) > 1:
            return  # the search has the law of such a divisor among its facts
        if is_plain and coefficient == 1 and _function_of(divisor) != RECIPROCAL:
            yield Call("inverse", (argument,)), (atom, *next(iter(divisor)))
        else:
            inverses = (power(self._inverse(factor), k) for factor, k in factors)
            yield Call("inverse_is", (argument, product(inverses, 1 / coefficient))), (atom,)

    def _inverse(self, form: Form) -> Tree:
        tree = self.speller.expanded(form)
        return tree.operand if isinstance(tree, Reciprocal) else Reciprocal(tree)

    def _logarithm(self, form: Form, argument: Tree) -> Iterator[Tree]:
        if len(form) != 1:
            yield from self._logarithm_of_sum(form, argument)
            return
        ((monomial, coefficient),) = form.items()
        if argument == ONE:
            yield Call("log_one", ())
        elif _function_of(form) == "exp":
            yield Call("log_exp", argument.arguments)  # type: ignore[union-attr]
        elif coefficient.q != 1:
            top = self.speller.monomial(monomial, int(coefficient.p))
            yield Call("log_quotient", (argument, top, product([], int(coefficient.q))))
        for k, atom in enumerate(monomial):
            part, rest = self.speller.atom(atom), self.speller.monomial(monomial[:k] + monomial[k + 1 :], coefficient)
            if isinstance(part, Reciprocal):
                yield Call("log_quotient", (argument, rest, part.operand))
            elif rest != ONE:
                yield Call("log_product", (argument, rest, part))

    def _logarithm_of_sum(self, form: Form, argument: Tree) -> Iterator[Tree]:
        """Split off its longest factor, with whichever sign makes both parts positive."""
        coefficient, factors = factored(form)
        if not factors or (abs(coefficient) == 1 and [k for _, k in factors] == [1]):
            return
        *others, (last, k) = factors
        rest = [power(self.speller.expanded(factor), n) for factor, n in (*others, (last, k - 1)) if n]
        for way in 1, -1:
            part = self.speller.expanded(scaled(last, way))
            yield Call("log_product", (argument, product(rest, way * coefficient), part))

    def _exponential(
        self, atom: Atom, form: Form, argument: Tree, factors: Monomial
    ) -> Iterator[tuple[Tree, Monomial]]:
        if not form:
            yield Call("exp_zero", ()), (atom,)
        elif _function_of(form) == "log":
            yield Call("exp_log", argument.arguments), (atom,)  # type: ignore[union-attr]
        for other in factors[factors.index(atom) + 1 :]:
            if other.kind == FUNCTION and other.name == "exp":
                second = self.speller.expanded(other.forms[0])
                yield Call("exp_sum", (Sum((argument, second)), argument, second)), (atom, other)


def _function_of(form: Form) -> str | None:
    """The name of the function, if a form is just one value of one."""
    match list(form.items()):
        case [((atom,), coefficient)] if coefficient == 1 and atom.kind == FUNCTION:
            return atom.name
    return None
