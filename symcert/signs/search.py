"""The order in which ways to settle some relations are tried, and the limits on the work of one question.

The last relation is taken to be the goal: the denial of what is to be proved. A *move* replaces the goal by a
consequence that is simpler, and settles that. If the consequence has a point, the move gave too much away, and the
next one is tried.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import chain, count

from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact import constants, limits
from symcert.exact.refutations import Cells, Refutation
from symcert.exact.relations import is_linear, values_in
from symcert.exact.satisfy import NO_HINTS, Hints, Point, clash, completed, satisfy
from symcert.exact.values import ZERO, Applied, Value, functions, names, terms
from symcert.signs.argument import Argument, positive
from symcert.signs.building import Answer, Move, Relations
from symcert.signs.eliminating import is_definition, solvable, without_equalities
from symcert.signs.linear import linear_point
from symcert.signs.probing import Cloud, along_axes, in_radicals, meets
from symcert.signs.products import contradiction
from symcert.signs.splitting import by_factors, factors_of, is_plain

FIRST_PROBES, ALL_PROBES = 2, 200
"""Points to probe from along the axes: before any refutation is tried, and in all branches together."""
GLANCE = 10
"""A first look for a combination of products takes this part of the work of a full one."""
DEPTH = 40
"""Of searches inside searches."""
SHARES = (400, 2500)
"""Work that a move may take in the first rounds of a fair search, before it has to wait for the others."""
PAST_A_LIMIT = 10
"""A question about a constant whose sign is past a limit gets this part of the work. Laws settle it soon or never."""
STEP, DESCENT = 6, 60
"""The units of work in one question, and in one descent. A unit is about a millisecond's worth."""
TERMS_PER_UNIT, PRODUCTS_PER_UNIT, FLOATS_PER_UNIT = 5, 10_000, 1_500_000
"""What makes one more unit: terms in a question, operations in a search for products, and operations on floats."""


class Search:
    """One question. Unless `cells` are allowed, its refutations do without the isolation of real roots."""

    def __init__(self, hints: Hints = NO_HINTS, cells: bool = True) -> None:
        self.sums, self.anchor, self.cells = hints.sums, dict(hints.anchor), cells
        self.floats = limits.Effort(limits.SEARCHING // hints.haste * FLOATS_PER_UNIT, "operations on sums of squares")
        self.deadline, self._units, self._probes = limits.SEARCHING // hints.haste, 0, ALL_PROBES
        self.depth, self.hurried, self._taken = 0, False, set[str]()
        self._named: dict[Applied, str] = {}
        self._answers: dict[Relations, Answer | None] = {}
        self._floats_can_tell = True
        self.limit_met = ""
        """A stated limit that kept some move from being made. An undecided question names it."""

    @property
    def work(self) -> int:
        """It is counted, not timed, so that a busy machine gives the same verdict."""
        return self._units + self.floats.spent // FLOATS_PER_UNIT

    def spend(self, units: int) -> None:
        self._units += units
        if self.work > self.deadline:
            raise UndecidedError("the search for a proof or a counterexample is past its limit on work")

    def start(self, relations: Relations) -> Answer:
        own = names(*values_in(relations))
        self._taken |= own | names(*chain(*self.sums), *self.anchor.values())
        try:
            found = self.settle(relations)
        except UndecidedError as error:
            if self.limit_met in str(error):
                raise
            raise UndecidedError(f"{self.limit_met}, and {error}") from None
        return found if isinstance(found, Refutation) else dict.fromkeys(sorted(own), ZERO) | found

    def sign_of(self, constant: Value) -> int | None:
        """None if it is past a limit."""
        try:
            return constants.sign_of(constant)
        except UndecidedError as error:
            self.limit_met = str(error)
            if self.depth == 1:
                self.deadline = min(self.deadline, limits.SEARCHING // PAST_A_LIMIT)
                self._floats_can_tell = False
            return None

    def fresh(self, stem: str) -> str:
        """A name that is not in use."""
        name = next(name for k in count() if (name := f"{stem}{k or ''}") not in self._taken)
        self._taken.add(name)
        return name

    def name_for(self, function: Applied) -> str:
        """A new name for a function's value. It is the same one each time, so that questions about it are too."""
        if function not in self._named:
            self._named[function] = self.fresh("r" if function.index else "u")
        return self._named[function]

    def settle(self, relations: Relations) -> Answer:
        """A refutation, or a point, in which a name that is left out is 0. Raises UndecidedError for neither."""
        start = clash(relations) or linear_point(tuple(filter(is_linear, relations)))
        if isinstance(start, Refutation) or all(map(is_linear, relations)):
            return start
        backwards = dict.fromkeys(relation for relation in reversed(relations) if not isinstance(relation.value, fmpq))
        relations = tuple(reversed(backwards))  # a goal that is also an assumption stays last
        if relations not in self._answers and self.depth < DEPTH:
            self.spend(STEP + sum(len(terms(value)) for value in values_in(relations)) // TERMS_PER_UNIT)
            self._answers[relations] = None  # so that a search which comes back to this question stops
            self.depth += 1
            try:
                origin = dict.fromkeys(sorted(names(*values_in(relations))), ZERO)
                self._answers[relations] = self._settle(relations, origin | start)
            finally:
                self.depth -= 1
                if self._answers.get(relations) is None and (self.hurried or self.work > self.deadline):
                    self._answers.pop(relations, None)  # it may yet be settled, given more work
        if (answer := self._answers.get(relations)) is None:
            self.spend(0)
            raise UndecidedError("no factors, squares, tangents or products of the assumptions settle it")
        return answer

    def refutation(self, relations: Relations) -> Refutation | None:
        with suppress(UndecidedError):
            found = self.settle(relations)
            return found if isinstance(found, Refutation) else None
        return None

    def hurriedly(self, move: Move) -> Refutation | None:
        """Make a move in which polynomials get only cases and a glance."""
        before, self.hurried = self.hurried, True
        try:
            return found if isinstance(found := move(), Refutation) else None
        finally:
            self.hurried = before

    def first(self, relations: Relations, moves: Iterable[Move]) -> Answer | None:
        """The first refutation that some moves give, or the first of their points that meets the relations."""
        origin = dict.fromkeys(names(*values_in(relations)), ZERO)
        for move in moves:
            self.spend(0)
            with suppress(UndecidedError, ZeroDivisionError):
                if isinstance(found := move(), Refutation):
                    return found
                if found is not None and meets(relations, point := origin | in_radicals(found)):
                    return point
        return None

    def fairly(self, relations: Relations, moves: Iterable[Move]) -> Answer | None:
        """The same, but a move that takes long waits until the others have had their share."""
        deadline = self.deadline
        for share in (*SHARES, deadline):
            waiting = []
            for move in moves:
                self.spend(0)
                self.deadline = min(deadline, self.work + share)
                try:
                    if (found := self.first(relations, [move])) is not None:
                        return found
                    waiting += [move] if self.work > self.deadline else []
                finally:
                    self.deadline = deadline
            moves = waiting
        return None

    def _settle(self, relations: Relations, start: dict[str, fmpq]) -> Answer | None:
        """`start` meets the linear relations. Cheap looks for a point come first, then factors, then squares."""
        from symcert.signs import polynomials, transcendental  # which a linear question need not wait for

        if functions(*values_in(relations)):
            return transcendental.settle(self, relations, start)
        if not (broken := [relation for relation in relations if not relation.holds(start)]):
            return start
        if len(start) == 1 and self.cells:
            return completed(relations, {}) or Cells(relations)
        if self.depth == 1 and (point := self.probe(relations, start, FIRST_PROBES)):
            return point
        if self.depth > 1 and (point := Cloud(relations, start).point()):
            return point
        if any(is_definition(*pair) for pair in solvable(relations)):
            return self.first(relations, [partial(without_equalities, self, relations)])
        if self.sums:
            return self._with_hints(relations)
        if not (compound := [relation for relation in broken if not is_plain(relation)]):
            if found := self.at_a_glance(tuple(filter(is_plain, relations))):
                return found
            compound = [relation for relation in relations if not is_plain(relation)]
        if not compound and self.hurried:
            return None
        if not compound:
            return polynomials.settle(self, relations, start)
        if self.depth == 1 and (point := Cloud(relations, start).point()):
            return point
        chosen = min(reversed(compound), key=lambda relation: len(factors_of(relation.value)))
        return by_factors(self, chosen, tuple(other for other in relations if other != chosen))

    def at_a_glance(self, plain: Relations) -> Refutation | None:
        """A refutation of plain relations that takes little work and needs no cases."""
        linear = tuple(filter(is_linear, plain))
        if isinstance(found := linear_point(linear), Refutation):
            return found
        if len(linear) == len(plain):
            return None
        in_one_name = [relation for relation in plain if len(names(relation.value)) == 1]
        if self.cells and isinstance(alone := satisfy(in_one_name), Refutation):
            return alone
        return self.by_products(plain, 0, limits.COMBINING // (GLANCE**2 if self.hurried else GLANCE))

    def by_products(self, plain: Relations, higher: int, most: int) -> Refutation | None:
        combination, operations = contradiction(plain, higher, most)
        self._units += operations // PRODUCTS_PER_UNIT
        return combination

    def descend(self, cloud: Cloud) -> Point | None:
        self.spend(DESCENT)
        return cloud.refined_point() if self._floats_can_tell else None

    def probe(self, relations: Relations, start: dict[str, fmpq], attempts: int) -> Point | None:
        attempts = min(attempts, self._probes)
        self._probes -= attempts
        self.spend(attempts * len(start))
        return along_axes(relations, start, attempts)

    def _with_hints(self, relations: Relations) -> Answer:
        """Go on with the sign of each hinted sum whose terms are shown not to be negative."""
        sums, self.sums = self.sums, ()
        argument = Argument(self, relations[:-1])
        for summands in sums:
            facts = [argument.sign(summand, (">", ">=")) for summand in summands]
            if None not in facts:
                with suppress(UndecidedError):
                    argument.context.append(argument.add_up(*(positive(fact) for fact in facts if fact)))
        self._answers.pop(relations, None)
        return argument.finish(relations[-1])
