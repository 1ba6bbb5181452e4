"""A file as a command takes it, with any numbers that `--set` gives its parameters."""

from typing import Any

import click

import symcert
from symcert.cli.console import complain
from symcert.errors import InputError, inside, quoted

SET = click.option("--set", "settings", metavar="T=2", multiple=True, help="A number for a parameter. May be repeated.")


def load_certificate(file: str) -> Any:
    """For a command that has no use for a statement that stands alone."""
    from symcert.model.standalone import refuse_standalone

    loaded = symcert.load(file)
    refuse_standalone(loaded, file)
    return loaded


def with_settings(loaded: Any, settings: tuple[str, ...]) -> Any:
    """What a file held, at those values of its parameters."""
    if not settings:
        return loaded
    with inside("--set"):
        values: dict[str, str] = {}
        for setting in (part for text in settings for part in text.split(",")):
            name, equals, value = (part.strip() for part in setting.partition("="))
            if not equals or name in values:
                raise InputError(f"expected each name once with its value, as in t=2, not {quoted(setting)}")
            values[name] = value
        if not hasattr(loaded, "subs"):
            raise InputError("this file has no parameters")
        found = loaded.subs(values)
    if getattr(loaded, "claims", ()):
        complain("the file's claims are about the whole family, so they are left out here")
    return found
