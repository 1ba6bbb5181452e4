"""Shorthand for writing proofs down."""

from symcert.model.theorem import Inference, Use

Cited = str | Use


def by(rule: str, name: str, statement: str, *cited: Cited, terms: tuple[str, ...] = (), words: str = "") -> Inference:
    return Inference(name, statement, rule, tuple(Use(c) if isinstance(c, str) else c for c in cited), terms, words)


def add(name: str, statement: str, *cited: Cited, words: str = "") -> Inference:
    return by("adding", name, statement, *cited, words=words)


def sign(name: str, statement: str, *cited: Cited, words: str = "") -> Inference:
    return by("signs", name, statement, *cited, words=words)


def minus(name: str, at: str = "") -> Use:
    return Use(name, "−1", at)
