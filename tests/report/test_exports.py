import json
from pathlib import Path

import pandas as pd
import pytest

import trcd_asp as trcd
from tests.asp import atoms

ODD = trcd.load_model(r'''"2B" -> "carry matches" <- größe; "say \"hi\"" -> "=1+1\\"''')
FORMAT_1 = Path(__file__).with_name("format_1.json")


@pytest.fixture(scope="module")
def result():
    return trcd.learn(trcd.simulate(ODD, seed=1), bootstrap=3)


def test_a_saved_result_loads_whole(result, tmp_path):
    trcd.save(result, tmp_path / "result.json")
    assert trcd.load_result(tmp_path / "result.json") == result


def holds(whole, part):
    """Whether all of `part` is in `whole`, which may have further keys at any depth."""
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_format_1_still_opens_whole():
    saved = json.loads(FORMAT_1.read_text(encoding="utf-8"))
    assert holds(trcd.load_result(FORMAT_1).to_dict(), saved | {"format": 3})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not JSON"),
        ("[]", "not a saved result"),
        ('{"format": 99}', "upgrade trcd-asp"),
        ('{"format": 1}', "lacks the field 'schema'"),
        ('{"format": 1, "schema": 3}', "damaged"),
    ],
)
def test_a_file_that_is_no_result_is_named(tmp_path, text, message):
    (tmp_path / "result.json").write_text(text)
    with pytest.raises(trcd.InputError, match=f"result.json: .*{message}"):
        trcd.load_result(tmp_path / "result.json")


def test_the_frame_and_the_csv_have_a_row_for_each_dependency(result, tmp_path):
    frame = trcd.to_frame(result)
    assert sorted(frame["oriented"]) == [False, True, True]
    assert frame["adjacency_share"].between(0, 1).all()
    trcd.save(result, tmp_path / "edges.csv")
    assert list(pd.read_csv(tmp_path / "edges.csv")["cause"]) == list(frame["cause"])


def test_an_unoriented_edge_goes_both_ways_in_networkx(result):
    assert set(trcd.to_networkx(result).edges()) == {
        ("2B", "carry matches"),
        ("größe", "carry matches"),
        ('say "hi"', "=1+1\\"),
        ("=1+1\\", 'say "hi"'),
    }


def test_asp_facts_run_under_plain_clingo(result):
    found = atoms("validity", trcd.to_asp(result), "dependency", "unoriented", "error")
    assert [atom.partition("(")[0] for atom in found] == ["dependency", "dependency", "unoriented"]


def test_a_pattern_is_a_pdag_in_dagitty(result):
    text = trcd.to_dagitty(result)
    assert text.startswith("pdag {")
    assert text.count(" -- ") == 1


def test_a_model_file_loads_back(result, university, cli, tmp_path):
    trcd.save(result, tmp_path / "result.json")
    assert cli("export", tmp_path / "result.json", tmp_path / "model.toml")[0] == 0
    assert trcd.load_model(tmp_path / "model.toml") == result.to_model()
    trcd.save(university, tmp_path / "model.toml")
    assert trcd.load_model(tmp_path / "model.toml") == university


def test_a_failed_export_leaves_the_earlier_file(university, tmp_path):
    (tmp_path / "graph.dagitty").write_text("earlier")
    with pytest.raises(trcd.InputError):
        trcd.save(university, tmp_path / "graph.dagitty")
    assert (tmp_path / "graph.dagitty").read_text() == "earlier"


@pytest.mark.parametrize(
    ("name", "text"), [("Student.csv", "gpa\n3.5\n"), ("schema.toml", "dependencies = []\n[entities.A]\n")]
)
def test_an_export_replaces_an_earlier_one_but_no_table_or_schema_file(name, text, university, cli, tmp_path):
    file = tmp_path / name
    trcd.save(ODD, file)
    trcd.save(university, file)
    assert "gpa" in file.read_text()
    file.write_text(text)
    code, _, message = cli("learn", file, "--save", file)
    assert (code, file.read_text()) == (2, text)
    assert "no earlier export" in message
