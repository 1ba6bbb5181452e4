"""Saved certificates with one entry changed, and the kernel's verdict on them beside the oracle's."""

from copy import deepcopy
from fractions import Fraction

import oracle
from cases import broken, from_tree

from symcert import InputError, check


def leaves(node, path=()):
    if isinstance(node, str):
        return [path] if node.lstrip("-")[:1].isdigit() and not set(node) & set("uvw") else []
    return [
        leaf for k, c in (node.items() if isinstance(node, dict) else enumerate(node)) for leaf in leaves(c, (*path, k))
    ]


def changed(tree, path, change):
    node = tree = deepcopy(tree)
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = str(change(Fraction(node.get(path[-1], 0) if isinstance(node, dict) else node[path[-1]])))
    return tree


def agrees(tree):
    """Whether the kernel rejected it, after checking that the oracle finds just the same conditions broken."""
    try:
        verdict = check(from_tree(tree))
    except InputError:
        return True
    assert broken(verdict) == oracle.failing(tree), tree
    assert verdict.proved == (not verdict.failures)
    return not verdict.proved
