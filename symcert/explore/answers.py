"""A prediction as its reader gets it: the kernel's values in sympy, each with a line on why."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from symcert.exact.column import Column
from symcert.exact.printing import brief
from symcert.explore.ends import Affine, End, inner_end, outer_end
from symcert.explore.results import Result, listed, numbers, shown

BOUNDED = "the certificate is a bound, not the optimum"


@dataclass(frozen=True, repr=False)
class Prediction(Result):
    """`at` is a number if an input has one coordinate, and otherwise a tuple."""

    at: Any
    _rules: Any = field(repr=False, compare=False)
    _k: int = field(repr=False, compare=False)
    """Its place among the inputs of the kernel's `_rules`."""

    @classmethod
    def each(cls, rules: Any) -> list[Any]:
        """One for each input."""
        problem, count = rules.problem, len(rules.at[0])
        coordinates = [problem.expressions(column) for column in rules.at]
        places = coordinates[0] if len(coordinates) == 1 else zip(*coordinates)
        found = list(map(rules.values, rules.names))
        # Two rules may be one, and cancelling long fractions is a large part of the work.
        in_sympy = {values: numbers(problem, values) for values in set(found) - {None}}
        columns = [in_sympy.get(values, [None] * count) for values in found]
        return [cls(at, rules, k, *values) for k, (at, *values) in enumerate(zip(places, *columns))]

    @property
    def status(self) -> str:
        """That of the certificate: "proved" or "bounded"."""
        return "proved" if self._rules.solution.gap is None else "bounded"

    @property
    def outside(self) -> bool:
        """Whether the input is outside the hull of the fit's inputs, or of a density's steps."""
        return bool(self._rules.outside[self._k])

    def rules(self) -> dict[str, str | None]:
        """The exact value under each rule, as text: "inf" or "-inf" if it is infinite, and None if there is none."""
        values = {name: getattr(self, name) for name in self._rules.names}
        return {name: None if value is None else str(value).replace("oo", "inf") for name, value in values.items()}

    def witnesses(self) -> dict[str, str]:
        """One short line for each rule, on why it has that value."""
        return dict(zip(self._rules.names, self._reasons(), strict=True))

    def _reasons(self) -> list[str]:
        raise NotImplementedError

    def _no_interval(self) -> list[str]:
        return [BOUNDED if self.status == "bounded" else "other optimal fits may have other heights"] * 2

    def __repr__(self) -> str:
        return super().__repr__() + (f" ({BOUNDED})" if self.status == "bounded" else "")


@dataclass(frozen=True, repr=False)
class RegressionPrediction(Prediction):
    """`planes` is (4), from the plane of `point`; `envelope` is (13); optimal fits take `lowest` to `highest`.

    With covariates the values include their part, and the witnesses are about the rest.
    """

    planes: Any
    envelope: Any
    lowest: Any
    highest: Any

    @classmethod
    def each(cls, rules: Any) -> list[Any]:
        return [one if one.envelope.is_finite else replace(one, envelope=None) for one in super().each(rules)]

    @property
    def point(self) -> int:
        return int(self._rules.own[1][self._k]) + 1

    @property
    def shape(self) -> str:
        return str(self._rules.problem.shape)

    @property
    def _x(self) -> list[Column]:
        return [column[self._k : self._k + 1] for column in self._rules.x]

    @cached_property
    def _outer(self) -> End:
        return outer_end(self._rules.problem, self._rules.solution, self._x)

    @cached_property
    def _ends(self) -> tuple[End | None, ...]:
        """Under a ridge the inner end is `planes`, which needs no other witness."""
        problem = self._rules.problem
        if self.lowest is None:
            return None, None
        inner = None if "slopes" in problem.unique else inner_end(problem, self._rules.solution, self._x)
        return (inner, self._outer)[:: problem.sign]

    low = property(lambda self: self._ends[0])
    high = property(lambda self: self._ends[1])

    @property
    def combination(self) -> dict[int, Any] | None:
        """The α of (13) by point, if the envelope has a value."""
        return None if self.envelope is None else self._outer.weights

    @property
    def hyperplane(self) -> Affine | None:
        """If the envelope has no value, a function that is positive here and <= 0 at every input."""
        return self._outer.walls[0] if self.envelope is None else None

    def _reasons(self) -> list[str]:
        if (wall := self.hyperplane) is None:
            envelope, outer = f"x is {_mixture(self._outer)}", "the envelope, which an optimal fit attains"
        else:
            envelope = f"{_vector(wall.slope)}·x <= {shown(-wall.intercept)} at every input, but not here"
            outer = "an optimal fit can bend without limit beyond the inputs"
        sign = self._rules.problem.sign
        ends = self._no_interval() if self.lowest is None else [_leaning(self._ends[::sign][0]), outer][::sign]
        return [f"the plane of point {self.point}", envelope, *ends]


def _leaning(end: End | None) -> str:
    if end is None:
        return "the planes, since the ridge gives every optimal fit these slopes"
    if not end.value.is_finite:
        return "the plane at every point can tilt away from x without limit"
    return f"extrapolated: x is {_mixture(end)}; an optimal fit attains it"


def _vector(entries: tuple[Any, ...]) -> str:
    return shown(entries if len(entries) > 1 else entries[0])


def _mixture(end: End) -> str:
    terms = listed((f"{shown(weight)} of point {j}" for j, weight in end.weights.items()), len(end.weights))
    step = f", and a step of {_vector(end.shift)} at the slope bounds" if any(end.shift) else ""
    return (terms or "the origin") + step


@dataclass(frozen=True, repr=False)
class IsotonicPrediction(Prediction):
    """Optimal fits take `lowest`, the height of the point `before`, to `highest`, that of the point `after`.

    `value` is that of one monotone function with the fit's heights, which never leaves their range.
    """

    value: Any
    lowest: Any
    highest: Any

    before = property(lambda self: int(self._rules.before[self._k]) + 1 or None)
    after = property(lambda self: int(self._rules.after[self._k]) + 1 or None)

    def _reasons(self) -> list[str]:
        ends = [
            f"point {point} is the {most} at or {side} x in the order" if point else f"no point is at or {side} x"
            for point, most, side in ((self.before, "highest", "before"), (self.after, "lowest", "after"))
        ]
        value = "straight between neighbours, and level beyond the ends"
        if self._rules.problem.d > 1:
            value = "half way between the heights before and after x, or the extreme height where there is none"
        return [value, *(self._no_interval() if self.lowest is None else ends)]


@dataclass(frozen=True, repr=False)
class DensityPrediction(Prediction):
    """The `pdf` and the `cdf`. Each `step` includes its observation, and an increasing density's last one its end."""

    pdf: Any
    cdf: Any

    @property
    def step(self) -> int | None:
        return None if self.outside else int(self._rules.steps[self._k])

    def _reasons(self) -> list[str]:
        problem = self._rules.problem
        if self.step is not None:
            return [f"the height of step {self.step}", f"the mass up to x, in step {self.step} and any before it"]
        if bool(self.cdf) != problem.decreases:
            return ["x is not above the origin" if problem.decreases else "x is above the end"] * 2
        k, where = (-1, "past the last") if problem.decreases else (0, "before the first")
        there = f"{brief(problem.positions[k])}, at which the density is {brief(self._rules.heights[k])}"
        return [f"x is {where} observation, {there}", f"x is {where} observation"]
