"""The command that predicts from a certificate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

import symcert
from symcert.cli import tables
from symcert.cli.console import complain, say
from symcert.cli.loading import SET, load_certificate, with_settings
from symcert.cli.options import columns
from symcert.cli.outputs import require_outputs
from symcert.errors import InputError, counted, inside

if TYPE_CHECKING:
    from symcert.exact.column import Column
    from symcert.files.tables import Table
    from symcert.model.certificate import Certificate


@click.command()
@click.argument("file")
@click.option("--at", metavar="A,B", multiple=True, help="The coordinates of a point, then any covariates. Repeatable.")
@click.option("--table", metavar="TABLE", help="A table of points.")
@columns("--x", "Its columns, if they are not those that the fit came from.")
@tables.READING
@SET
@click.option("-o", "--output", metavar="OUT", help="Write the table again, as .csv or .tsv, with the predictions.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def predict(file: str, at: tuple[str, ...], table: str | None, output: str | None, as_json: bool, **given: Any) -> None:
    """Predict from a proved or bounded certificate, under each named rule."""
    from symcert.exact.reading import Reader
    from symcert.explore.inputs import column_names, require_width
    from symcert.kernel.questions.predictions import width

    if bool(at) == (table is not None):
        raise InputError("give the points with either --at or --table")
    if output is not None and (table is None or as_json):
        raise InputError("it writes the rows of a --table again, and does not go with --at or --json", "-o")
    require_outputs(None, output, file, table)
    certificate = with_settings(load_certificate(file), given["settings"])
    count = width(certificate)
    if table is None:
        with inside("--at"):
            points = Reader().coordinates([point.replace("，", ",").split(",") for point in at])
    else:
        names = given["x"] or list(column_names(certificate.problem, count))
        read, points = tables.points(table, names, certificate.source, given)
    with inside("--at" if table is None else "--x"):
        require_width(certificate.problem, points, count)
    if certificate.gap is not None:
        complain("bounded: these predictions are from a fit that is near the optimum, and not from the optimum")
    if output is not None:
        _write(certificate, read, points, output)
        return
    found = symcert.predict(certificate, [list(point) for point in zip(*points)])
    say(map(_as_json, found) if as_json else _lines(found, points))


def _as_json(prediction: Any) -> str:
    import json

    return json.dumps(prediction.rules() | ({"status": "bounded"} if prediction.status == "bounded" else {}))


def _lines(found: list[Any], points: Sequence[Column]) -> Iterator[str]:
    from symcert.exact.printing import brief
    from symcert.explain.terminal import table
    from symcert.explore.results import shown

    names = list(found[0].rules())

    def values(prediction: Any) -> list[str]:
        exact = (getattr(prediction, name) for name in names)
        return ["none" if value is None else shown(value).replace("oo", "inf") for value in exact]

    if len(found) == 1:
        reasons = found[0].witnesses().values()
        yield from table(["rule", "value", "witness"], map(list, zip(names, values(found[0]), reasons)))
        if found[0].outside:
            yield "This point is outside the hull of the data."
        return
    places = (", ".join(map(brief, point)) for point in zip(*points))
    rows = ([place, *values(one), "outside the hull" if one.outside else ""] for place, one in zip(places, found))
    yield from table(["at", *names, ""], rows)


def _write(certificate: Certificate, table: Table, points: Sequence[Column], output: str) -> None:
    from symcert.explain.rows import predicted
    from symcert.files.fitted import write_fitted

    floats, exact = predicted(certificate, points)
    write_fitted(output, table, floats, exact)
    outside = int(floats["outside"].sum())
    say([f"wrote {output}, with predictions for {counted(len(points[0]), 'row')}; {outside:,} outside the hull"])
