import json

import pytest
from numpy.testing import assert_allclose

import trcd_asp as trcd
from tests.conftest import EXAMPLES


def test_the_written_tables_are_the_simulated_ones(cli, tmp_path, university):
    code, output, _ = cli("simulate", EXAMPLES / "university.toml", tmp_path, "--seed", 3, "--periods", 9)
    assert code == 0
    assert all(str(dependency) in output for dependency in university.dependencies)
    assert trcd.load_model(tmp_path / "schema.toml").dependencies == university.dependencies
    written, drawn = trcd.load_data(tmp_path / "schema.toml"), trcd.simulate(university, seed=3, periods=9)
    assert_allclose(*(sorted(data.tables["Student"].columns["gpa"].values) for data in (written, drawn)))


def test_without_a_model_it_draws_one(cli, tmp_path):
    _, output, _ = cli("simulate", tmp_path, "--entities", 3, "--dependencies", 4, "--periods", 5, "--json")
    report = json.loads(output)
    assert (len(report["rows"]), len(report["dependencies"])) == (5, 4)
    assert [*map(str, trcd.load_model(report["schema"]).dependencies)] == report["dependencies"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["model.toml"], "name a folder"), (["A -> B", "out", "--entities", 2], "describe a random model")],
)
def test_unclear_arguments_are_refused(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    code, _, messages = cli("simulate", *arguments)
    assert (code, list(tmp_path.iterdir())) == (2, [])
    assert message in messages
