"""One function for each row of the table of targets in docs/performance.md."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import symcert
from benchmarks import ours, peers
from benchmarks.designs import Sample, sample
from benchmarks.measure import Bench, Task
from benchmarks.one_dimension import LISWET, liswet, log_likelihood, observations, piqp_chord_form, scipy_density
from benchmarks.tables import conclusion, figure, heading, row, seconds

type Pair = tuple[str, Task, Task]
"""A name, the work that is judged, and the work that it is compared with."""

VARIANTS: list[dict[str, Any]] = [
    {"design": "uniform", "trend": "quadratic", "noise": 0.3},
    {"design": "grid", "trend": "cone", "noise": 0.1},
    {"design": "heavy-tailed", "trend": "softplus", "noise": 1.0},
    {"design": "uniform", "trend": "affine", "noise": 0.3},
]
DENSITIES = [("exponential", 6), ("exponential", 3), ("exponential", 9), ("uniform", 6), ("heavy-tailed", 6)]


def compare(bench: Bench, title: str, pairs: Iterable[Pair], sides: tuple[str, str] | None = None) -> list[float]:
    """Print a table, and return its ratios. Unless the `sides` are named, they are symcert and a peer."""
    first, second = sides or ("symcert", "peer")
    columns = ["case", f"{first}, s", f"{second}, s", "ratio", f"{first}, MB", f"{second}, MB"]
    heading(title, columns if sides else [*columns, "peer's relative error"])
    ratios = []
    for name, *tasks in pairs:
        a, b = map(bench.measure, tasks)
        ratios.append(a.seconds / b.seconds)
        cells = [name, seconds(a), seconds(b), figure(ratios[-1]), figure(a.megabytes), figure(b.megabytes)]
        row(*cells if sides else [*cells, f"{(b.score - a.score) / abs(a.score):+.1e}"])
    return ratios


def samples(bench: Bench, sizes: Iterable[tuple[int, int]], variants: int = 4) -> Iterator[tuple[str, Sample]]:
    for d, m in sizes:
        for variant in VARIANTS[:variants]:
            yield f"d = {d}, m = {m:,}, {_described(variant)}", sample(m, d, seed=bench.seed, **variant)


def _described(variant: dict[str, Any]) -> str:
    return "{design}, {trend}, noise {noise}".format(**variant)


def _against(peer: Callable[..., Any], data: Iterable[tuple[str, Sample]], warm: Any = None) -> Iterator[Pair]:
    for name, case in data:
        yield name, ours.regression_task(case), Task(peer, (case.x, case.y), attrgetter("loss"), warm)


def plane(bench: Bench) -> None:
    pairs = _against(peers.piqp_cutting_planes, samples(bench, [(2, 400), (2, 1000), (2, 2000)]))
    conclusion(compare(bench, "The plane, against PIQP on a growing set of pairs", pairs), 0.5, by_mean=True)


def space(bench: Bench) -> None:
    pairs = _against(peers.piqp_cutting_planes, samples(bench, [(3, 300), (3, 500), (4, 300), (4, 500)], variants=3))
    conclusion(compare(bench, "Three and four dimensions, against PIQP on a growing set of pairs", pairs), 2)


def cvxpy(bench: Bench) -> None:
    data, tiny = samples(bench, [(2, 50), (2, 100), (2, 200)], variants=2), sample(4, 2)
    pairs = _against(peers.cvxpy_full_program, data, partial(peers.cvxpy_full_program, tiny.x, tiny.y))
    compare(bench, "Against cvxpy on the full program", pairs)


def line(bench: Bench) -> None:
    tables = {name: liswet(name) for name in LISWET}
    pairs = [(name, ours.regression_task(t), Task(piqp_chord_form, (t.x, t.y), float)) for name, t in tables.items()]
    conclusion(compare(bench, "A line of 10,002 points, against PIQP on the chord form", pairs), 0.5, by_mean=True)


def line_growth(bench: Bench) -> None:
    def pair(name: str, make: Callable[[int], Sample]) -> Pair:
        return name, ours.regression_task(make(100_000)), ours.regression_task(make(10_000))

    pairs = [pair(_described(v), partial(sample, d=1, decimals=6, seed=bench.seed, **v)) for v in VARIANTS[:3]]
    pairs.append(pair("LISWET9", partial(liswet, "LISWET9")))
    conclusion(compare(bench, "Growth on a line, six decimals", pairs, ("m = 100,000", "m = 10,000")), 20)
    pairs = [pair("LISWET3", partial(liswet, "LISWET3"))]
    title = "The same with little noise, where the knots multiply and the numbers lengthen"
    conclusion(compare(bench, title, pairs, ("m = 100,000", "m = 10,000")), 20)


def density(bench: Bench) -> None:
    def task(n: int, distribution: str, decimals: int | None) -> Task:
        return Task(ours.density, (observations(n, distribution, decimals, bench.seed),), ours.likelihood)

    tasks = {"{}, {} decimals".format(*case): (task(10**6, *case), task(10**5, *case)) for case in DENSITIES}
    pairs = [(name, large, Task(scipy_density, large.arguments, log_likelihood)) for name, (large, _) in tasks.items()]
    conclusion(compare(bench, "A density of 10⁶ observations, against NumPy and SciPy", pairs), 2)
    raw = task(10**6, "exponential", None)
    pairs = [("exponential, 17 digits", raw, Task(scipy_density, raw.arguments, log_likelihood))]
    conclusion(compare(bench, "The same with unrounded floats, which outgrow machine integers", pairs), 20)
    compare(bench, "Growth of a density", [(name, *both) for name, both in tasks.items()], ("n = 10⁶", "n = 10⁵"))


def bounds(bench: Bench) -> None:
    pairs = []
    for d, m, decimals in (1, 10_000, 6), (2, 400, 3), (3, 300, 3):
        data = sample(m, d, decimals=decimals, seed=bench.seed)
        for name, limits in ("increasing", {"slope_min": 0}), ("Lipschitz 1", {"slope_min": -1, "slope_max": 1}):
            pairs.append(
                (f"d = {d}, m = {m:,}, {name}", ours.regression_task(data, **limits), ours.regression_task(data))
            )
    conclusion(compare(bench, "Slope bounds", pairs, ("bounded", "plain")), 3)
    data = sample(300, 8, seed=bench.seed)
    pairs = [("d = 8, m = 300", ours.regression_task(data, slope_min=0, slope_max="0.3"), ours.regression_task(data))]
    conclusion(compare(bench, "Tight bounds in many dimensions", pairs, ("bounded", "plain")), 3)


def saved(bench: Bench) -> None:
    fits = {
        "d = 2, m = 400": Task(ours.regress, (sample(400, 2, seed=bench.seed),)),
        "d = 2, m = 2,000": Task(ours.regress, (sample(2000, 2, seed=bench.seed),)),
        "d = 4, m = 300": Task(ours.regress, (sample(300, 4, seed=bench.seed),)),
        "LISWET3": Task(ours.regress, (liswet("LISWET3"),)),
        "isotonic, m = 100,000": Task(ours.isotonic, (sample(100_000, 1, decimals=6, seed=bench.seed),)),
        "density, n = 10⁶": Task(ours.density, (observations(10**6, "exponential", 6, bench.seed),)),
    }
    heading("Reading and checking a saved fit", ["case", "file, MB", "check, s", "solve, s", "allowed, s", "ratio"])
    ratios = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "fit.json")
        for name, fit in fits.items():
            symcert.save(fit.work(*fit.arguments), path)
            size, solving, checking = (
                path.stat().st_size / 1e6,
                bench.measure(fit),
                bench.measure(Task(ours.check_file, (path,))),
            )
            allowed = solving.seconds + size / 20
            ratios.append(checking.seconds / allowed)
            row(name, figure(size), seconds(checking), seconds(solving), figure(allowed), figure(ratios[-1]))
    conclusion(ratios, 1)


def start_up(bench: Bench) -> None:
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{k}.yaml") for k in range(40)]
        for k, path in enumerate(paths):
            symcert.save(ours.regress(sample(5, 1, seed=bench.seed + k)), path)
        imports = bench.measure(Task(ours.python, ("-c", "import sympy, networkx")))
        commands = ("--help",), ("check", paths[0]), ("check", *paths)
        usage, one, forty = (bench.measure(Task(ours.command, words)) for words in commands)
    heading("Start-up", ["command", "against", "command, s", "against, s", "ratio", "target"])
    for name, run, other, baseline, target in (
        ("`--help`", usage, "importing sympy and networkx", imports, "0.5"),
        ("`check` of a small file", one, "importing sympy and networkx", imports, "1.3"),
        ("`check` of forty small files", forty, "one file", one, ""),
    ):
        row(name, other, seconds(run), seconds(baseline), figure(run.seconds / baseline.seconds), target)
