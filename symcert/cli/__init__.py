"""The command line: arguments and printing only. Each command imports what it needs when it runs."""

import errno
import sys

import click

from symcert.cli import checking, fitting, predicting, proving, reading
from symcert.cli.arguments import prepared
from symcert.cli.console import close_streams, complain, open_streams, status_of
from symcert.errors import on_command_line

_UNWRITABLE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF, errno.EIO)


@click.group(
    commands=[*fitting.COMMANDS, checking.check, proving.prove, predicting.predict, *reading.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 proved, 1 rejected, 2 unusable input, 3 undecided, 4 internal error.",
)
@click.version_option(package_name="symcert")
def symcert() -> None:
    """Exact shape-constrained fits, with certificates of optimality that anyone can recheck."""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    open_streams()
    was = on_command_line.set(True)
    status = _run(arguments)
    on_command_line.reset(was)
    close_streams()
    sys.exit(status)


def _run(arguments: list[str]) -> int:
    """Not click's own `main`, which exits with 1, our "rejected", on Ctrl-C or a closed pipe."""
    try:
        with symcert.make_context("symcert", prepared(symcert, arguments)) as context:
            from symcert.cli.watching import watched  # `--help` has ended by now, and need not import it

            with watched(typing="-" in arguments and sys.stdin is not None and sys.stdin.isatty()):
                return int(symcert.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        complain(error)
        return 2
    except KeyboardInterrupt:
        complain("interrupted")
        return 130
    except BrokenPipeError:
        return 141
    except Exception as error:
        status, message = status_of(error)
        if isinstance(error, OSError) and error.errno in _UNWRITABLE and error.filename is None:
            status, message = 2, f"cannot write to standard output: {error.strerror}"
        complain(message)
        return status
