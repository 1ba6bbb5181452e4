import shlex

import pytest

from symcert.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in a scratch folder, and give its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line))
        return stop.value.code, *capsys.readouterr()

    return run
