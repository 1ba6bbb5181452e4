"""Random terms, facts and witnesses of theorems, and their plain meaning in a random instance.

The meaning is worked out here in `Fraction`s, term by term, with no code of the kernel's.
"""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from operator import eq, ge, gt, le, lt, ne

from symcert import Theorem
from symcert.exact import grammar
from symcert.exact.syntax import Call, Comparison, Name, Negative, Number, Power, Product, Reciprocal, Sum

parse = cache(grammar.parse)
COMPARE = {"<": lt, "<=": le, "==": eq, "!=": ne, ">=": ge, ">": gt}
RANGES = {"i": "m", "j": "m", "a": "m", "k": "d"}
DEFINED = {"g": ("i", "sum(j, A[i,j]*x[j]) - x[i+1]"), "h": ("t", "sum(i, t*x[i]) + c"), "c": (None, "s*y[a]")}
SCOPE = Theorem(
    {"m": ["i", "j", "a"], "d": ["k"]},
    fixed=["a"],
    define={"g[i]": DEFINED["g"][1], "h(t)": DEFINED["h"][1], "c": DEFINED["c"][1]},
    show=["f(t) == z[k]"],
).scope
LEAVES = "x[i] x[j] y[i] y[j] x[i+1] y[j-1] x[1] x[m] y[a] A[i,j] A[j,i] A[i,i] z[k] g[i] g[j] g[j+1] i j m d t c 1 2"

POINTS = {"m": ["i", "j"]}


def claim(assume, show):
    """A theorem about one range, with `;` between its lines."""
    return Theorem(POINTS, assume=assume.split(";") if assume else [], show=show.split(";"))


class World:
    """Sizes, and values that are drawn when they are first needed."""

    def __init__(self, random, numbers=(-2, -1, 0, 0, 1, 1, 2, 3)):
        self.sizes = {"m": random.randint(1, 3), "d": random.randint(1, 2)}
        self.entries = defaultdict(lambda: Fraction(random.choice(numbers)))
        self.number, self.functions = Fraction, {"abs": abs, "max": max, "min": min}
        self.start = {**self.sizes, "a": random.randint(1, self.sizes["m"])}

    def choices(self, letters, env):
        members = (range(1, self.sizes[RANGES[letter.rstrip("'")]] + 1) for letter in letters)
        return [env | dict(zip(letters, choice)) for choice in product(*members)]

    def value(self, tree, env):
        match tree:
            case Number(digits):
                return self.number(digits)
            case Name(name, ()) if name in env:
                return self.number(env[name])
            case Call("sum", (Name(letter), body)):
                return sum(self.value(body, inner) for inner in self.choices([letter], env))
            case Name(name, indices):
                return self.applied(name, [self.value(parse(index), env) for index in indices])
            case Call(name, arguments):
                return self.applied(name, [self.value(argument, env) for argument in arguments])
            case Sum(terms):
                return sum(self.value(term, env) for term in terms)
            case Product(factors):
                return prod(self.value(factor, env) for factor in factors)
            case Negative(operand):
                return -self.value(operand, env)
            case Reciprocal(operand):
                return 1 / divisor if (divisor := self.value(operand, env)) else divisor
            case Power(base, Number(digits)):
                return self.value(base, env) ** int(digits)

    def applied(self, name, arguments):
        if name in DEFINED:
            parameter, body = DEFINED[name]
            return self.value(parse(body), self.start | dict(zip([parameter], arguments)))
        return self.functions[name](*arguments) if name in self.functions else self.entries[name, *arguments]

    def holds(self, relation, env):
        return COMPARE[relation.operator](self.value(relation.left, env), self.value(relation.right, env))

    def meets(self, statement, env):
        return all(
            self.holds(statement.relation, inner) or not all(self.holds(c, inner) for c in statement.conditions)
            for inner in self.choices(statement.variables, env)
        )

    def satisfies(self, goal):
        """Whether the goal's statement is true wherever its facts are."""
        return all(
            self.meets(goal.statement, env) or not all(self.meets(fact, env) for fact in goal.facts.values())
            for env in self.choices([letter for letter in goal.fixed if letter != "a"], self.start)
        )


def term(random, depth):
    def part():
        return term(random, depth - 1)

    if depth == 0:
        return parse(random.choice(LEAVES.split()))
    return random.choice(
        [
            part,
            lambda: Sum((part(), Negative(part()))),
            lambda: Product((part(), part())),
            lambda: Power(part(), Number("2")),
            lambda: Call(random.choice(["f", "h", "abs"]), (part(),)),
            lambda: Reciprocal(part()),
            *[lambda: Call("sum", (Name(random.choice("iijjk")), part()))] * 3,
        ]
    )()


def relation(random, depth):
    return Comparison(term(random, depth), random.choice(list(COMPARE)), term(random, 0))


def witness(random, facts, depth):
    """Any formula of citations. Most are of no use, and some are malformed."""

    def part():
        return witness(random, facts, depth - 1)

    def index():
        return parse(random.choice(["i", "j", "i", "j", "a", "1", "m", "i+1", "j-1", "2", "k", "d"]))

    def total(body):
        return Call("sum", (Name(random.choice("ij")), body))

    def cited():
        key = random.choice(list(facts))
        return Call(key, tuple(index() for _ in facts[key].variables))

    leaves = [
        *[cited] * 6,
        lambda: Power(term(random, 1), Number("2")),
        lambda: Call("telescope", (total(term(random, 2)),)),
        lambda: Call("same", tuple(Name("x", (random.choice(["i", "j", "1", "a"]),)) for _ in range(2))),
        lambda: Call("same", tuple(Call("f", (term(random, 0),)) for _ in range(2))),
        lambda: Call(random.choice(["inverse", "abs_right", "is_positive", "antisymmetry"]), (term(random, 1),)),
    ]
    nodes = [
        lambda: Sum((part(), part())),
        lambda: Product((part(), random.choice([part(), part(), term(random, 0)]))),
        lambda: random.choice([Negative, Reciprocal])(part()),
        lambda: total(part()),
        lambda: Call("others", (total(part()), index())),
    ]
    return random.choice(nodes if depth else leaves)()
