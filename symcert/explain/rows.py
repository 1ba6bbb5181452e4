"""A fit's results for each of the user's rows, as floats."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from symcert.errors import InputError, substituting
from symcert.exact.column import Array, Column
from symcert.kernel.questions import predictions
from symcert.kernel.questions.scope import require_rational
from symcert.model.certificate import Certificate
from symcert.render.floats import extended_floats, nearest_floats


def input_names(problem: Any) -> list[str]:
    """The table's names for the inputs if it gave distinct ones, and otherwise x, or x1, x2 and so on."""
    names = problem.column_names.get("x", ())
    if len(set(names)) == problem.d:
        return list(names)
    return ["x"] if problem.d == 1 else [f"x{k + 1}" for k in range(problem.d)]


def fitted_values(certificate: Certificate) -> Column:
    """The exact value for each row: that of a fit, or the height of a density."""
    problem: Any = certificate.problem
    if problem.parameters:
        raise InputError(
            f"a family has no values by row; put in numbers first, with {substituting(problem.parameters)}"
        )
    if "heights" not in certificate.solution or set(problem.missing(certificate.solution)) & {"coefficients"}:
        raise InputError("only a certificate with the heights of a fit or a density has values by row")
    require_rational(certificate)
    fitted: Column = problem.fitted(certificate.solution)
    return fitted


def by_row(certificate: Certificate, slope_ranges: bool = False) -> dict[str, Array]:
    """`fitted`; for a fit `residual`, which is observed − fitted; and for a regression the slopes in each input."""
    problem: Any = certificate.problem
    fitted, solution = fitted_values(certificate), problem.spelled_out(certificate.solution)
    columns = {"fitted": nearest_floats(fitted)}
    if "y" in problem.keywords():
        columns["residual"] = nearest_floats(problem.y - fitted)
    if slope_ranges and "slopes" not in problem.layouts:
        raise InputError(f"only a convex or concave fit has slopes, and this is {problem}")
    if "slopes" in solution:
        ranges = _slope_ranges(certificate) if slope_ranges else None
        for k, (name, slopes) in enumerate(zip(input_names(problem), solution.part("slopes").columns)):
            columns[f"slope_{name}"] = nearest_floats(slopes)[problem.points.of_row]
            for end, values in zip(("lowest", "highest"), ranges[k] if ranges else ()):
                columns[f"slope_{name}_{end}"] = values[problem.points.of_row]
    return columns


def _slope_ranges(certificate: Certificate) -> list[tuple[Array, Array]]:
    """For each input, the least and the greatest slope that goes with these heights at each point."""
    problem: Any = certificate.problem
    ranges = predictions.slope_ranges(certificate, np.arange(problem.m))
    return [(extended_floats(low), extended_floats(high)) for low, high in ranges]


def predicted(certificate: Certificate, at: Sequence[Column]) -> tuple[dict[str, Array], Column]:
    """Each rule that applies, and 1 or 0 for whether the input is `outside` the hull; then the first rule exactly."""
    rules = predictions.rules(certificate, at)
    found = {name: values for name in rules.names if (values := rules.values(name)) is not None}
    columns = {name: extended_floats(values) for name, values in found.items()}
    if "envelope" in found:
        columns["envelope"][found["envelope"].infinite != 0] = np.nan  # (13) has no value there
    return columns | {"outside": rules.outside.astype(float)}, rules.point_values


def frame(certificate: Certificate, slope_ranges: bool) -> Any:
    try:
        import pandas
    except ImportError:
        raise ImportError("to_frame needs pandas. In symcert's folder, run: pip install '.[pandas]'") from None
    return pandas.DataFrame(by_row(certificate, slope_ranges), index=certificate.problem.row_index)
