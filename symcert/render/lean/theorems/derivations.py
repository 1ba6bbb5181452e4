"""A derivation as a term of Lean, rule by rule, and a witness part by part."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce

from symcert.errors import InputError
from symcert.exact.relations import ANY_SIGN, SYMBOLS
from symcert.exact.syntax import (
    Call,
    Comparison,
    Name,
    Negative,
    Number,
    Power,
    Product,
    Reciprocal,
    Sum,
    Tree,
    children,
)
from symcert.exact.writing import written
from symcert.kernel.theorems.goals import Goal
from symcert.kernel.theorems.rules import RULES, Derivation, needs_of
from symcert.kernel.theorems.witnesses import Reading, Signed
from symcert.model.theorems.laws import LAWS
from symcert.model.theorems.terms import ONE, ZERO, Position, Statement, position, put, sum_over
from symcert.render.lean.theorems.equalities import Equalities, congruence
from symcert.render.lean.theorems.terms import Writer, identifier, membership, sealed

_WORDS = {"<": "lt", ">": "lt", "<=": "le", ">=": "le", "==": "eq", "!=": "ne"}

type Argued = tuple[Tree, str]
"""A term, with the proof of the signs that it has."""


def nonempty(size: str) -> str:
    """The name of the fact that a range has a member."""
    return f"«_some {size}»"


def _slack(relation: Comparison) -> Tree:
    """The greater side minus the lesser, even if that is 0, as the lemmas of `rules.lean` have it."""
    lesser_first = relation.operator in ("<", "<=")
    greater, lesser = (relation.right, relation.left) if lesser_first else (relation.left, relation.right)
    return Sum((greater, Negative(lesser)))


@dataclass(frozen=True)
class Prover:
    """`known` has a name or a term for each statement that may be cited."""

    writer: Writer
    equalities: Equalities
    known: Mapping[Statement, str]

    def knowing(self, *statements: Statement) -> tuple[Prover, list[str]]:
        """With a new name for each of some statements."""
        known, names = dict(self.known), []
        for statement in statements:
            names.append(f"_fact{len(known)}" if statement not in known else "_")
            known.setdefault(statement, names[-1])
        return replace(self, known=known), names

    def stated(self, statement: Statement) -> str:
        return self.writer.statement(statement.mapped(self.writer.converted))

    def proof(self, goal: Goal, derivation: Derivation) -> str:
        parts = list(zip(RULES[derivation.rule](goal, *derivation.arguments), derivation.parts))
        statement = goal.statement
        if derivation.rule == "induction":
            return self._induction(statement, written(derivation.arguments[0]), parts)
        inner, given = self.knowing(*map(Statement, statement.conditions))
        if derivation.rule == "identity":
            body = inner._identity(goal.opened(), derivation.arguments[0], parts)
        else:
            rule = "_cases" if derivation.rule == "cases" else f"_not_{_WORDS[statement.relation.operator]}"
            body = " ".join([rule, *(inner._shown(*part) for part in parts)])
        return _function([*_members(statement.variables), *given], body)

    def _shown(self, goal: Goal, derivation: Derivation) -> str:
        return f"(show {self.stated(goal.statement)} from {self.proof(goal, derivation)})"

    def _induction(self, statement: Statement, i: str, parts: list[tuple[Goal, Derivation]]) -> str:
        (base, step), converted = parts, statement.mapped(self.writer.converted)
        inner, given = self.knowing(*list(step[0].facts.values())[-2:])
        proofs = [
            self._restated(prover._shown(*part), part[0].statement, converted.at({i: at}))
            for prover, part, at in ((self, base, ONE), (inner, step, Position(i, 1).tree))
        ]
        motive = f"(fun {identifier(i)} : R => {self.writer.statement(converted.at({i: Name(i)}))})"
        others = _members(tuple(variable for variable in statement.variables if variable != i))
        size, whole = self.writer.size(i), _function([*_members((i,)), *given], proofs[1])
        body = " ".join([f"_induction (R := R) (m := {size})", motive, proofs[0], whole, *_members((i,)), *others])
        return _function(_members(statement.variables), body)

    def _restated(self, proof: str, proved: Statement, wanted: Statement) -> str:
        """The kernel writes x[i+1-1] as x[i], where Lean does not."""
        proved, letters = proved.mapped(self.writer.converted), _members(wanted.variables)
        names = [f"_condition{k}" for k in range(len(wanted.conditions))]
        conditions = map(self._as, names, wanted.conditions, proved.conditions)
        applied = f"({' '.join([proof, *letters, *conditions])})"
        return _function([*letters, *names], self._as(applied, proved.relation, wanted.relation))

    def _as(self, proof: str, proved: Comparison, wanted: Comparison) -> str:
        if self.writer.relation(proved) == self.writer.relation(wanted):
            return proof
        left, right = self.equalities.equal(proved.left, wanted.left), self.equalities.equal(proved.right, wanted.right)
        return f"(_sides (R := R) (· {SYMBOLS[wanted.operator]} ·) {left} {right} {proof})"

    def _identity(self, goal: Goal, witness: Tree, parts: list[tuple[Goal, Derivation]]) -> str:
        signed, inner, lines = Reading(goal).read(witness), self, []
        for need, (part, derivation) in zip(needs_of(signed), parts):
            if need not in inner.known:
                proof = inner.proof(part, derivation)
                inner, (name,) = inner.knowing(need)
                lines.append(f"have {name} : {self.stated(need)} := {proof}; ")
        relation = goal.statement.mapped(self.writer.converted).relation
        value, signs = inner._signs(signed, goal)
        expansion = self.equalities.equal(_slack(relation), value)
        return f"{''.join(lines)}_to_{_WORDS[relation.operator]} {expansion} {signs}"

    def _signs(self, signed: Signed, goal: Goal) -> Argued:
        if signed.signs == ANY_SIGN:
            value = self.writer.converted(signed.value)
            return value, f"(_any {self.writer.argument(value)})"
        if isinstance(signed.tree, Number):
            return self._number(self.writer.converted(signed.tree))
        if isinstance(signed.tree, Call):
            return self._called(signed.tree, signed, goal)
        parts = [self._signs(part, goal) for part in signed.parts]
        match signed.tree:
            case Sum():
                return reduce(lambda a, b: (Sum((a[0], sealed(b[0]))), f"(_add {a[1]} {b[1]})"), parts)
            case Product():
                return reduce(_times, parts)
            case Power(_, Number(digits)):
                return self._power(parts[0], int(digits))
            case Negative():
                return Negative(parts[0][0]), f"(_neg {parts[0][1]})"
        return Reciprocal(parts[0][0]), f"(_inv {parts[0][1]})"

    def _number(self, value: Tree) -> Argued:
        if value == ZERO:
            return value, "(_zero (R := R))"
        lemma = self.equalities.lemma(f": _Has false false true {self.writer.argument(value)}", "grind [_Has]")
        return value, f"({lemma} (R := R))"

    def _power(self, base: Argued, exponent: int) -> Argued:
        square = Product((base[0], base[0])), f"(_square {base[1]})"
        factors = [square] * (exponent // 2) + [base] * (exponent % 2)
        return reduce(_times, factors) if factors else self._number(ONE)

    def _called(self, call: Call, signed: Signed, goal: Goal) -> Argued:
        if call.function in ("sum", "others"):
            return self._sum(call, signed, goal)
        arguments = [self.writer.converted(goal.scope.checked(argument)) for argument in call.arguments]
        if call.function == "telescope":
            relation, proof = self._telescope(arguments[0])
        elif call.function == "same":
            relation, proof = self._same(call, arguments, iter(signed.needs))
        else:
            relation, proof = self._cited(call.function, arguments, iter(signed.needs), goal)
        value = self.writer.argument(_slack(relation))
        return _slack(relation), f"(show _Has _ _ _ {value} from _from_{_WORDS[relation.operator]} {proof})"

    def _sum(self, call: Call, signed: Signed, goal: Goal) -> Argued:
        whole = signed if call.function == "sum" else signed.parts[0]
        letter = goal.scope.summed(whole.value)[0]
        body, proof = self._signs(whole.parts[0], goal)
        size = str(goal.scope.range_of(letter))
        terms = f"(f := fun {identifier(letter)} : R => {self.writer.term(body)})"
        each = _function(_members((letter,)), proof)
        if call.function == "sum":
            return sum_over(letter, body), f"(_sum {terms} {nonempty(size)} {each})"
        skipped = self.writer.converted(call.arguments[1])
        value = Sum((sum_over(letter, body), Negative(put(body, {letter: sealed(skipped)}))))
        return value, f"(_others {terms} {each} {self._member(skipped, size, iter(signed.needs))})"

    def _telescope(self, whole: Tree) -> tuple[Comparison, str]:
        letter, body = self.writer.scope.summed(whole)
        size = str(self.writer.scope.range_of(letter))
        ends = Position(letter, 1), Position(size, 1), Position("", 1)
        following, last, first = (put(body, {letter: end.tree}) for end in ends)
        relation = Comparison(Sum((sum_over(letter, following), Negative(whole))), "==", Sum((last, Negative(first))))
        return relation, f"(_telescope {identifier(size)} fun {identifier(letter)} : R => {self.writer.term(body)})"

    def _same(self, call: Call, values: list[Tree], needs: Iterator[Statement]) -> tuple[Comparison, str]:
        one, other = (self.writer.scope.checked(argument) for argument in call.arguments)
        if self.writer.scope.meaning(one) is not None:
            raise InputError("Lean cannot take `same` of a defined name; use it on what that name stands for")
        if not isinstance(values[0], Call) or not isinstance(values[1], Call):
            return Comparison(values[0], "==", values[1]), "_rfl"
        pairs = zip(_arguments(one), _arguments(other), values[0].arguments, values[1].arguments)
        equalities = ["_rfl" if s == t else self._needed(next(needs), Comparison(a, "==", b)) for s, t, a, b in pairs]
        return Comparison(values[0], "==", values[1]), congruence(self.writer.function(values[0].function), equalities)

    def _cited(self, key: str, values: list[Tree], needs: Iterator[Statement], goal: Goal) -> tuple[Comparison, str]:
        fact = goal.facts.get(key) or LAWS[key]
        words = [self.known[fact]]
        for variable, value in zip(fact.variables, values):
            words.append(self.writer.argument(value))
            if size := goal.scope.range_of(variable):
                words.append(self._member(value, size, needs))
        instance = fact.mapped(self.writer.converted).at(dict(zip(fact.variables, map(sealed, values))))
        words += [self._needed(next(needs), condition) for condition in instance.conditions]
        return instance.relation, f"({' '.join(words)})"

    def _needed(self, need: Statement, wanted: Comparison) -> str:
        proof = f"({' '.join([self.known[need], *_members(need.variables)])})"
        return self._as(proof, need.mapped(self.writer.converted).relation, wanted)

    def _member(self, index: Tree, size: str, needs: Iterator[Statement]) -> str:
        """That an index is in a range. Unless that is plain, the next two needs are its bounds."""
        base, offset = position(index)
        if offset == 0 and self.writer.scope.range_of(base) == size:
            proof = membership(base)
        elif (base, offset) in (("", 1), (size, 0)):
            proof = f"(_{'size' if base else 'one'}_member (R := R) {nonempty(size)})"
        else:
            low = self._needed(next(needs), Comparison(ONE, "<=", index))
            high = self._needed(next(needs), Comparison(index, "<=", Name(size)))
            return f"(_member {self._whole(index)} {low} {high})"
        plain = Position(base, offset).tree
        return proof if index == plain else f"(_same_member {self.equalities.equal(plain, index)} {proof})"

    def _whole(self, index: Tree) -> str:
        match index:
            case Name(name) if name in self.writer.scope.ranges:
                return f"(_whole_size (R := R) {identifier(name)})"
            case Name(name):
                return f"(_whole_member {membership(name)})"
            case Negative(operand):
                return f"(_whole_neg {self._whole(operand)})"
            case Sum((only,)):
                return self._whole(only)
            case Sum((*first, Negative(operand))):
                return f"(_whole_sub {self._whole(Sum(tuple(first)))} {self._whole(operand)})"
            case Sum((*first, last)):
                return f"(_whole_add {self._whole(Sum(tuple(first)))} {self._whole(last)})"
        return f"(_whole_number (R := R) {position(index).offset})"


def _times(one: Argued, other: Argued) -> Argued:
    return Product((one[0], other[0])), f"(_mul {one[1]} {other[1]})"


def _arguments(tree: Tree) -> list[Tree]:
    return [position(index).tree for index in tree.indices] if isinstance(tree, Name) else list(children(tree))


def _members(letters: tuple[str, ...]) -> list[str]:
    """Each letter, and the fact that it is in its range."""
    return [word for letter in letters for word in (identifier(letter), membership(letter))]


def _function(binders: list[str], body: str) -> str:
    return f"(fun {' '.join(binders)} => {body})" if binders else f"({body})"
