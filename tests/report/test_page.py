"""What the report's file holds, and what it must not."""

import html
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.samples import noise
from trcd_asp.report import content

SCHEMA = """
[entities.Person]
table = "people.csv"
key = "id"
attributes = ["x", "y"]

[entities.Club]
key = "club"

[relationships.Member]
table = "members.csv"
participants.Person = { cardinality = "many", column = "id" }
participants.Club = { cardinality = "many", column = "club" }
"""


def test_no_key_or_cell_that_a_finding_quotes_reaches_the_report(tmp_path):
    x, y = noise(0, 2, 300)
    keys = [f"secret{number}" for number in range(300)]
    people = pd.DataFrame({"id": keys, "x": x, "y": x + y})
    people.loc[7, "y"] = 987654
    people.to_csv(tmp_path / "people.csv", index=False)
    members = pd.DataFrame({"id": [*keys[2:], "SECRET1", 'secret\'s; [a].b "x"'], "club": "secret club"})
    members.to_csv(tmp_path / "members.csv", index=False)
    (tmp_path / "schema.toml").write_text(SCHEMA)
    result = trcd.learn(tmp_path)
    quoting = {each.kind for each in result.findings if "secret" in each.message}
    assert quoting >= {"unmatched", "spelling", "outlier"}
    page = trcd.to_html(result)
    assert "secret" not in page.lower() and "987654" not in page
    assert "matches no Person" in page and "lies far from all others" in page


def test_a_saved_result_gives_the_same_report(cli, tmp_path):
    x, y = noise(0, 2, 100)
    pd.DataFrame({"x": x, "y": x + y}).to_csv(tmp_path / "t.csv", index=False)
    cli("learn", tmp_path / "t.csv", "--save", tmp_path / "r.json", "--save", tmp_path / "first.html")
    cli("export", tmp_path / "r.json", tmp_path / "second.html")
    assert (tmp_path / "first.html").read_bytes() == (tmp_path / "second.html").read_bytes()
    assert '"bins"' in (tmp_path / "first.html").read_text()


def test_a_notebook_gets_the_report_in_a_frame():
    result = trcd.learn("A -> B")
    assert f'srcdoc="{html.escape(trcd.to_html(result))}"' in result._repr_html_()


def test_a_model_has_no_report():
    with pytest.raises(trcd.InputError, match="only a result"):
        trcd.to_html("A -> B")


def test_long_evidence_is_cut_to_keep_the_file_small():
    result = trcd.learn("A -> B <- C")
    edges = tuple(edge._replace(premises=("why" * 100,) * 20_000) for edge in result.dependencies)
    shown = content.content(replace(result, dependencies=edges))
    assert len(json.dumps(shown)) < 1.1 * content.EVIDENCE_LETTERS
    assert "`explain`" in shown["edges"][0]["reasons"][-1]


def patients(letters):
    names = np.repeat([f"Patient{letter}" for letter in letters], 10)
    loads = np.repeat(np.random.default_rng(0).integers(100, 9000, len(letters)), 10)
    return pd.DataFrame({"patient": names, "viral_load": loads + noise(0, len(names))})


def test_labels_that_may_be_names_are_numbered_and_saving_says_how_to_show_them(cli, tmp_path):
    patients("ABCDEFGH").to_csv(tmp_path / "t.csv", index=False)
    said = cli("learn", tmp_path / "t.csv", "--save", tmp_path / "r.json", "--save", tmp_path / "r.html")[2]
    assert (
        'r.html: the labels of patient are numbered, as they may be names; to show them, declare type = "'
        in said
    )
    for name in ("r.json", "r.html"):
        assert "PatientA" not in (text := (tmp_path / name).read_text()) and '"#8"' in text
    assert (tmp_path / "r.html").read_text().startswith(trcd.to_html(tmp_path / "r.json"))


@pytest.mark.parametrize("frame", [patients("ABCDEFGH").astype({"patient": "category"}), patients("AB")])
def test_declared_categories_and_two_labels_are_named(frame, tmp_path):
    trcd.save(trcd.learn(frame), tmp_path / "r.json")
    assert "PatientA" in trcd.to_html(tmp_path / "r.json")
