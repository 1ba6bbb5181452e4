"""Measurements as Markdown tables, printed a row at a time."""

from collections.abc import Iterable, Sequence
from math import isnan
from statistics import geometric_mean

from benchmarks.measure import Measurement


def heading(title: str, columns: Sequence[str]) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row("---", *["---:"] * (len(columns) - 1))


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def figure(number: float) -> str:
    return "" if isnan(number) else f"{number:,.0f}" if number >= 100 else f"{number:#.3g}"


def seconds(run: Measurement) -> str:
    return run.problem or figure(run.seconds)


def conclusion(ratios: Iterable[float], target: float, by_mean: bool = False) -> None:
    """Hold the geometric mean, or else the worst ratio, against its target. A missing ratio never meets one."""
    ratios = list(ratios)
    if any(map(isnan, ratios)):
        print(f"\nA run gave no figure, so the target of {target:g} is not shown to be met.")
        return
    mean, worst = geometric_mean(ratios), max(ratios)
    outcome = "met" if (mean if by_mean else worst) <= target else "**missed**"
    summary = f"Geometric mean {figure(mean)}, worst {figure(worst)}."
    print(f"\n{summary} The target of {target:g} for the {'mean' if by_mean else 'worst'} is {outcome}.")
