import json

import numpy as np
import pandas as pd
import pytest

OPTIONS = (
    "--time",
    "year",
    "--key",
    "firm",
    "--period",
    "0.5",
    "--columns",
    'x,"y, net"',
    "--knowledge",
    "k.toml",
)


@pytest.fixture(autouse=True)
def panel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x, noise = np.random.default_rng(0).normal(size=(2, 600))
    rows = np.arange(600)
    columns = {"firm": rows % 60, "year": rows // 60 / 2, "x": x, "y, net": x + noise, "seen": "2024-01-01"}
    pd.DataFrame(columns).astype({"seen": "datetime64[s]"}).to_parquet("t.parquet")
    (tmp_path / "k.toml").write_text('no_causes = ["x"]\n')


@pytest.mark.parametrize(
    "command",
    [
        ("check", "t.parquet"),
        ("test", "t.parquet", "x", '"y, net"'),
        ("assess", 'x -> "y, net"', "t.parquet"),
    ],
    ids=lambda command: command[0],
)
def test_every_command_takes_the_options_of_a_flat_table(cli, command):
    assert "column 'seen': it holds dates" in cli(*command, "--columns", 'x,"y, net",seen')[2]
    assert cli(*command, *OPTIONS)[0] == 0


def test_learn_takes_a_file_of_knowledge(cli):
    (edge,) = json.loads(cli("learn", "t.parquet", *OPTIONS, "--json")[1])["dependencies"]
    assert (edge["cause"], edge["oriented"]) == ("[Unit].x", True)
    assert "goes with data" in cli("learn", "x -> y", "--oracle", "--knowledge", "k.toml")[2]


def test_init_takes_one_table_and_a_period(cli):
    assert cli("init", "t.parquet", "--time", "year", "--period", "0.5")[0] == 0
    assert cli("check", "schema.toml")[0] == 0
