"""Local optima of a smooth program in floats, and their multipliers. They only suggest which equations to solve."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize, nnls

from symcert.exact.values import Value
from symcert.model.formulas import Formulas
from symcert.solvers.nonlinear.numbers import Floats, at, slopes, smallness

POINTS = 400
"""Random points among which the starts of descents are chosen."""
UNDEFINED, INSIDE = 1e30, 1e-9
"""A descent takes an undefined value to be this large, and keeps this far inside a strict inequality."""
ITERATIONS, NEWTON_STEPS = 80, 80
"""Newton's method gains only a constant factor a step at a multiple root, such as the minimum of x⁴."""
ACTIVE = 1e-6
"""A constraint this near to zero, as it is or beside its terms, is taken to be active, and to be met."""
FAR = 1e9
"""A descent that gets this far is taken to be running away."""


@dataclass(frozen=True)
class Local:
    """Where a descent ended. `point` has the parameters too."""

    form: Formulas
    point: Floats

    @property
    def value(self) -> float:
        return float(np.nan_to_num(at(self.form.function, self.point), nan=np.inf))

    @property
    def is_far(self) -> bool:
        return any(abs(self.point[name]) > FAR for name in self.form.names)

    @property
    def is_feasible(self) -> bool:
        active = self.active()
        others = (constraint for k, constraint in enumerate(self.form.constraints) if k not in active)
        return self.value < np.inf and all(not one.equality and at(one.side, self.point) < 0 for one in others)

    def active(self) -> list[int]:
        sides = (constraint.side for constraint in self.form.constraints)
        return [k for k, g in enumerate(sides) if min(abs(at(g, self.point)), smallness(g, self.point)) < ACTIVE]

    def multipliers(self) -> dict[int, float]:
        """Those of the active constraints that are not zero. Their gradients are independent."""
        constraints, active = self.form.constraints, self.active()
        signed = [(k, sign) for k in active for sign in ((1, -1) if constraints[k].equality else (1,))]
        if not signed:
            return {}
        values = [self.form.function, *(sign * constraints[k].side for k, sign in signed)]
        gradients = slopes(values, self.form.names, self.point)
        try:
            amounts = nnls(gradients[1:].T, -gradients[0], maxiter=100 * len(signed))[0]
        except RuntimeError:  # it reached that many steps
            return {}
        return {k: sign * amount for (k, sign), amount in zip(signed, amounts) if amount > 0}


def random_points(form: Formulas, parameters: Floats) -> Floats:
    """Of many sizes and both signs. All variables are positive in half of them, as so many domains ask."""
    random, shape = np.random.default_rng(0), (POINTS, len(form.names))
    points = random.uniform(0.2, 1, shape) * 10 ** random.uniform(-1.5, 2, (POINTS, 1))
    points[::2] *= random.choice([-1, 1], shape)[::2]
    return parameters | dict(zip(form.names, points.T))


def starts(form: Formulas, cloud: Floats, count: int) -> list[Floats]:
    """Some points of a cloud in or near the domain: the most nearly feasible, and the first, which are by chance."""
    zeros = np.zeros(POINTS)
    value = np.nan_to_num(at(form.function, cloud) + zeros, nan=np.inf)
    outside, violation = np.isinf(value) + zeros, zeros.copy()
    for relation in form.feasible:
        side = at(relation.value, cloud) + zeros
        wrong = np.nan_to_num(np.where(np.isin(np.sign(side), [*relation.signs]), 0, np.abs(side)), nan=UNDEFINED)
        violation += wrong
        outside += 0 if 0 in relation.signs else wrong > 0
    best_first, by_chance = np.lexsort((value, violation, outside)), np.argsort(outside, kind="stable")
    in_turns = np.column_stack([best_first, by_chance]).ravel().tolist()
    chosen = list(dict.fromkeys(in_turns))[:count]
    return [{name: numbers[k] if np.ndim(numbers) else numbers for name, numbers in cloud.items()} for k in chosen]


def descend(form: Formulas, start: Floats) -> Local:
    """By sequential quadratic programming."""

    def point(x: Any) -> Floats:
        return start | dict(zip(form.names, x))

    def numbers(x: Any, values: Sequence[Value], undefined: float) -> Any:
        found = np.array([at(value, point(x)) for value in values])
        return np.nan_to_num(found, nan=undefined, posinf=UNDEFINED, neginf=-UNDEFINED)

    def constraint(kind: str, values: list[Value], margins: Any = 0) -> dict[str, Any]:
        """SciPy's "ineq" means that its function is not negative."""
        return {
            "type": kind,
            "fun": lambda x: numbers(x, values, -UNDEFINED) - margins,
            "jac": lambda x: slopes(values, form.names, point(x)),
        }

    def gradient(x: Any) -> Any:
        return slopes([form.function], form.names, point(x))[0]

    constraints = []
    if inequalities := [r for r in form.feasible if r.operator not in ("==", "!=") and form.moves(r.value)]:
        margins = np.array([0 if 0 in r.signs else INSIDE for r in inequalities])
        constraints.append(constraint("ineq", [r.value if 1 in r.signs else -r.value for r in inequalities], margins))
    if equalities := _independent([r.value for r in form.feasible if r.operator == "=="], form.names, start):
        constraints.append(constraint("eq", equalities))
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        x = np.array([start[name] for name in form.names])
        for _ in range(2):  # the second pass starts with a fresh Hessian, at the scale of the first one's answer
            scale = 1 / np.clip(np.abs(gradient(x)).max(), 1, UNDEFINED)
            found = minimize(
                lambda x, scale=scale: scale * numbers(x, [form.function], UNDEFINED)[0],
                x,
                jac=lambda x, scale=scale: scale * gradient(x),
                method="SLSQP",
                constraints=constraints,
                options={"ftol": 1e-15, "maxiter": ITERATIONS},
            )
            x = found.x if np.isfinite(found.x).all() else x
            if found.nit == ITERATIONS and not Local(form, point(x)).is_feasible:
                break
    return Local(form, point(x))


def _independent(equalities: list[Value], names: Sequence[str], point: Floats) -> list[Value]:
    """The descent stops at once if an equality follows from the others."""
    kept: list[Value] = []
    for equality in equalities:
        if np.linalg.matrix_rank(slopes([*kept, equality], names, point), rtol=1e-7) > len(kept):
            kept.append(equality)
    return kept


def polished(equations: Sequence[Value], unknowns: Sequence[str], point: Floats) -> Floats | None:
    """A root of some equations to nearly all digits, by Newton's method from a point, with 0 for what is nearly so."""
    for _ in range(NEWTON_STEPS):
        residuals = np.array([at(equation, point) for equation in equations])
        if not np.isfinite(residuals).all():
            return None
        jacobian = slopes(equations, unknowns, point)
        sizes = np.abs(jacobian).max(axis=1, initial=0) + 1e-30
        step = np.linalg.lstsq(jacobian / sizes[:, None], residuals / sizes, rcond=1e-9)[0]
        point = point | {name: point[name] - change for name, change in zip(unknowns, step)}
        if all(abs(change) <= 1e-14 * abs(point[name]) + 1e-18 for name, change in zip(unknowns, step)):
            break
    for tiny in 1e-7, 1e-13, 0:
        snapped = point | {name: np.float64(0) for name in unknowns if abs(point[name]) < tiny}
        if all(smallness(equation, snapped) < ACTIVE for equation in equations):
            return snapped
    return None
