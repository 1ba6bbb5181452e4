"""A fit's multipliers as a sum of paths from sources to sinks, and of cycles."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import Any

from flint import fmpq

from symcert.kernel.certificates import require_checked
from symcert.kernel.questions.scope import FITS, about, heights_of, require
from symcert.model.certificate import Certificate

type Edges = Mapping[tuple[int, int], Any]
type Walk = tuple[tuple[int, ...], Any]
"""Some points, and the amount on each edge along them."""


def outflows(edges: Edges) -> Counter[int]:
    """Outflow − inflow at each point."""
    net = Counter[int]()
    for (i, j), amount in edges.items():
        net[i] += amount
        net[j] -= amount
    return net


def decomposed(certificate: Certificate, search: Callable[[Edges], Iterable[Walk]]) -> tuple[list[Walk], list[Walk]]:
    """The paths and the cycles. The search is given the multipliers times a scale that makes them whole."""
    require_checked(certificate)
    flow = about(certificate, *FITS).spelled_out(certificate.solution).part("multipliers")
    heights_of(certificate)
    amounts, scale = flow.columns[0].scaled()
    left = Counter[tuple[int, int]]()
    for edge, amount in zip(zip(*(end.tolist() for end in flow.keys)), amounts.tolist()):
        left[edge] += amount
    net, walks = outflows(left), [(tuple(points), amount) for points, amount in search(dict(left))]
    require("a walk's amount", [amount for _, amount in walks], ">")
    require("a walk's number of edges", [len(points) - 1 for points, _ in walks], ">")
    for points, amount in walks:
        for edge in pairwise(points):
            left[edge] -= amount
    require("a multiplier less the walks along it", left.values(), "==")
    walks = [(points, fmpq(amount) / scale) for points, amount in walks]
    paths = [(points, amount) for points, amount in walks if points[0] != points[-1]]
    require("what the start of a path sends", [net[points[0]] for points, _ in paths], ">")
    require("what the end of a path sends", [net[points[-1]] for points, _ in paths], "<")
    return paths, [(points, amount) for points, amount in walks if points[0] == points[-1]]
