"""The commands that solve: regress, isotonic, density and solve."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import click

import symcert
from symcert.cli import tables
from symcert.cli.auditing import audit
from symcert.cli.console import say
from symcert.cli.loading import SET, with_settings
from symcert.cli.options import BOUNDS, DECREASING, MODEL, PLANES, RESPONSE, X, not_negative, options
from symcert.cli.outputs import require_outputs, rescuing, save
from symcert.cli.posing import posed
from symcert.errors import InputError, inside

if TYPE_CHECKING:
    from symcert.model.certificate import Certificate

SOLVING = options(
    click.option("--method", type=click.Choice(["auto", "symbolic", "fast"]), default="auto", help="Which solver."),
    click.option("--gap", metavar="T", help="Accept a proved bound: T times the loss of a constant fit."),
    click.option("-o", "--output", metavar="FILE", help="Save the certificate, as .yaml, .json or .json.gz."),
)
FITTING = options(
    tables.READING,
    SOLVING,
    click.option(
        "--fitted-out", metavar="FILE", help="Write the rows again, as .csv or .tsv, with the fit beside them."
    ),
    click.argument("table"),
)


@click.command()
@options(X, RESPONSE)
@click.option("--shape", type=click.Choice(["convex", "concave"]), default="convex", show_default=True)
@options(BOUNDS, MODEL, PLANES, FITTING)
@click.option("--slope-ranges", is_flag=True, help="Add to --fitted-out how far the data leave each slope open.")
def regress(table: str, shape: str, **given: Any) -> None:
    """Fit a convex or concave function, and certify it. TABLE is CSV, TSV or xlsx, or - for standard input."""
    _fit(table, shape, given)


@click.command()
@options(X, RESPONSE, DECREASING, MODEL, FITTING)
def isotonic(table: str, **given: Any) -> None:
    """Fit a monotone function, and certify it. It increases in every input not named as decreasing."""
    _fit(table, "isotonic", given)


@click.command()
@X
@click.option("--counts", metavar="N", help="The column of the counts.")
@click.option("--shape", "direction", type=click.Choice(["decreasing", "increasing"]), default="decreasing")
@click.option("--origin", metavar="X0", help="Where a decreasing density starts.  [default: 0]")
@click.option("--end", metavar="X1", help="Where an increasing density ends.")
@FITTING
def density(table: str, **given: Any) -> None:
    """Fit a decreasing or increasing density, and certify it."""
    _fit(table, "density", given)


@click.command()
@click.argument("file")
@options(SET, SOLVING)
def solve(file: str, settings: tuple[str, ...], method: str, gap: str | None, output: str | None) -> None:
    """Certify the problem in a file."""
    from symcert.files.certificates import load_problem

    require_outputs(output, None, file)
    blank = with_settings(load_problem(file), settings)
    _report(symcert.solve(blank, method, gap=not_negative(gap, "--gap")), output)


def _fit(path: str, shape: str, given: dict[str, Any]) -> None:
    from symcert.explain.rows import by_row, fitted_values
    from symcert.files.fitted import write_fitted
    from symcert.kernel.questions.predictions import scope_of_ranges

    output, out, ranges = given["output"], given["fitted_out"], given.get("slope_ranges", False)
    require_outputs(output, out, path)
    if ranges and not out:
        raise InputError("it adds columns to a table, so give --fitted-out FILE too", "--slope-ranges")
    table, blank = posed(path, shape, given)
    if ranges:
        _require_slope_ranges(blank, given["gap"])
    certificate = symcert.solve(blank, given["method"], gap=not_negative(given["gap"], "--gap"))
    if certificate.outcome == "infeasible":
        save(certificate, output)
        proof = f"{output} holds the proof" if output else "-o FILE saves the proof"
        raise InputError(f"the bounds conflict: {_conflict(certificate, table.kept)}; {proof}", source=path)
    try:
        _report(certificate, output)
    finally:  # one output that fails does not cost the other
        if out:
            with nullcontext() if output else rescuing(certificate):
                write_fitted(out, table, by_row(certificate, ranges), fitted_values(certificate))
    if out:
        say([f"wrote {out}, with the results for each row"])
    if ranges and (scope := scope_of_ranges(certificate.problem)):
        say(f"the slope ranges are for {scope}")


def _require_slope_ranges(blank: Certificate, gap: str | None) -> None:
    """Refuse before the solve, and not after it."""
    from symcert.kernel.questions.scope import about

    with inside("--slope-ranges"):
        about(blank, "regression")
        if not_negative(gap, "--gap"):
            raise InputError("the ranges are those of the exact optimum, so leave out --gap")


def _conflict(certificate: Any, kept: Sequence[int]) -> str:
    from symcert.explain.summaries.fits import conflict

    return conflict(certificate.problem, certificate.solution, kept)


def _report(certificate: Certificate, output: str | None) -> None:
    from symcert.explain.summaries import headline, summary
    from symcert.kernel import require_checked

    try:
        save(certificate, output)  # first, since a closed pipe ends the command
    finally:
        say(lines := [f"{require_checked(certificate)}: {headline(certificate)}", *summary(certificate)])
    if output is not None:
        say([f"saved the certificate to {output}"])
    elif any("≈" in line.replace(" ≈ ", "") or "…" in line for line in lines):
        say("-o FILE saves every exact value, with the certificate")


COMMANDS = [regress, isotonic, density, solve, audit]
