"""The rows of (11) and their gradient, edge by edge and along a long line, against the formula."""

from random import Random

import pytest
from flint import fmpq

from symcert import Regression
from symcert.exact.column import Column
from symcert.model import chords
from symcert.model.solution import Solution


@pytest.mark.parametrize("shape", ["convex", "concave"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"GRAPH_EDGES": 0}, {"GRAPH_EDGES": 0, "_PART": 4}, {"GRAPH_EDGES": 0, "_PART": 3, "_FEW_DENOMINATORS": 0}],
    ids=["edges", "line", "in parts", "cancelling"],
)
def test_rows_and_gradient(shape, settings, monkeypatch):
    for name, value in settings.items():
        monkeypatch.setattr(chords, name, value)
    random, m = Random(0), 9
    x = random.sample(range(60), m)
    theta, mu = ([fmpq(random.randint(1, 99), random.randint(1, 9)) for _ in range(count)] for count in (m, m - 2))
    problem, line = Regression(x, [0] * m, shape=shape), sorted(range(m), key=x.__getitem__)
    rows = []
    for a, b, c in zip(line, line[1:], line[2:]):
        row = {a: x[b] - x[c], b: x[c] - x[a], c: x[a] - x[b]}
        rows.append([row.get(i, 0) * problem.sign for i in range(m)])
    linear = problem.smallest_form.families[0].linear
    values = linear.at(Solution.of(heights=Column.of(theta)))
    assert values.values() == [sum(c * height for c, height in zip(row, theta)) for row in rows]
    gradient = sum(linear.gradient(Column.of(mu), problem.heights), Column([0] * m))
    assert gradient.values() == [sum(c * amount for c, amount in zip(column, mu)) for column in zip(*rows)]
