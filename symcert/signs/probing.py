"""Looking for a point that meets some relations. Floats only suggest points, and finding none shows nothing."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

import numpy as np
from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact.constants import BITS_BEFORE_ALGEBRA, enclosure
from symcert.exact.functions import root
from symcert.exact.relations import Relation, shortfall, values_in
from symcert.exact.roots import Root
from symcert.exact.satisfy import Point, completed
from symcert.exact.values import ZERO, Value, functions, names, substitute, terms
from symcert.signs.building import Relations
from symcert.signs.floats import as_float, descend, evaluate

AXES = 8
"""Lines through one point. Each costs an isolation of real roots."""
SAMPLES, ROUNDS, OFFSPRING = 600, 30, 150
"""Random points at first; rounds of random steps from the best point so far; and the steps in each."""
NOISE = 1e-11
"""A value below this part of the size of its terms may be zero, or have either sign."""
EXACT_TRIES = 6
"""Points that seem to meet the relations, perhaps only just, and are evaluated exactly."""
FAR = 30
"""A goal that seems tight beyond this is as a rule only fading out, as exp(−x) does."""
POWERS = (6, 12, 25, 50, 100, 300)
"""Of ten, for points far outside the cloud, where a logarithm or a high root has at last grown. Floats end at 308."""
_PLAIN = np.array([0, 1, 1, 1, 2, -1, 0.5, 3, -2, 0.25, 4, -0.5])


def along_axes(relations: Relations, start: dict[str, fmpq], attempts: int) -> Point | None:
    """Decide rational relations on lines parallel to the axes: through `start`, and then through points near it."""
    random = Random(0)
    for attempt in range(attempts):
        spread = fmpq(2) ** random.randint(-4, 4) if attempt else ZERO
        near = {name: value + spread * random.randint(-3, 3) for name, value in start.items()}
        for free in list(start)[:AXES]:
            if (point := completed(relations, {name: near[name] for name in near if name != free})) is not None:
                return {**near, **point}
    return None


def in_radicals(point: Point) -> dict[str, Value]:
    """The point with a formula for each root of a quadratic. Raises UndecidedError for a root of higher degree."""

    def solved(number: Root) -> Value:
        coefficients = {sum(power for _, power in m): c for m, c in terms(number.polynomial).items()}
        if max(coefficients) > 2:
            raise UndecidedError("its only points that were found have no closed form")
        c, b, a = (coefficients.get(power, ZERO) for power in range(3))
        is_larger = (a * number.high**2 + b * number.high + c) * a > 0
        return -b / (2 * a) + (1 if is_larger else -1) * root(b * b - 4 * a * c) / abs(2 * a)

    return {name: solved(value) if isinstance(value, Root) else value for name, value in point.items()}


def _is_too_close(relation: Relation, point: Mapping[str, Value]) -> bool:
    """Whether a strict relation's value is so near 0 that it may well be 0. The kernel would try long to tell."""
    if 0 in relation.signs or not functions(value := substitute(relation.value, point)) or names(value):
        return False
    ball = enclosure(value, BITS_BEFORE_ALGEBRA)
    return bool(ball.is_finite() and ball.contains(0))


def meets(relations: Relations, point: Mapping[str, Value]) -> bool:
    with suppress(UndecidedError, ZeroDivisionError):
        return all(not _is_too_close(relation, point) and relation.holds(point) for relation in reversed(relations))
    return False


def _is_curved_equality(relation: Relation) -> bool:
    return relation.operator == "==" and len(names(relation.value)) > 1 and not functions(relation.value)


def _violation(values: Any, operator: str) -> Any:
    """Positive where `value operator 0` fails, and negative where it holds with room to spare."""
    if operator in ("==", "!="):
        return np.abs(values) if operator == "==" else -np.abs(values)
    return values if operator in ("<", "<=") else -values


class Cloud:
    """Random points of many sizes. They favour those that meet all relations but the last, and come nearest to that."""

    def __init__(self, relations: Relations, start: Mapping[str, fmpq]) -> None:
        self.relations, self.names = relations, sorted(names(*values_in(relations)))
        self.random, shape = np.random.default_rng(0), (SAMPLES // 6, len(self.names))
        centre = np.array([as_float(start.get(name, ZERO)) for name in self.names])
        plain = self.random.choice(_PLAIN, shape)
        diagonal = np.outer(_PLAIN, np.ones(len(self.names)))
        signed = self.random.normal(size=shape) * 10 ** self.random.uniform(-3, 2, (shape[0], 1))
        wide = 10 ** self.random.uniform(-3, 3, shape)
        small = self.random.random(shape) * 2 / max(1, len(self.names))
        parts = [diagonal, plain, np.abs(plain[::-1]), small, signed, centre + signed[::-1] / 10, centre + plain, wide]
        self.points = np.vstack([[centre], *parts])
        self.misses, self.margins, self.gaps = self._scored(self.points)

    def _scored(self, points: Any) -> tuple[Any, Any, Any]:
        """By how much each point misses the other relations; and the last, relative to its terms and as it is."""
        columns = dict(zip(self.names, points.T))
        misses = np.zeros(len(points))
        with np.errstate(all="ignore"):
            for relation in self.relations:
                value, size = evaluate(relation.value, columns)
                gap = np.nan_to_num(_violation(value, relation.operator) + np.zeros(len(points)), nan=np.inf)
                margin = np.nan_to_num(gap / np.maximum(size, 1e-300), nan=np.inf)
                if relation is not self.relations[-1]:
                    slack = NOISE if 0 in relation.signs else -1e-300
                    misses += np.where(margin > slack, 1e-3 + np.minimum(margin, 1e3), 0)
        return misses, margin, gap

    def point(self) -> dict[str, Value] | None:
        """One that meets all the relations exactly, as short as may be."""
        near = np.flatnonzero((self.misses == 0) & (self.margins < NOISE))
        clear = near[self.margins[near] < -NOISE]
        for k in [*clear[:2], *near[:EXACT_TRIES]]:
            if (found := self._exact(self.points[k])) is not None:
                return found
        return None

    def refined_point(self) -> Point | None:
        """The same, after a descent."""
        for relative in True, False:
            best, margin = self._descent(relative)
            if margin < 1e-6 and (found := self._exact(best) or self._with_square_roots(best)):
                return found
        return self._on_equalities() if any(map(_is_curved_equality, self.relations)) else None

    def extreme_point(self) -> dict[str, Value] | None:
        """The same, after one name of the best point, or every name, is made very large or very small."""
        best = self._rounded(self.points[np.lexsort((self.margins, self.misses))[0]], 100)
        sizes = [sign * fmpq(10) ** (way * power) for power, way, sign in product(POWERS, (1, -1), (1, -1))]
        groups = dict.fromkeys([*((name,) for name in self.names[:AXES]), tuple(self.names)])
        points: list[Any] = [best | dict.fromkeys(group, size) for size, group in product(sizes, groups)]
        misses, margins, _ = self._scored(
            np.array([[as_float(point[name]) for name in self.names] for point in points])
        )
        clear = np.flatnonzero((misses == 0) & (margins < -NOISE))
        return next((points[k] for k in clear[:EXACT_TRIES] if meets(self.relations, points[k])), None)

    def _with_square_roots(self, floats: Any) -> dict[str, Value] | None:
        squares = self._rounded(np.clip(floats, -1e9, 1e9) ** 2, 50)
        point = {name: int(np.sign(x)) * root(square) for x, (name, square) in zip(floats, squares.items())}
        return point if meets(self.relations, point) else None

    def _on_equalities(self) -> Point | None:
        """Random steps cannot follow an equality. Descend along them, round all names but one, and solve for it."""
        *context, goal = self.relations
        objective = shortfall(goal)
        for k in np.argsort(self.misses, kind="stable")[:: len(self.points) // 4]:
            best = descend(objective, self.relations if goal.operator == "==" else context, self.names, self.points[k])
            for most in (1, 10, 1000, 10**7) if best is not None else ():
                near = self._rounded(best, most)
                for free in self.names[:AXES]:
                    with suppress(UndecidedError):
                        if point := completed(self.relations, {name: near[name] for name in near if name != free}):
                            return point
        return None

    def lowest(self) -> Iterator[dict[str, Value]]:
        """Short points where the last relation comes nearest to holding: one at most, and a tight one if it can."""
        plain = (self.misses == 0) & (np.abs(self.margins) < NOISE) & np.isin(self.points, _PLAIN).all(axis=1)
        if plain.any():
            yield self._rounded(self.points[plain][0], 4)
            return
        best, margin = self._descent(relative=False)
        if np.isfinite(margin) and np.abs(best).max(initial=0) <= FAR:
            yield self._rounded(best, 30 if margin < 1e-6 else 6)

    def _descent(self, relative: bool) -> tuple[Any, float]:
        points, misses, margins, gaps = self.points, self.misses, self.margins, self.gaps
        for _ in range(ROUNDS):
            k = np.lexsort((margins if relative else gaps, misses))[0]
            best, margin = points[k], margins[k] if misses[k] == 0 else np.inf
            shape = (OFFSPRING, len(self.names))
            steps = self.random.normal(size=shape) * 10 ** self.random.uniform(-5, 0, (OFFSPRING, 1))
            steps *= (self.random.random(shape) < 0.7) * np.where(self.random.random(shape) < 0.5, np.abs(best), 1)
            points = np.vstack([[best], best + steps])
            misses, margins, gaps = self._scored(points)
        return best, margin

    def _exact(self, floats: Any) -> dict[str, Value] | None:
        roundings = (self._rounded(floats, most) for most in (1, 2, 10, 100, 10**4, 10**8, 10**16))
        distinct = {tuple(point.values()): point for point in roundings}
        return next((point for point in distinct.values() if meets(self.relations, point)), None)

    def _rounded(self, floats: Any, most: int) -> dict[str, Value]:
        fractions = (Fraction(number).limit_denominator(most) for number in np.nan_to_num(floats).tolist())
        return {name: fmpq(near.numerator, near.denominator) for name, near in zip(self.names, fractions)}
