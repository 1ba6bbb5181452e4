"""The options that say which fit is wanted, and from which columns."""

from collections.abc import Callable
from typing import Any

import click

from symcert.errors import InputError, inside

type Decorator = Callable[[Any], Any]


def options(*decorators: Decorator) -> Decorator:
    """Several options as one."""

    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _split_names(text: str) -> list[str]:
    """Names joined by commas. One that holds a comma goes in double quotes, as in CSV."""
    import csv

    names = next(csv.reader([text.replace("，", ",").replace("\n", " ").replace("\r", " ")], skipinitialspace=True))
    return [name.strip() for name in names or [""]]


def columns(flag: str, text: str, required: bool = False) -> Decorator:
    """An option that names several columns, with commas or by being repeated."""

    def names(_context: object, _option: object, given: tuple[str, ...]) -> list[str]:
        return [name for part in given for name in _split_names(part)]

    return click.option(flag, metavar="A,B", multiple=True, required=required, callback=names, help=text)


def not_negative(given: str | None, flag: str) -> Any:
    from symcert.exact.reading import Reader

    with inside(flag):
        value: Any = None if given is None else Reader().value(given)
        if value is not None and value < 0:
            raise InputError("it must not be negative")
    return value


X = columns("--x", "The columns of the inputs.", required=True)
RESPONSE = options(
    click.option("--y", metavar="C", required=True, help="The column of the responses."),
    click.option("--weights", metavar="W", help="The column of the weights."),
)
DECREASING = columns("--decreasing", "Inputs in which the fit may not rise.")
BOUNDS = options(
    columns("--increasing", "Inputs in which the fit may not fall."),
    DECREASING,
    click.option("--lipschitz", metavar="L", help="A bound on the size of every partial slope."),
)
MODEL = options(
    click.option("--quantile", metavar="T", help="The quantile loss at this level, between 0 and 1."),
    click.option("--expectile", metavar="T", help="The expectile loss at this level, between 0 and 1."),
    click.option("--huber", metavar="C", help="Huber's loss, which is linear beyond residuals of this size."),
    columns("--covariates", "Columns that enter linearly."),
    click.option("--height-min", metavar="H", help="A lower bound on the heights: a number or a column."),
    click.option("--height-max", metavar="H", help="An upper bound on the heights: a number or a column."),
)
PLANES = options(
    click.option("--returns", type=click.Choice(["variable", "constant"]), help="Constant: planes through the origin."),
    click.option("--ridge", metavar="R", help="A penalty of R/2 times the sum of the squared slopes."),
)
