"""A density without parameters, row by row from its mode."""

from typing import Any

import numpy as np

from symcert.errors import InputError
from symcert.model.certificate import Certificate
from symcert.model.density import Density
from symcert.render.lean.claims import numerical
from symcert.render.lean.writing import filled, lines, record, require_at_most, template

_ROWS = 500
"""The largest density that Lean has been seen to finish. It took over a gigabyte."""


def require_small(problem: Density) -> None:
    require_at_most(_ROWS, len(problem.x), "the number of rows")


def body(certificate: Certificate, theorem: str) -> str:
    """A repeated position has a gap of zero, and (G3) then fixes the multipliers."""
    problem: Any = certificate.problem
    solution, direction = certificate.branches[0].solution, 1 if problem.decreases else -1
    if theorem != "optimal":
        raise InputError("Lean cannot state a bound on a density's likelihood: solve it without a gap")
    order = np.argsort(problem.of_row * direction, kind="stable")
    x, counts, heights = problem.x[order], problem.counts[order], solution.column("heights")[problem.of_row[order]]
    eta = (x - problem.mode) * (direction * counts.total()) - (counts / heights).cumulative()
    spelled = [f"height {j}" for j in np.unique(problem.of_row[order], return_index=True)[1].tolist()]
    return f"{template('rationals', 'entries')}\n" + filled(
        "density",
        rows=lines(map(record, zip(x, counts))),
        mode=problem.mode,
        direction=direction,
        heights=lines(heights),
        claims=numerical(certificate.statements[0], problem, solution, {problem.form.blocks[0]: spelled}),
        lemmas=template("lemmas"),
        multipliers=lines([0, *eta]),
    )
