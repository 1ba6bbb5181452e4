"""The command as a process: its arguments, streams, signals and files."""

import os
import re
import select
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import click
import pytest
from cases import unequal

from symcert import check, load, save
from symcert.cli import symcert
from symcert.files import saving

posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell, signals or a terminal")
TABLE = "x,y,w\n0,0,1\n1,2,2\n3,0,1\n"
FIT = "regress t.csv --x x --y y --weights w --method fast"
TAKING_VALUES = [
    (name, option.opts[-1])
    for name, command in symcert.commands.items()
    for option in command.params
    if isinstance(option, click.Option) and not option.is_flag
]


@pytest.fixture(autouse=True)
def files(run, tmp_path, monkeypatch):
    Path("t.csv").write_text(TABLE)
    save(unequal(), "right.yaml")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def shell(line):
    return subprocess.run(f"'{sys.executable}' -m symcert {line}", shell=True, capture_output=True, text=True)


def started(work, **streams):
    """A process whose command does `work`, in which `ready()` tells us that it has got there."""
    script = "import hashlib, os, signal, symcert\nfrom symcert import cli, progress\n"
    script += "signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # a shell's background jobs ignore it
    script += f"def ready(): os.write(1, b'.')\ndef template(kind):\n {work}\n"
    script += "symcert.template = template\ncli.main(['template'])"
    process = subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, **streams)
    assert process.stdout.read(1) == b"."
    return process


def test_an_option_without_its_value_is_named(run):
    for command, flag in TAKING_VALUES:
        status, _, err = run(f"{command} t.csv {flag} --help")
        assert (status, f"{flag} needs a value before --help" in err) == (2, True)
    assert "--increasing needs a value before -o, as in --increasing A,B" in run(f"{FIT} --increasing -o a.yaml")[2]
    assert "--shape convex|concave" in run(f"{FIT} --shape")[2]


def test_an_observation_at_the_origin_leads_to_the_option(run):
    assert re.search("line 2.*above the origin.*--origin", run("density t.csv --x x")[2])
    assert "--origin" not in run("density t.csv --x w --counts x")[2]


def test_wildcards_are_expanded_where_no_shell_has(run):
    save(unequal(loss=1), "wrong [1].yaml")
    status, out, _ = run("check *.yaml")
    assert (status, out.splitlines()[-1]) == (1, "1 proved, 1 rejected")
    assert [run(f"check '{pattern}'")[0] for pattern in ("r?ght.*", "* [1].yaml", "*.json")] == [0, 1, 2]


@pytest.mark.parametrize("line", [FIT + " --fitted-out fit.csv", "solve right.yaml", "check right.yaml"])
def test_a_failed_save_keeps_the_work(run, line, monkeypatch):
    monkeypatch.setattr(saving, "MOST_YAML", 10)
    status, out, err = run(f"{line} -o fit.yaml")
    assert (status, "proved" in out, "past the limit" in err, Path("fit.yaml").exists()) == (2, True, True, False)
    kept = load(err.split("the certificate is in ")[1].strip())
    assert (check(kept).proved, kept.heights) == (True, unequal().heights)
    assert Path("fit.csv").exists() == ("fit.csv" in line)


def test_an_output_that_cannot_be_written_is_refused_before_the_work(run):
    os.mkdir("fit.json")
    assert run(f"{FIT} -o fit.json") == (2, "", "symcert: fit.json: cannot write it: it is not a regular file\n")


@posix
def test_standard_input_is_not_overwritten():
    done = shell("regress - --x x --y y --fitted-out t.csv < t.csv")
    assert (done.returncode, "overwrite standard input" in done.stderr, Path("t.csv").read_text()) == (2, True, TABLE)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("check right.yaml >&- 2>&- <&-", 0, ""),
        ("check --nonsense 2>/dev/full", 2, ""),
        ("template none 2>/dev/full", 2, ""),
        ("template >/dev/full", 2, "symcert: cannot write to standard output: No space left on device\n"),
        ("--help >/dev/full 2>&1", 2, ""),
    ],
)
def test_closed_and_full_streams_never_read_as_a_rejection(line, status, message):
    done = shell(line)
    assert (done.returncode, done.stderr) == (status, message)


IN_A_LIBRARY = "hashlib.pbkdf2_hmac('sha256', b'', b'', 10**9)"
"""Minutes in C, during which other threads may run."""


@posix
@pytest.mark.parametrize(
    ("work", "name", "status"),
    [
        (f"ready(); {IN_A_LIBRARY}", "SIGINT", 130),
        ("with progress.native_call(): ready(); sum(range(10**12))", "SIGINT", -2),
        (
            f"from symcert.files import disk; disk.write('t.csv', (ready() or {IN_A_LIBRARY} for _ in 'a'))",
            "SIGTERM",
            143,
        ),
    ],
)
def test_a_signal_stops_the_work_at_once_and_leaves_no_file(work, name, status):
    with started(work, stderr=subprocess.DEVNULL) as process:
        try:
            process.send_signal(getattr(signal, name))
            assert process.wait(30) == status
        finally:
            process.kill()
    assert (sorted(os.listdir()), Path("t.csv").read_text()) == (["right.yaml", "t.csv"], TABLE)


@posix
def test_progress_is_shown_while_the_work_is_silent():
    screen, terminal = os.openpty()
    with started(f"progress.report('searching'); ready(); {IN_A_LIBRARY}", stderr=terminal) as process:
        shown = b""
        while b"searching" not in shown and select.select([screen], [], [], 30)[0]:
            shown += os.read(screen, 1000)
        process.kill()
    os.close(screen)
    os.close(terminal)
    assert re.search(r"searching … \d+ s", shown.decode())
