"""Exact shape-constrained fits, with certificates of optimality that anyone can recheck.

Each name is imported when it is first used, so that a command pays only for the libraries that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symcert.errors import InputError as InputError

_HOMES = {
    "errors": ["InputError", "NotProvedError", "SymcertError", "UndecidedError"],
    "exact.decimals": ["decimals"],
    "model.regression": ["Regression"],
    "model.isotonic": ["Isotonic"],
    "model.density": ["Density"],
    "model.program": ["Program"],
    "model.certificate": ["Certificate"],
    "model.verdict": ["Verdict"],
    "kernel": ["check"],
    "files.certificates": ["load"],
    "files.saving": ["save"],
    "files.templates": ["template"],
    "solvers": ["solve"],
    "explain.auditing": ["audit"],
    "explain.claims": ["prove"],
    "explain.completion": ["complete"],
    "explain.diagnosis": ["diagnose"],
    "files.tables": ["read_table"],
    "explain.plots": ["plot"],
    "explain.transcripts.outline": ["transcript"],
    "explain.theorems": ["theorem", "theorems"],
    "explore.predictions": ["predict"],
    "explore.interpolation": ["interpolate"],
    "explore.counterexamples": ["find_counterexample"],
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"symcert.{home}"), name)
    raise AttributeError(f"module 'symcert' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
