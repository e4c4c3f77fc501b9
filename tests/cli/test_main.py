import pkgutil

import pytest

from trcd_asp.cli import commands


@pytest.mark.parametrize("name", [module.name for module in pkgutil.iter_modules(commands.__path__)])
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
