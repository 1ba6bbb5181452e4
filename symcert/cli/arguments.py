"""What click leaves undone: noticing an option that lacks its value, and expanding wildcards."""

import os
import re

import click

from symcert.errors import InputError

_PATHS = {"file", "files", "table"}
"""The names of the positional arguments that are files."""


def prepared(group: click.Group, words: list[str]) -> list[str]:
    """The words of a command line, ready for click."""
    if not words or (command := group.commands.get(words[0])) is None:
        return list(words)
    options = {flag: option for option in command.params if isinstance(option, click.Option) for flag in option.opts}
    takes_paths = any(isinstance(param, click.Argument) and param.name in _PATHS for param in command.params)
    takes_formula = any(param.name == "claim" for param in command.params)
    found, rest = [words[0]], iter(words[1:])
    for word in rest:
        if word == "--":
            return [*found, word, *rest]
        if word in options and not options[word].is_flag:
            value = next(rest, None)
            if value is None or value.startswith("--") or value in options or value == "-h":
                raise InputError(_lacking(options[word], word, value))
            found += [word, value]
        elif takes_formula and re.match("-[^-].*[<>=≤≥≠]", word):
            found.append(f" {word}")  # or click would take it for options
        else:
            found += _matches(word) if takes_paths and not word.startswith("-") else [word]
    return found


def _lacking(option: click.Option, flag: str, following: str | None) -> str:
    """Left alone, click would take the next option for the value, and blame what comes after."""
    example = "|".join(option.type.choices) if isinstance(option.type, click.Choice) else option.metavar or "VALUE"
    before = f" before {following}" if following else ""
    return f"{flag} needs a value{before}, as in {flag} {example}. {option.help or ''}".strip()


def _matches(word: str) -> list[str]:
    """The files that a pattern such as `*.yaml` stands for, since shells on Windows pass it on as it is."""
    if os.path.lexists(word) or not {"*", "?"} & set(word):
        return [word]
    import glob

    return sorted(glob.glob(word.replace("[", "[[]"))) or [word]
