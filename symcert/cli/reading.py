"""The commands that show what a certificate or a theorem says: transcript, theorem, plot and template."""

from typing import Any

import click

import symcert
from symcert.cli.console import STATUS, say
from symcert.cli.loading import SET, load_certificate, with_settings
from symcert.cli.outputs import require_apart
from symcert.errors import InputError

FRAGMENT = click.option("--fragment", is_flag=True, help="LaTeX without a preamble, and with prefixed labels.")


@click.command()
@click.argument("file")
@click.option("-o", "--output", metavar="OUT", help="Write .txt, .md, .tex, .html or .lean, by extension.")
@click.option("--full", is_flag=True, help="Add the tables of every condition, and the general theorem.")
@FRAGMENT
@SET
def transcript(file: str, output: str | None, full: bool, fragment: bool, settings: tuple[str, ...]) -> int:
    """Print the proof, or the refutation."""
    require_apart([output], [file])
    return _deliver(symcert.transcript(with_settings(symcert.load(file), settings), full), output, fragment)


@click.command()
@click.argument("name", required=False)
@click.option("-o", "--output", metavar="OUT", help="Write .txt, .md, .tex, .html or .lean, by extension.")
@FRAGMENT
def theorem(name: str | None, output: str | None, fragment: bool) -> int:
    """List the general theorems, or prove one."""
    from symcert.explain.terminal import table

    if name is not None:
        require_apart([output], [])
        return _deliver(symcert.theorem(name), output, fragment)
    if output is not None:
        raise InputError("-o needs the NAME of a theorem; `symcert theorem` lists them")
    say(table(["name", "says"], map(list, symcert.theorems().items())))
    return 0


def _deliver(proof: Any, output: str | None, fragment: bool) -> int:
    if output is None:
        say((proof.latex(fragment=True) if fragment else proof.text()).rstrip("\n"))
    else:
        proof.save(output, fragment=fragment)
        say([f"{proof.verdict.status}: wrote {output}"])
    return STATUS[proof.verdict.status]


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="OUT", required=True, help="Write .png, .svg or .pdf, by extension.")
@click.option("--kind", help="Which figure, such as fit or flow.")
@SET
def plot(files: tuple[str, ...], output: str, kind: str | None, settings: tuple[str, ...]) -> int:
    """Draw a certificate's fit or flow, or several fits on one figure."""
    require_apart([output], files)
    certificates = [with_settings(load_certificate(file), settings) for file in files]
    statuses = [symcert.check(one).status for one in certificates]  # first, so that drawing need not check again
    symcert.plot(certificates, output, kind)
    worst = min(statuses, key=["rejected", "undecided", "bounded", "proved"].index)
    say([f"{worst}: wrote {output}"])
    return STATUS[worst]


@click.command()
@click.argument("kind", default="regression")
def template(kind: str) -> None:
    """Print a commented starting file. KIND is regression, chords, isotonic, density, program, family or theorem."""
    say(symcert.template(kind).rstrip("\n"))


COMMANDS = [transcript, theorem, plot, template]
