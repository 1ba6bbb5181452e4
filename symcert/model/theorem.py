"""A theorem with its claimed proof. Nothing here has been checked. Formulas are in the notation of `terms.py`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Use:
    """An earlier statement, multiplied by `times`, with indices put in as in `at="i=a j=b"`."""

    name: str
    times: str = "1"
    at: str = ""


@dataclass(frozen=True)
class Hypothesis:
    name: str
    statement: str
    words: str = ""


@dataclass(frozen=True)
class Inference:
    """A statement that should follow by a rule of the kernel, from earlier ones and from the `terms` that it is about.

    One that has `words` is a conclusion of the theorem.
    """

    name: str
    statement: str
    rule: str
    uses: tuple[Use, ...] = ()
    terms: tuple[str, ...] = ()
    words: str = ""


@dataclass(frozen=True)
class Part:
    """Hypotheses and what follows from them. If it `continues`, it also has all that the part before it had."""

    setting: str
    hypotheses: tuple[Hypothesis, ...]
    inferences: tuple[Inference, ...]
    continues: bool = False

    @property
    def lines(self) -> tuple[Hypothesis | Inference, ...]:
        return (*self.hypotheses, *self.inferences)


@dataclass(frozen=True)
class Theorem:
    title: str
    summary: str
    parts: tuple[Part, ...]
