"""Proofs, for Lean, that terms with the same canonical form are equal.

Each sum, function and reciprocal is shown equal to the spelling of its form. What is left is an identity between
polynomials, which becomes a lemma of its own in plain variables, so that Lean's `grind` never meets a sum.
"""

from functools import reduce

from symcert.derivations.spelling import Speller, summed_over
from symcert.exact.syntax import Call, Comparison, Name, Product, Reciprocal, Sum, Tree, children
from symcert.kernel.theorems.sums import Monomial, applied, form_of, letters_of, summed_monomial
from symcert.model.theorems.terms import ZERO, as_sum, free, put, sum_over
from symcert.render.lean.theorems.terms import Writer, identifier


class Equalities:
    """`lemmas` are about plain variables. `steps` are about the theorem's own names, and each may use earlier ones."""

    def __init__(self, writer: Writer) -> None:
        self.writer, self.scope, self.speller = writer, writer.scope, Speller(writer.scope)
        self.lemmas: dict[str, str] = {}
        self.steps: list[str] = []
        self._proofs: dict[tuple[Tree, Tree], str] = {}
        self._canonical: dict[Tree, tuple[Tree, str] | None] = {}

    def lemma(self, statement: str, tactic: str = "grind") -> str:
        """The name of a lemma, given by its binders, a colon and its claim."""
        return self.lemmas.setdefault(f"{statement} := by {tactic}", f"_lemma{len(self.lemmas) + 1}")

    def equal(self, one: Tree, other: Tree) -> str:
        if self.writer.term(one) == self.writer.term(other):
            return f"(_itself {self.writer.argument(one)})"
        if (one, other) not in self._proofs:
            self._proofs[one, other] = self._noted(one, other, self._by_algebra(one, other))
        return self._proofs[one, other]

    def _noted(self, one: Tree, other: Tree, proof: str) -> str:
        """A step that holds whatever numbers its letters are, as it is used at those letters."""
        letters = " ".join(map(identifier, self.scope.running(free(one) | free(other))))
        name, binders = f"_step{len(self.steps) + 1}", f" ({letters} : R)" if letters else ""
        self.steps.append(f"have {name}{binders} : {self.writer.relation(Comparison(one, '==', other))} := {proof}")
        return f"({name} {letters})" if letters else name

    def _by_algebra(self, one: Tree, other: Tree) -> str:
        names: dict[Tree, str] = {}

        def written(tree: Tree) -> str:
            return self.writer.term(tree, leaf=lambda leaf: names.setdefault(leaf, f"v{len(names)}"))

        claim, premises, proofs = f"{written(one)} = {written(other)}", list[str](), list[str]()
        for leaf in list(names):
            if found := self._spelled(leaf):
                premises.append(f" (_ : {names[leaf]} = {written(found[0])})")
                proofs.append(found[1])
        binders = f"{{{' '.join(names.values())} : R}}" if names else ""
        name = self.lemma(f"{binders}{''.join(premises)} : {claim}", "subst_vars; grind" if premises else "grind")
        return " ".join([name, *proofs])

    def _spelled(self, leaf: Tree) -> tuple[Tree, str] | None:
        """What a leaf equals in canonical atoms, with the proof. Nothing, if it is such an atom."""
        if leaf not in self._canonical:
            form, self._canonical[leaf] = form_of(leaf, self.scope), None
            if leaf != self.speller.expanded(form):
                spelled, proof = self._sum(*found) if (found := as_sum(leaf)) else self._function(leaf)
                self._canonical[leaf] = spelled, self._noted(leaf, spelled, proof)
        return self._canonical[leaf]

    def _function(self, leaf: Tree) -> tuple[Tree, str]:
        forms = applied("", (form_of(part, self.scope) for part in children(leaf))).forms  # in an atom's order
        arguments = tuple(map(self.speller.expanded, forms))
        proofs = list(map(self.equal, children(leaf), arguments))
        if isinstance(leaf, Call):
            return Call(leaf.function, arguments), congruence(self.writer.function(leaf.function), proofs)
        proof, spelled = f"_inverses {proofs[0]}", self.speller.expanded(form_of(leaf, self.scope))
        if isinstance(spelled, Reciprocal) and spelled.operand == arguments[0]:
            return spelled, proof
        # The divisor is a number, though it was not written as one.
        numbers = Comparison(Reciprocal(arguments[0]), "==", spelled)
        return spelled, f"_trans ({proof}) {self.lemma(f': {self.writer.relation(numbers)}')}"

    def _sum(self, letter: str, body: Tree) -> tuple[Tree, str]:
        """Expand the term, and sum each monomial with the factors that lack the letter outside."""
        terms, totals, proofs = list[Tree](), list[Tree](), list[str]()
        for monomial, coefficient in form_of(body, self.scope).items():
            inside = tuple(atom for atom in monomial if letter in letters_of(atom))
            factor = self.speller.monomial(tuple(atom for atom in monomial if atom not in inside), coefficient)
            total, proof = self._total(letter, inside)
            terms.append(Product((factor, self.speller.monomial(inside))))
            totals.append(Product((factor, total)))
            proofs.append(f"(_of_multiple (c := {self.writer.term(factor)}) {proof})")
        if not terms:
            return ZERO, f"_trans {self._under(letter, self.equal(body, ZERO))} _of_none"
        linear = reduce(lambda first, second: f"(_of_sum {first} {second})", proofs)
        return Sum(tuple(totals)), f"_trans {self._under(letter, self.equal(body, Sum(tuple(terms))))} {linear}"

    def _total(self, letter: str, inside: Monomial) -> tuple[Tree, str]:
        """The sum of a product of atoms that all have the letter. Its sum over that letter is moved outermost."""
        size = str(self.scope.range_of(letter))
        if not inside:
            return Name(size), f"(_of_ones (R := R) (m := {identifier(size)}))"
        (atom,) = summed_monomial(letter, size, inside)
        total, term = self.speller.atom(atom), self.speller.monomial(inside)
        if total == sum_over(letter, term):
            return total, f"(_itself {self.writer.argument(total)})"
        letters, body = _unnested(total, len(atom.bound))
        for k, own in enumerate(letters):
            rest = summed_over(letters[:k] + letters[k + 1 :], body)
            renamed = put(rest, {own: Name(letter)})
            if self.scope.range_of(own) == size and form_of(renamed, self.scope) == form_of(term, self.scope):
                proof = self._under(letter, self.equal(term, renamed))
                if k:
                    outermost = self._noted(total, sum_over(own, rest), self._outermost(letters[: k + 1]))
                    proof = f"_trans {proof} (_symm {outermost})"
                return total, self._noted(sum_over(letter, term), total, proof)
        raise AssertionError("no letter of a total is the one that was summed over")

    def _outermost(self, letters: list[str]) -> str:
        """That the last of some nested sums may be taken first."""
        if len(letters) == 2:
            return "_swap"
        return f"(_trans {self._under(letters[0], self._outermost(letters[1:]))} _swap)"

    def _under(self, letter: str, proof: str) -> str:
        return f"(_under fun {identifier(letter)} : R => {proof})"


def congruence(function: str, equalities: list[str]) -> str:
    """That a function has the same value at equal arguments."""
    return reduce(lambda so_far, equality: f"(_at {so_far} {equality})", equalities, f"(_itself ({function}))")


def _unnested(total: Tree, count: int) -> tuple[list[str], Tree]:
    letters: list[str] = []
    while len(letters) < count and (found := as_sum(total)):
        letters.append(found[0])
        total = found[1]
    return letters, total
