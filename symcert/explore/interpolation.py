"""Whether given heights have a problem's shape: with slopes if so, and otherwise with the worst violation of (6)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symcert.errors import InputError, counted, inside
from symcert.exact.printing import brief
from symcert.exact.reading import Reader
from symcert.explore.kinds import hull_of
from symcert.explore.results import by_point, shown
from symcert.kernel.questions.scope import FITS, about
from symcert.kernel.questions.shapes import Breach, breach_of_shape, breaches_of_bounds
from symcert.model.certificate import Certificate
from symcert.model.fit import Fit
from symcert.model.labels import require_index
from symcert.model.solution import Solution


@dataclass(frozen=True, repr=False)
class Violation:
    """s (θ_point − Σ alpha[j] θ_j − allowance) = amount > 0, where s is −1 for a concave fit and otherwise 1.

    x_point = Σ alpha[j] x_j + shift, and `allowance` is each entry of `shift` times a slope bound. In an isotonic
    problem `alpha` is {j: 1} for a point j that comes after `point`. If `bound` is "height_min" or "height_max", then
    θ_point is beyond that bound, which is `allowance`, by `amount`. All is made in sympy when asked for.
    """

    problem: Fit
    breach: Breach

    point = property(lambda self: self.breach.point + 1)
    bound = property(lambda self: self.breach.bound)
    exact = property(lambda self: self.breach.amount)
    amount = property(lambda self: self.problem.expression(self.breach.amount))
    alpha = property(lambda self: by_point(self.problem, self.breach.alpha))
    shift = property(lambda self: tuple(self.problem.expressions(self.breach.shift)))
    allowance = property(lambda self: self.problem.expression(self.breach.allowance))

    def __repr__(self) -> str:
        breach = self.breach
        terms = [f"θ_{j + 1}" if a == 1 else f"{brief(a)} θ_{j + 1}" for j, a in sorted(breach.alpha.items())]
        if breach.bound:
            terms.append(f"its {breach.bound}, {brief(breach.allowance)},")
        elif any(breach.shift):
            terms.append(f"{brief(breach.allowance)} (from the slope bounds)")
        is_above = breach.bound == "height_max" if breach.bound else self.problem.sign == 1
        side = "exceeds" if is_above else "is below"
        return f"θ_{self.point} {side} {' + '.join(terms) or 0} by {brief(breach.amount)}"


@dataclass(frozen=True, repr=False, eq=False)
class Interpolation:
    """True if the heights are feasible. A regression then has `slopes`; otherwise `violation` is the worst one.

    `nearest` holds heights of the right shape that exceed none of those given (concave: that are below none), and for
    a regression their slopes. If the heights are feasible, it is those heights.
    """

    problem: Fit
    nearest: Solution
    violation: Violation | None

    @property
    def feasible(self) -> bool:
        return self.violation is None

    def __bool__(self) -> bool:
        return self.feasible

    @cached_property
    def slopes(self) -> list[Any] | None:
        """One for each point, as in a certificate."""
        return Certificate(self.problem, self.nearest).slopes if self.feasible else None

    def __repr__(self) -> str:
        if self.violation is not None:
            return f"<not feasible: {self.violation}>"
        return "<feasible>" if self.slopes is None else f"<feasible, with slopes {shown(self.slopes)}>"


def interpolate(problem: Any, heights: Any) -> Interpolation:
    """Whether a function of the problem's class, with its shape and bounds, takes these heights at its points.

    The responses play no part. Raises InputError for a float, a family, or a count of heights that is not m.

    >>> from symcert import Regression
    >>> interpolate(Regression(x=[0, 1, 3], y=[0, 0, 0]), [0, 2, 0])
    <not feasible: θ_2 exceeds 2/3 θ_1 + 1/3 θ_3 by 2>
    """
    problem = about(problem, *FITS)
    require_index(problem.row_index, {"heights": heights})
    with inside("heights"):
        theta = Reader().column(heights)
        if len(theta) != problem.m:
            raise InputError(f"there are {len(theta)} for {counted(problem.m, 'point')}; give one for each distinct x")
    hull = hull_of(problem, theta)
    breaches = filter(None, [breach_of_shape(problem, theta, hull), *breaches_of_bounds(problem, theta)])
    worst = max(breaches, key=lambda breach: breach.amount, default=None)
    nearest = Solution.of(heights=hull.heights if worst else theta, slopes=hull.slopes or None)
    return Interpolation(problem, nearest, Violation(problem, worst) if worst else None)
