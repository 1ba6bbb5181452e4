"""The command line: arguments and printing only. Each command imports what it needs when it runs."""

import io
import os
import sys

import click

from symcert import progress
from symcert.cli import checking, fitting, reading
from symcert.cli.console import complain, progress_line, status_of


@click.group(
    commands=[*fitting.COMMANDS, checking.check, *reading.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 proved, 1 rejected, 2 unusable input, 3 undecided, 4 internal error.",
)
@click.version_option(package_name="symcert")
def symcert() -> None:
    """Exact shape-constrained fits, with certificates of optimality that anyone can recheck."""


def main(arguments: list[str] | None = None) -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    progress.listener.set(progress_line if sys.stderr.isatty() else None)
    sys.exit(_run(sys.argv[1:] if arguments is None else arguments))


def _run(arguments: list[str]) -> int:
    """Not click's own `main`, which exits with 1, our "rejected", on Ctrl-C or a closed pipe."""
    try:
        with symcert.make_context("symcert", list(arguments)) as context:
            status = symcert.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return 2
    except KeyboardInterrupt:
        complain("interrupted")
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python fails again when it exits
        return 141
    except Exception as error:
        status, message = status_of(error)
        complain(message)
    return int(status or 0)
