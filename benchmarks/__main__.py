"""Time symcert beside its peers, and print Markdown tables."""

import argparse
import os
import platform
from importlib.metadata import version
from pathlib import Path

from benchmarks import families, long_fits, planes, programs, questions, targets, wide
from benchmarks.measure import ENOUGH, Bench

ROWS = {
    "plane": targets.plane,
    "plane-5000": planes.plane_5000,
    "plane-models": planes.models,
    "plane-ridge": planes.ridge,
    "awkward": planes.awkward,
    "plane-20000": planes.plane_20000,
    "plane-100000": planes.plane_100000,
    "space": targets.space,
    "cvxpy": targets.cvxpy,
    "line": targets.line,
    "line-growth": targets.line_growth,
    "line-floats": long_fits.line_floats,
    "line-models": long_fits.line_models,
    "isotonic-models": long_fits.isotonic_models,
    "density": targets.density,
    "bounds": targets.bounds,
    "saved": targets.saved,
    "start-up": targets.start_up,
    "wide": wide.wide,
    "predictions": questions.predictions,
    "standardised": questions.standardised,
    "estimator": questions.estimator,
    "families": families.families,
    "portfolio": programs.portfolio,
    "linear-programs": programs.linear,
    "quadratic-programs": programs.quadratic,
}
ON_REQUEST = (
    "plane-5000",
    "plane-models",
    "awkward",
    "plane-20000",
    "plane-100000",
    "linear-programs",
    "quadratic-programs",
)
LIBRARIES = ("symcert", "python-flint", "numpy", "scipy", "networkx", "piqp", "cvxpy")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; by default all but {', '.join(ON_REQUEST)}"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the random data (default 0)")
    parser.add_argument(
        "--repeats", type=int, default=3, help=f"take the best of so many, stopping after {ENOUGH:g} s (default 3)"
    )
    parser.add_argument("--limit", type=float, default=300, help="seconds before a run is given up (default 300)")
    parser.add_argument("--folder", type=Path, help="of the linear and quadratic programs")
    options = parser.parse_args()
    if strangers := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row {strangers[0]!r}; choose from {', '.join(ROWS)}")
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"Seed {options.seed}; {machine}; {', '.join(f'{name} {version(name)}' for name in LIBRARIES)}.")
    for name in options.rows or [name for name in ROWS if name not in ON_REQUEST]:
        ROWS[name](Bench(options.seed, options.repeats, options.limit, options.folder))


if __name__ == "__main__":
    main()
