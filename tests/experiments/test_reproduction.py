import json

import pandas as pd
import pytest

import trcd_asp as trcd
from trcd_asp.experiments import oracle, synthetic
from trcd_asp.experiments.flattened import FIGURE_10, flatten


def is_picture(file):
    return file.read_bytes().startswith(b"\x89PNG")


def test_the_oracle_is_exact_and_workers_change_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(oracle, "DEPENDENCIES", [2, 5, 8])
    alone = trcd.reproduce(tmp_path / "alone", only="oracle", share=0.002, seed=1).to_dict()["tables"]
    options = "--only", "oracle", "--share", 0.002, "--seed", 1, "--workers", 2, "--json"
    assert json.loads(cli("experiment", tmp_path / "both", *options)[1])["tables"] == alone
    for row in alone["completeness"]:
        assert row["models"] == row["learned exactly"] == row["paper's rules sound"] == 3
    assert alone["table2"][0]["RBO"] == 0
    runs = [(tmp_path / name / "oracle_runs.csv").read_text() for name in ("alone", "both")]
    assert runs[0] == runs[1]
    assert is_picture(tmp_path / "alone" / "figure8.png")


def test_the_default_test_beats_the_papers(tmp_path, monkeypatch):
    monkeypatch.setattr(synthetic, "DEPENDENCIES", [4])
    result = trcd.reproduce(tmp_path, only="synthetic", share=0.05)
    f1 = pd.read_csv(tmp_path / "figure9.csv").groupby("test")["skeleton F1"].mean()
    assert f1["default test"] > max(f1["paper's test"], 0.9)
    assert "Figure 9" in str(result)
    assert is_picture(tmp_path / "figure9.png")


def test_only_trcd_finds_what_passes_through_the_past(tmp_path):
    trcd.reproduce(tmp_path, only="flattened", share=0.05)
    found = pd.read_csv(tmp_path / "figures10_11.csv").set_index(["method", "dependency"])["found"]
    for dependency in FIGURE_10["dependencies"]:
        assert found["TRCD, default test", dependency] == 1
        assert found["RCD, default test", dependency] == ("(t-1)" not in dependency)
    assert is_picture(tmp_path / "figures10_11.png")


def test_flattening_keeps_the_rows_and_drops_time(university):
    data = trcd.simulate(university, periods=4)
    flat = flatten(data).tables["Takes"]
    assert (len(set(flat.instance)), set(flat.time)) == (len(data.tables["Takes"]), {0})


def test_table_1_agrees_with_sets_of_players(tmp_path):
    means, *_ = trcd.reproduce(tmp_path / "results", only="paths").to_dict()["tables"]["table1"]
    folder = trcd.write_example("lahman", tmp_path / "tables").parent
    teams, salaries = (pd.read_parquet(folder / f"{name}.parquet") for name in ("Teams", "Salaries"))
    contracts = salaries.merge(teams, on=["teamID", "yearID"]).groupby(["franchID", "yearID"])
    squads = {season: set(rows["playerID"]) for season, rows in contracts}
    pairs = [
        (now, squads.get((team, year - 1), set())) for (team, year), now in squads.items() if year > 1985
    ]
    distances = [len(before - now) / max(len(before), 1) for now, before in pairs]
    assert means["P1 vs. P2"] == pytest.approx(sum(distances) / len(distances), abs=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"only": "orakle"}, "did you mean 'oracle'"), ({"share": 0}, "share must be"), ({}, "is not empty")],
)
def test_bad_requests_are_refused_before_any_work(tmp_path, options, message):
    (tmp_path / "figure8.csv").write_text("earlier")
    with pytest.raises(trcd.InputError, match=message):
        trcd.reproduce(tmp_path, **options)
    assert (tmp_path / "figure8.csv").read_text() == "earlier"
