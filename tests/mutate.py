"""Mutation testing of the trusted packages, in a copy of the project.

    python tests/mutate.py FOLDER [GROUP ...] [--seconds S] [--survivors]

It needs `pip install mutmut`, and is not part of the test suite. Each group of files is tried against its own tests.
FOLDER/GROUP is a copy that each run replaces, and FOLDER/GROUP.diff lists the mutants that no test killed.

The mutations are mutmut's, and two of our own: a relation written as text is changed, and a statement that only yields,
calls or raises is dropped. mutmut's runner starts pytest anew for each mutant, which costs more than most kills do. So
here the tests are collected once, and a forked process runs those that reach the mutated statement.
"""

import argparse
import ast
import difflib
import gc
import json
import os
import pickle
import resource
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import FunctionType

import coverage
import libcst
import pytest
from _pytest.runner import runtestprotocol
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

ROOT = Path(__file__).parent.parent
_FORMS = (
    "kernel/duality kernel/verdicts kernel/examples kernel/programs kernel/models kernel/kernel kernel/families "
    "model/meaning model/claims model/atoms model/chords model/problems model/fits explain/checking"
)
GROUPS = {
    "duality": (
        "kernel/duality kernel/boxes kernel/judge kernel/certificates kernel/seal kernel/families kernel/comparisons "
        "kernel/optimum kernel/verdict kernel/argument",
        _FORMS,
    ),
    "forms": (
        "model/atoms model/blocks model/chords model/form model/linear model/losses model/pairs model/quadratic "
        "model/fit model/regression model/isotonic model/density model/height_bounds model/points model/bounds "
        "model/signs model/flow model/constant_fit",
        _FORMS,
    ),
    "written": (
        "model/certificate model/written model/layouts model/typed model/solution model/problem model/parameters "
        "model/labels model/keys model/requirement model/quantities exact/writing",
        f"{_FORMS} files/files files/typed exact/writing",
    ),
    "claims": ("model/claims model/indexed_reading", "model/claims"),
    "walls": ("exact/walls", "signs/walls"),
    "semidefinite": ("kernel/semidefinite kernel/sparse_semidefinite", "kernel/programs kernel/semidefinite"),
    "programs": (
        "model/program model/program_reading model/program_arrays model/coefficients model/polynomials",
        "model/program_meaning model/program_input kernel/programs",
    ),
    "nonlinear": (
        "kernel/lagrangian kernel/kkt kernel/minimum kernel/convexity kernel/rates model/formulas model/simplifying "
        "model/nonlinear",
        "kernel/convexity kernel/rates model/simplifying kernel/nonlinear",
    ),
    "signs": (
        "exact/refutations exact/region exact/relations exact/roots exact/satisfy",
        "exact/signs signs/witnesses signs/walls",
    ),
    "functions": (
        "exact/functions exact/constants exact/laws kernel/inequalities model/inequality model/steps model/free_names",
        "exact/functions signs/laws kernel/inequalities",
    ),
    "columns": (
        "exact/arrays exact/column exact/screen exact/ordering exact/dominance",
        "exact/pairs exact/columns exact/arrays",
    ),
    "values": (
        "exact/values exact/printing exact/bounds",
        "exact/rational_functions exact/bounds exact/values exact/functions kernel/families kernel/duality",
    ),
    "reading": (
        "exact/grammar exact/arithmetic exact/reading exact/decimals exact/shortest",
        "exact/reading exact/values exact/arrays exact/frames exact/shortest",
    ),
    "lists": (
        "exact/numerals exact/lists exact/lookalikes exact/syntax exact/labels",
        "exact/lists exact/lookalikes exact/syntax exact/reading exact/values exact/labels exact/frames exact/arrays",
    ),
    "files": (
        "files/certificates files/migration files/trees files/typed files/disk files/saving files/mps files/cards",
        "files/files files/migration files/typed files/mps",
    ),
    "tables": (
        "files/cells files/notation files/grids files/workbooks files/headers files/sheets files/tables",
        "files/tables files/workbooks files/summaries",
    ),
    "rows": (
        "files/summaries files/coincidences files/roles files/fitted files/formats",
        "files/summaries files/fitted files/tables",
    ),
    "support": (
        "kernel/identity exact/sparse exact/expressions exact/precision model/in_sympy model/frozen "
        "model/named_variables model/theorems/advice exact/limits errors "
        "kernel/__init__ model/kinds model/standalone model/theorems/laws files/templates/__init__ untrusted",
        "kernel/identity kernel/duality kernel/verdicts kernel/examples kernel/models kernel/families model/problems "
        "model/fits model/program_input model/theorems exact/matrices exact/values exact/functions",
    ),
    "theorems": (
        "kernel/theorems/__init__ kernel/theorems/goals kernel/theorems/instances kernel/theorems/rules "
        "kernel/theorems/sums kernel/theorems/witnesses model/theorems/scope model/theorems/terms "
        "model/theorems/clauses model/theorems/theorem model/theorems/indexed",
        "model/theorems kernel/rules kernel/theorems derivations/search",
    ),
    "questions": (
        "exact/polyhedra kernel/questions/shapes kernel/questions/responses kernel/questions/flows "
        "kernel/questions/predictions kernel/questions/pooling kernel/questions/scope exact/extended "
        "model/predictions/__init__ model/predictions/rules model/predictions/regression model/predictions/line "
        "model/predictions/planes model/predictions/isotonic model/predictions/density",
        "exact/polyhedra kernel/questions explore/faults explore/predictions explore/questions explore/other_models "
        "model/claims model/predictions",
    ),
}
"""Some files of the package, and the files of their tests."""
LEFT_OUT = ("string.wrap", "string.lower", "string.upper", "argument.keyword", "argument.removal", "assignment")
"""The kinds of mutation that mostly change a message, or pass a None that fails at once."""
RELATIONS = {"==": ("<=", ">="), "!=": (">=",), "<": ("<=",), ">": (">=",), "<=": (">=", "<"), ">=": ("<=", ">")}
MEMORY = 4 * 2**30


@dataclass(frozen=True)
class Mutant:
    file: str
    function: str
    """Its qualified name."""
    lines: range
    """A test that runs one of these reaches the mutation."""
    before: str
    after: str

    @property
    def change(self):
        """What tells it from the others, also after the file has been edited elsewhere."""
        lines = difflib.unified_diff(self.before.splitlines(), self.after.splitlines(), n=0)
        changed = [f"{line[0]} {line[1:].strip()}\n" for line in list(lines)[2:] if line[0] in "+-"]
        return f"{self.file} {self.function}\n{''.join(changed)}"


def replacements(node):
    for kind, name, operator in mutation_operators:
        if isinstance(node, kind) and name not in LEFT_OUT:
            yield from operator(node)
    if isinstance(node, libcst.SimpleString):
        yield from (node.with_changes(value=f'"{other}"') for other in RELATIONS.get(node.evaluated_value, ()))
    if isinstance(node, libcst.Expr) and isinstance(node.value, libcst.Yield):
        yield libcst.parse_statement("yield from ()").body[0]
    if isinstance(node, libcst.Raise) or (isinstance(node, libcst.Expr) and isinstance(node.value, libcst.Call)):
        yield libcst.Pass()


def parts(node, statement):
    """Each node that runs, with the innermost statement that holds it."""
    if not isinstance(node, libcst.Annotation | libcst.Decorator):
        statement = node if isinstance(node, libcst.BaseStatement) else statement
        yield node, statement
        for child in node.children:
            yield from parts(child, statement)


def functions(body, prefix=""):
    for node in body:
        if isinstance(node, libcst.FunctionDef):
            yield prefix + node.name.value, node
        elif isinstance(node, libcst.ClassDef):
            yield from functions(node.body.body, f"{prefix}{node.name.value}.")


def mutants(file):
    wrapper = MetadataWrapper(libcst.parse_module(Path(file).read_text()))
    code, places = wrapper.module.code_for_node, wrapper.resolve(PositionProvider)
    for name, function in functions(wrapper.module.body):
        before = code(function)
        for node, statement in parts(function, function):
            last = statement if isinstance(statement, libcst.FunctionDef) else node
            for other in replacements(node):
                lines = range(places[statement].start.line, places[last].end.line + 1)
                yield Mutant(file, name, lines, before, code(function.deep_replace(node, other)))


def plant(mutant, target):
    """Give the living function the mutant's code, so that every reference to it, and every decorator, sees that."""
    owner, _, name = mutant.function.rpartition(".")
    definition = ast.parse(mutant.after)
    definition.body[0].decorator_list = []
    source = ast.unparse(definition)
    if owner:
        source = f"class Owner:\n{textwrap.indent(source, ' ')}"  # for the sake of super()
    made = {}
    exec(f"from __future__ import annotations\n{source}", target.__globals__, made)  # noqa: S102
    new = (vars(made["Owner"]) if owner else made)[name]
    new = getattr(new, "__func__", new)
    target.__code__, target.__defaults__, target.__kwdefaults__ = new.__code__, new.__defaults__, new.__kwdefaults__


def forked(work, *arguments):
    """The result of some work in a process of its own, or None if that dies."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.write(writing, pickle.dumps(work(*arguments)))
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        result = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(result) if result else None


def passes(test):
    return not any(report.failed for report in runtestprotocol(test, log=False, nextitem=None))


class Trial:
    """A pytest plugin that tries the mutants of some files on the collected tests."""

    def __init__(self, files, report, seconds, only):
        self.files, self.report, self.seconds, self.only = files, report, seconds, only
        self.kills = defaultdict(Counter)

    def survey(self):
        """The tests that reach each line, the seconds that each takes, and the modules that they import."""
        tracer, costs = coverage.Coverage(data_file=None, include=self.files, config_file=False), []
        tracer.set_option("run:core", "ctrace")  # the default core reports a line only for the first test to reach it
        tracer.start()
        for k, test in enumerate(self.tests):
            tracer.switch_context(str(k))
            start = time.process_time()
            if not passes(test):
                return f"{test.nodeid} fails without a mutation"
            costs.append(time.process_time() - start)
        tracer.stop()
        reach = {file: tracer.get_data().contexts_by_lineno(os.path.abspath(file)) for file in self.files}
        return reach, costs, list(sys.modules)

    def order(self, mutant):
        """Tests that have killed nearby come first. Then the test functions take turns, with their cheapest cases."""
        reaching = {int(k) for line in mutant.lines for k in self.reach[mutant.file].get(line, ()) if k}
        spent, due = Counter(), {}
        for k in sorted(reaching, key=self.costs.__getitem__):
            spent[self.tests[k].originalname] += self.costs[k]
            due[k] = spent[self.tests[k].originalname] / (1 + self.kills[mutant.file][k])
        return sorted(reaching, key=lambda k: (not self.kills[mutant.file, mutant.function][k], due[k]))

    def attempt(self, mutant, order):
        """The first test that fails, or "survived". A test that takes far more CPU time than usual ends the process."""
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        plant(mutant, self.living[os.path.abspath(mutant.file), mutant.function])
        for k in order:
            signal.setitimer(signal.ITIMER_PROF, 1 + 3 * self.costs[k])
            if not passes(self.tests[k]):
                return k
            if time.process_time() > self.seconds:
                break
        return "survived"

    def pytest_runtestloop(self, session):
        self.tests = session.items
        if session.testsfailed or not isinstance(surveyed := forked(self.survey), tuple):
            pytest.exit("the tests cannot be collected" if session.testsfailed else str(surveyed), 1)
        self.reach, self.costs, modules = surveyed
        for module in [*modules, *(file[:-3].removesuffix("/__init__").replace("/", ".") for file in self.files)]:
            with suppress(Exception):  # it is only to save time later
                import_module(module)
        codes = ((one.__code__, one) for one in gc.get_objects() if type(one) is FunctionType)
        self.living = {(code.co_filename, code.co_qualname): one for code, one in codes}
        gc.freeze()
        ends = self.try_all()
        self.report.with_suffix(".json").write_text(json.dumps(ends))
        print(f"{self.report.stem}: {len(ends)} mutants, {dict(Counter(end for _, end in ends))}")
        return True

    def try_all(self):
        ends = []
        with self.report.open("w", buffering=1) as report:
            for file in self.files:
                for mutant in mutants(file):
                    if self.only is None or mutant.change in self.only:
                        ends.append((mutant.change, end := self.try_one(mutant)))
                        if end != "killed":
                            report.write(f"# {len(ends)} {end}, line {mutant.lines[0]}: {mutant.change}")
        return ends

    def try_one(self, mutant):
        if not (order := self.order(mutant)):
            return "not reached"
        if not isinstance(end := forked(self.attempt, mutant, order), int):
            return end or "timed out or crashed"
        self.kills[mutant.file][end] += 1
        self.kills[mutant.file, mutant.function][end] += 1
        return "killed"


def run_in_copy(group, options):
    work = options.folder.resolve() / group
    shutil.rmtree(work, ignore_errors=True)
    for part in "symcert", "tests":
        shutil.copytree(ROOT / part, work / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", work)
    words = [
        work.parent,
        group,
        "--here",
        f"--seconds={options.seconds}",
        *(["--survivors"] if options.survivors else []),
    ]
    subprocess.run([sys.executable, "tests/mutate.py", *words], cwd=work, env=os.environ | {"PYTHONPATH": str(work)})


def run_here(group, options):
    files, tests = (names.split() for names in GROUPS[group])
    report, only = options.folder / f"{group}.diff", None
    if options.survivors:
        only = {change for change, end in json.loads(report.with_suffix(".json").read_text()) if end != "killed"}
    trial = Trial([f"symcert/{name}.py" for name in files], report, options.seconds, only)
    tests = ["tests/" + "/test_".join(name.rsplit("/", 1)) + ".py" for name in tests]
    pytest.main([*tests, "-qq", "-m", "not slow", "--tb=no", "--assert=plain"], plugins=[trial])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("groups", nargs="*", help=f"by default all: {', '.join(GROUPS)}")
    parser.add_argument("--seconds", type=float, default=2, help="a mutant survives so much CPU time in tests")
    parser.add_argument("--survivors", action="store_true", help="try only those that the last run did not kill")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    for group in options.groups or GROUPS:
        (run_here if options.here else run_in_copy)(group, options)
