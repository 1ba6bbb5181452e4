"""One case of a certificate, and the kernel's decision of each step that a transcript shows of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from symcert.errors import SymcertError, UndecidedError
from symcert.exact.column import Column
from symcert.exact.refutations import Refutation
from symcert.exact.region import Region
from symcert.exact.relations import Relation
from symcert.exact.syntax import Call, Comparison, Name, Negative, Number, Power, Product, Reciprocal, Sum, Tree
from symcert.exact.values import ZERO, Value
from symcert.explain.transcripts.reasons import Reasons
from symcert.explain.transcripts.reasons.structure import scaled
from symcert.kernel import decide
from symcert.kernel.certificates import conditions, judged
from symcert.kernel.duality import Duality
from symcert.kernel.verdict import Check
from symcert.model.certificate import Certificate
from symcert.model.requirement import Requirement
from symcert.render.notation import plain
from symcert.render.proof import Line, math
from symcert.render.trees import Own, known, replaced, value_of


@dataclass
class Sign:
    """Why a value with parameters has its sign. It has some `names`, or else a `purpose` `at` some place."""

    refutation: Refutation
    names: list[Tree] = field(default_factory=list)
    purpose: str = "here"
    at: Line = ()


class Witness:
    """The k-th case of a certificate. `checks` are the kernel's, and `steps` the further ones of the transcript.

    Each formula is printed from the very tree that is decided here. A step that is beyond the kernel raises
    UndecidedError, and the transcript then argues in general. A false step is a bug, and raises SymcertError.
    """

    def __init__(self, certificate: Certificate, k: int, checks: Iterable[Check] = (), full: bool = False) -> None:
        self.problem, case, self.full = certificate.problem, certificate.branches[k], full
        self.number = k + 1 if len(certificate.branches) > 1 else None
        self.assume, self.claims, self.given = case.assume, certificate.statements[k], case.solution
        self.solution = self.problem.spelled_out(case.solution)
        self.region = reduce(Region.knowing, certificate.summands, self.problem.region.where(*case.assume))
        self.duality = Duality(self.problem.form, self.solution, self.region)
        cases = (self.number, None) if k == 0 else (self.number,)  # the first takes those of the problem itself
        self.checks = [check for check in checks if check.case in cases and check.condition != "coverage"]
        self.steps: list[Check] = []
        self.signs: dict[Relation, Sign] = {}
        """Those that the steps have needed, and that have not been printed yet."""
        self.reasons, self._noted = Reasons(self.region.assumptions), set[Relation]()

    @property
    def outcome(self) -> str:
        """What is claimed: "optimal", "bounded", "infeasible" or "unbounded"."""
        return self.solution.outcome if self.solution.gap is None else "bounded"

    @property
    def gap(self) -> Value:
        return ZERO if self.solution.gap is None else self.solution.gap

    @property
    def loss(self) -> Any:
        """The objective, if that is a value. One that is stated has been checked, and is costly to compute again."""
        return self.problem.loss(self.solution, self.region) if self.given.loss is None else self.given.loss

    def recheck_if_abbreviated(self) -> None:
        """A solution in a shorter notation is printed as it is spelled out, so that is what must be checked."""
        form = self.problem.form
        if [read for read, _ in self.problem.readings(self.given)] == [form]:
            return
        used = {*form.needs(self.solution.outcome), *(atom.part for atom in form.atoms)}
        spelled = self.solution.changed(**{part: None for part in self.solution.parts if part not in used})
        again = list(judged(conditions(self.problem, spelled, self.region), self.region, self.number))
        kept = [check for check in self.checks if check.condition in ("defined", "claim")]
        self.checks = [*(self._taken(check) for check in again if check.condition != "defined"), *kept]

    def start_again(self) -> None:
        """Forget the steps of an argument that will not be printed."""
        self.steps, self.signs, self._noted = [], {}, set()
        self.reasons.proved.clear()

    def note(self, relation: Relation, sign: Sign) -> None:
        """Keep a sign to be printed, unless that of a multiple has been."""
        if scaled(relation) not in self._noted:
            self._noted.add(scaled(relation))
            self.signs.setdefault(relation, sign)

    def decided(self, left: Tree, operator: str, right: Tree) -> Comparison:
        """A relation between two formulas that have no unknowns."""
        self.vanish([value_of(left) - value_of(right)], operator)
        return Comparison(left, operator, right)

    def worked_out(self, tree: Tree, value: Value) -> Tree | Comparison:
        """`tree = value`, or the value alone if the tree reads the same."""
        equation = self.decided(tree, "==", known(value))
        return equation.right if plain(math(t"{tree}")) == plain(math(t"{value}")) else equation

    def vanish(self, differences: Column | Sequence[Value], operator: str = "==") -> None:
        values = differences if isinstance(differences, Column) else Column.of(differences)
        self.steps.append(self._taken(self._decide(values, operator)))

    def _decide(self, values: Column, operator: str) -> Check:
        return decide(Requirement("arithmetic", "", "a step", values, operator), self.region, self.number)

    def needs(self, value: Value, operator: str, purpose: str) -> None:
        """A sign that the argument as printed needs, but that the certificate need not have. It keeps the reason."""
        if not (check := self._decide(Column.of([value]), operator)).holds:
            raise UndecidedError(f"{Relation(value, operator)} is not known to hold")
        self.steps.append(check)
        for _, refutation in check.witnesses:
            if Relation(value, operator) not in self.region.assumptions:
                self.note(Relation(value, operator), Sign(refutation, purpose=purpose))

    def expanded(self, left: Tree, right: Tree, definitions: Mapping[Tree, Tree]) -> Comparison:
        """An identity in some unknowns, which sympy expands once the `definitions` are put in."""
        from symcert.kernel.identity import identity

        def meaning(tree: Tree) -> Tree | None:
            return replaced(definitions[tree], meaning) if tree in definitions else None

        symbols: dict[Name, Any] = {}
        difference = _in_sympy(replaced(Sum((left, Negative(right))), meaning), symbols)
        parameters = set(map(Name, self.region.parameters))
        unknowns = [symbol for name, symbol in symbols.items() if name not in parameters]
        self.steps.append(self._taken(identity("identity", difference, unknowns, self.region)))
        return Comparison(left, "==", right)

    def _taken(self, check: Check) -> Check:
        if check.failures:
            raise SymcertError(f"a step of the transcript is false, though not the certificate: {check.failures[0]}")
        if not check.holds:
            raise UndecidedError(f"a step of the transcript is undecided: {check.condition}")
        return check


def _in_sympy(tree: Tree, symbols: dict[Name, Any]) -> Any:
    """`symbols` gains one for each name. A function of ours, such as the loss ℓ, is left unknown."""
    import sympy

    from symcert.exact.expressions import expression

    match tree:
        case Call(function, arguments) if len(function) == 1:
            return sympy.Function(function)(*(_in_sympy(argument, symbols) for argument in arguments))
        case Number() | Call():
            return expression(value_of(tree))
        case Name():
            return symbols.setdefault(tree, sympy.Dummy() if isinstance(tree, Own) else sympy.Symbol(tree.name))
        case Sum(summands):
            return sympy.Add(*(_in_sympy(term, symbols) for term in summands))
        case Product(factors):
            return sympy.Mul(*(_in_sympy(factor, symbols) for factor in factors))
        case Negative(operand):
            return -_in_sympy(operand, symbols)
        case Reciprocal(operand):
            return 1 / _in_sympy(operand, symbols)
        case Power(base, exponent):
            return _in_sympy(base, symbols) ** _in_sympy(exponent, symbols)
