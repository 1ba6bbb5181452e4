"""Small seeded problems, full of ties, and ways to look at verdicts."""

from fractions import Fraction
from random import Random

import symcert
from symcert.model.kinds import KINDS

UNEQUAL = {"x": [0, 1, 3], "y": [0, 2, 0], "weights": [1, 2, 1]}
WITNESS = {
    "heights": ["24/19", "20/19", "12/19"],
    "slopes": ["-4/19"] * 3,
    "multipliers": {"2->1": "24/19", "2->3": "12/19"},
}
BUMP = symcert.Regression([0, 1, 3], [0, "t", 0], [1, 2, 1], parameters=["t"])
LINE = symcert.Program(["u", "v"], minimize="u^2 + 2*v^2", constraints={"demand": "u + v >= 3", "cap": "u <= 5"})
BLOCKS = symcert.Density([1, 2, 4, 5], [1, 3, 1, 3])
CHORDS = {"slopes": None, "multipliers": None}
"""The changes that leave out of the worked example what its chord form does not have."""
MOTZKIN = "a^4*b^2 + a^2*b^4 - 3*a^2*b^2 + 1"
"""Never negative, but no sum of squares. Times a^2 + b^2 + 1 it is the sum of these."""
SQUARES = ["(a^2*b - b)^2", "(a*b^2 - a)^2", "(a^2*b^2 - 1)^2", "(a*b^3 - a^3*b)^2/4", "3*(a*b^3 + a^3*b - 2*a*b)^2/4"]
SHAPES = ["convex", "concave", "bounded", "isotonic", "density", "program"]


def unequal(**changes):
    """The worked example on x = 0, 1, 3, with some parts changed, or left out where None."""
    parts = {key: part for key, part in (WITNESS | changes).items() if part is not None}
    return symcert.Certificate(symcert.Regression(**UNEQUAL), **parts)


def broken(certificate):
    verdict = certificate if isinstance(certificate, symcert.Verdict) else symcert.check(certificate)
    return {failure.condition for failure in verdict.failures}


def found(certificate):
    """Each failure as its condition, place and exact value."""
    return [(f.condition, f.at, str(f.exact)) for f in symcert.check(certificate).failures]


def fractions(values):
    return [Fraction(str(value)) for value in values]


def from_tree(tree):
    fields = dict(tree["problem"])
    return symcert.Certificate(KINDS[fields.pop("kind")](**fields), tree["solution"])


def random_problem(shape, seed, rows=6, d=None, span=3):
    random = Random(f"{shape} {seed}")
    d = d or random.choice([1, 2, 2, 3])

    def numbers(low, high, count=rows):
        return [random.randint(low, high) for _ in range(count)]

    if shape == "density":
        return symcert.Density(numbers(1, 3 * span), numbers(1, 4), origin=random.choice([0, -2, "1/2"]))
    if shape == "program":
        names = ["u", "v", "w"]
        linear = [" + ".join(f"{c}*{name}" for c, name in zip(numbers(-2, 2, 3), names)) for _ in range(7)]
        objective = " + ".join([linear[0], *(f"({form} - 1)^2" for form in linear[1 : random.randint(1, 3)])])
        sides = [f"{form} {random.choice(['<=', '<=', '>=', '=='])} {random.randint(-1, 3)}" for form in linear[3:]]
        sense = {"minimize": objective} if seed % 2 else {"maximize": f"5 - ({objective})"}
        return symcert.Program(names, constraints=sides, **sense)
    data = {"x": [numbers(0, span, d) for _ in range(rows)], "y": numbers(-4, 4), "weights": numbers(1, 3)}
    if shape == "isotonic":
        return symcert.Isotonic(**data, directions=random.choices(["increasing", "decreasing"], k=d))
    if shape == "bounded":
        low, high = random.choices(["-inf", "-1/2", 0], k=d), random.choices(["inf", 0, 1], k=d)
        return symcert.Regression(**data, shape=random.choice(["convex", "concave"]), slope_min=low, slope_max=high)
    return symcert.Regression(**data, shape=shape)
