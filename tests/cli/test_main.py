import json
import os
import subprocess
import sys
import time
from functools import wraps

import pytest

import trcd_asp as trcd
from trcd_asp.cli.main import COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_with_an_example_and_exit_codes(name, cli, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli(name, "--help")
    manual = capsys.readouterr().out
    assert f"trcd-asp {name} " in manual.partition("Example")[2]
    assert "exit codes" in manual


def test_version(cli, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli("--version")
    assert capsys.readouterr().out.startswith("trcd-asp 0.")


def test_output_is_utf_8_whatever_the_locale():
    script = "from trcd_asp.cli.main import main; main(['verify', 'a -> gr\\xf6\\xdfe', '--json'])"
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert json.loads(output.decode())["reversible"] == ["[Unit].a -> [Unit].größe"]


def test_help_gives_the_defaults_of_the_library(cli, capsys, monkeypatch):
    monkeypatch.setitem(trcd.separated.__kwdefaults__, "time_limit", 7.0)
    with pytest.raises(SystemExit):
        cli("separated", "--help")
    assert "in seconds (default: 7)" in capsys.readouterr().out


@pytest.mark.parametrize(
    "line",
    ["pattern A_||_B --unstated maybe", "counterexample A;B --fault maybe", "verify A->B --semantics maybe"],
)
def test_a_bad_choice_is_named(line, cli):
    code, _, message = cli(*line.split())
    assert (code, "'maybe'" in message) == (2, True)


def test_help_lists_every_command_under_its_job(cli, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli("--help")
    manual = capsys.readouterr().out
    assert "\nestimate an effect:\n  effect " in manual
    assert all(f"\n  {name} " in manual for name in COMMANDS)


@pytest.mark.parametrize("terminal", [True, False])
def test_on_a_terminal_long_work_shows_a_clock_that_is_wiped_afterwards(terminal, cli, capsys, monkeypatch):
    seen, verify = [], trcd.verify

    @wraps(verify)
    def slow(**given):
        for _ in range(600 if terminal else 25):
            time.sleep(0.05)
            seen.append(capsys.readouterr().err)
            if any(seen):
                break
        return verify(**given)

    monkeypatch.setattr(trcd, "verify", slow)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    code, output, messages = cli("verify", "A -> B")
    assert (code, output) == (0, f"{verify('A -> B')}\n")
    assert ("trcd-asp verify: 1 s" in "".join(seen)) == messages.endswith(" \r") == terminal
