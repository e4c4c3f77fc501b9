"""What the report's file holds, and what it must not."""

import html
import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.report.shops import numbers, parsed, said, shops
from tests.samples import noise
from trcd_asp.report import content
from trcd_asp.results import story, totals
from trcd_asp.results.records import Stability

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


def test_a_driver_is_told_by_its_total_effect_and_not_by_a_direct_slope_of_the_other_sign():
    result = shops()[1]
    (lagged,) = (each for each in result.dependencies if "(t-1)].visits -> [Shop].sales" in each.notation)
    card = parsed(result, focus="sales").select_one("#answer .card")
    assert said(card.select_one(".claim")).startswith("1 more visit raises sales by about")
    assert "euros in the same year" in said(card.select_one(".claim"))
    assert lagged.slope.high < 0 < numbers(card.select(".course td.number")[1])[1]
    assert lagged.notation in said(card.select_one("details.evidence:not([open])"))


def test_the_printed_result_has_the_sentences_of_the_page():
    result = shops()[1]
    page, printed = parsed(result), str(result)
    sentences = [*map(said, page.select(".card:not(.open) :is(.claim, .range)"))]
    assert len(sentences) > 6 and all(each in " ".join(printed.split()) for each in sentences)
    assert said(page.select_one(".scope")).startswith(printed.splitlines()[1])


def test_it_opens_with_the_best_explained_outcome_unless_another_is_named(cli, tmp_path):
    result = shops()[1]
    assert said(parsed(result).h1) == f"What drives each shop's {result.drivers[0].effect.attribute}?"
    trcd.save(result, tmp_path / "r.json")
    cli("export", tmp_path / "r.json", tmp_path / "r.html", "--focus", "price")
    assert (tmp_path / "r.html").read_text().startswith(trcd.to_html(result, focus="Shop.price"))
    assert "No driver of price was found." in said(parsed(result, focus="price").select_one("#answer"))
    with pytest.raises(trcd.InputError, match=r"focus.*sales"):
        trcd.to_html(result, focus="sale")
    with pytest.raises(trcd.InputError, match=r"focus goes with \.html"):
        trcd.save(result, tmp_path / "r.csv", focus="sales")


def test_every_link_leads_somewhere():
    page = parsed(shops()[1])
    ids = [each["id"] for each in page.select("[id]")]
    assert len(ids) == len({*ids}) and {each["href"][1:] for each in page.select("a")} <= {*ids}
    assert not page.select("[src], link:not([href='data:,'])")


def test_it_says_what_was_left_out_and_computed_but_lists_no_key():
    page = parsed(shops()[1])
    text = said(page.select_one("#data"))
    assert "year is at least 1992" in text and "shop is not among 1 listed value" in text
    assert "in euros; computed as takings * 1000000" in text
    assert "Secret" not in str(page) + json.dumps(shops()[1].to_dict())


def test_a_transform_is_named_beside_the_figures():
    x, y = noise(0, 2, 100)
    schema = {"entities": {"Firm": {"attributes": {"x": {}, "y": {"transform": ["log", "standardise"]}}}}}
    data = trcd.load_data(schema, {"Firm": pd.DataFrame({"x": x, "y": np.exp(x + y)})})
    page = parsed(trcd.learn(data, knowledge={"tiers": [["x"], ["y"]]}))
    assert "turned into logarithms, then turned into standard deviations" in said(page.select_one(".scale"))
    assert said(page.select_one(".claim strong")).endswith(" SD")


def test_without_an_edge_it_says_how_large_an_effect_could_have_been_missed():
    def missed(rows):
        page = parsed(trcd.learn(pd.DataFrame(noise(0, rows, 3), columns=[*"abc"])))
        assert said(page.h1) == "No driver was found"
        return numbers(page.select_one(".missed"))[0]

    assert missed(200) < 10 and missed(15) > 50


def test_a_driver_that_resampling_loses_is_weak_evidence():
    driver = next(each for each in shops()[1].drivers if story.trust(each).verdict == story.STRONG)
    lost = tuple(edge._replace(stability=Stability(1, 0, 1)) for edge in driver.edges)
    verdict, reasons = story.trust(driver._replace(edges=lost))
    assert verdict == story.WEAK and "with this direction in 0%" in reasons[-1]


def test_totals_beyond_the_limit_need_the_focus_and_the_data(monkeypatch):
    monkeypatch.setattr(totals, "SAVED", (1, 10**6))
    data, result = shops()
    result = replace(result, totals=totals.Totals(result, data))
    monkeypatch.setattr(totals, "REPORTED", (1, 10**6))
    first, last = result.drivers[0].effect, result.drivers[-1].effect
    saved = pickle.loads(pickle.dumps(result))
    assert {effect for _, effect in saved.totals} == {first} != {last}
    assert "only the direct part" in said(parsed(saved, focus=last).select_one("#answer"))
    assert "only the direct part" not in said(parsed(result, focus=last).select_one("#answer"))
    assert trcd.to_html(saved, focus=last, data=data) == trcd.to_html(result, focus=last)
    with pytest.raises(trcd.InputError, match="not the tables that the result was learned from"):
        trcd.to_html(saved, data=pd.DataFrame({"sales": [1, 2]}))


def test_learning_works_out_no_total(monkeypatch):
    monkeypatch.setattr(totals, "_total", pytest.fail)
    x, y = noise(0, 2, 100)
    assert trcd.learn(pd.DataFrame({"x": x, "y": x + y}), knowledge={"tiers": [["x"], ["y"]]}).drivers


@pytest.mark.parametrize("file", ["report/format_1.json", "results/format_2.json"])
def test_a_result_of_an_earlier_format_has_a_report_that_claims_no_total(file):
    result = trcd.load_result(Path(__file__).parent.parent / file)
    page = parsed(result)
    assert {said(each) for each in page.select(".notation")} == {e.notation for e in result.dependencies}
    assert page.select(".claim") and not page.select(".course")
    assert all("only the direct part" in said(each) for each in page.select(".range"))


def test_a_saved_result_gives_the_same_report(cli, tmp_path):
    x, y = noise(0, 2, 100)
    pd.DataFrame({"x": x, "y": x + y}).to_csv(tmp_path / "t.csv", index=False)
    cli("learn", tmp_path / "t.csv", "--save", tmp_path / "r.json", "--save", tmp_path / "first.html")
    cli("export", tmp_path / "r.json", tmp_path / "second.html")
    assert (tmp_path / "first.html").read_bytes() == (tmp_path / "second.html").read_bytes()
    assert "<circle" in (tmp_path / "first.html").read_text()


def test_a_notebook_gets_the_report_in_a_frame():
    result = trcd.learn("A -> B")
    assert html.escape(trcd.to_html(result).partition("<head>")[2]) in result._repr_html_()


def test_a_model_has_no_report():
    with pytest.raises(trcd.InputError, match="only a result"):
        trcd.to_html("A -> B")


def test_long_evidence_is_cut_to_keep_the_file_small():
    result = trcd.learn("A -> B <- C")
    edges = tuple(edge._replace(premises=("why" * 100,) * 20_000) for edge in result.dependencies)
    page = trcd.to_html(replace(result, dependencies=edges))
    assert len(page) < 1.1 * content.EVIDENCE_LETTERS and "and more, which `explain` gives" in page


def patients(letters):
    names = np.repeat([f"Patient{letter}" for letter in letters], 10)
    loads = np.repeat(np.random.default_rng(0).integers(100, 9000, len(letters)), 10)
    return pd.DataFrame({"patient": names, "viral_load": loads + noise(0, len(names))})


def test_labels_that_may_be_names_are_numbered_and_saving_says_how_to_show_them(cli, tmp_path):
    patients("ABCDEFGH").to_csv(tmp_path / "t.csv", index=False)
    messages = cli("learn", tmp_path / "t.csv", "--save", tmp_path / "r.json", "--save", tmp_path / "r.html")[
        2
    ]
    assert (
        'r.html: the labels of patient are numbered, as they may be names; to show them, declare type = "'
        in messages
    )
    for name in ("r.json", "r.html"):
        assert "PatientA" not in (text := (tmp_path / name).read_text()) and "#8" in text
    assert (tmp_path / "r.html").read_text().startswith(trcd.to_html(tmp_path / "r.json"))


@pytest.mark.parametrize("frame", [patients("ABCDEFGH").astype({"patient": "category"}), patients("AB")])
def test_declared_categories_and_two_labels_are_named(frame, tmp_path):
    trcd.save(trcd.learn(frame), tmp_path / "r.json")
    assert "PatientA" in trcd.to_html(tmp_path / "r.json")
