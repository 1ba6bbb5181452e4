"""The command that decides a relation on its own."""

import click

import symcert
from symcert.cli.console import STATUS, say
from symcert.cli.outputs import require_outputs, save

_LONGEST = 1500
"""Characters of a proof that the command prints."""


@click.command()
@click.argument("claim")
@click.option("--assume", metavar="RELATION", multiple=True, help="An assumption, such as 'a > 0'. May be repeated.")
@click.option("--hint", metavar="SUM", multiple=True, help="A sum whose terms are not negative. May be repeated.")
@click.option("-o", "--output", metavar="FILE", help="Save the statement with its witness, if it is proved.")
def prove(claim: str, assume: tuple[str, ...], hint: tuple[str, ...], output: str | None) -> int:
    """Prove or refute a relation for all real values of its names."""
    from symcert.explain.proving import remarks, witnessed
    from symcert.explain.transcripts.inequalities import argument
    from symcert.render.text import words

    require_outputs(output, None)
    inequality = symcert.Inequality(claim, assume, hint)
    verdict = symcert.check(inequality)
    (statement,) = inequality.stated()
    details = [*verdict.lines(), *remarks(inequality, verdict)]
    if verdict.proved:
        proof = " ".join(words(passage) for passage in argument(inequality, verdict) if isinstance(passage, tuple))
        details.append(
            proof if len(proof) <= _LONGEST else "The proof is long: `transcript` prints a file saved with -o."
        )
    say([f"{verdict.status}: {statement}", *(f"  {line}" for line in details)])
    if verdict.proved and output is not None:
        save(witnessed(inequality, verdict), output)
    return STATUS[verdict.status]
