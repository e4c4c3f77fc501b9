import json
import random
import signal
import time
from itertools import combinations
from threading import Timer, main_thread
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.samples import noise
from trcd_asp.model.notation import parse_dependency
from trcd_asp.report.styles import edge_style
from trcd_asp.results.records import Edge

MARKUP = ["<b>x</b>", "a &amp; b", 'say "hi"', "back\\N\\", "größe"]


def texts(source, **look):
    root = ElementTree.fromstring(trcd.draw(source, **look)._repr_svg_())
    found = root.iter("{http://www.w3.org/2000/svg}text")
    return [element.text.replace("\xa0", " ").strip() for element in found if element.text]


@pytest.fixture(scope="module")
def panel():
    dose, pulse, idle = noise(0, 3, 300)
    pulse = pulse - 2 * np.roll(dose, 12)
    frame = pd.DataFrame({"t": range(300), "$dose$": dose, "pulse": pulse, "idle": idle})
    data = trcd.load_data(frame, time="t")
    return trcd.learn(data, lag=12, bootstrap=2), data


@pytest.mark.parametrize("look", [{}, {"focus": "y"}, {"slices": True}], ids=str)
def test_names_with_markup_stay_text(look):
    model = "; ".join(f"{json.dumps(name)} -> y" for name in [*MARKUP, "a\x01]"])
    assert set(MARKUP) <= set(texts(model, **look))


def test_a_model_is_drawn_in_two_slices_with_its_paths(university):
    drawn = texts(trcd.learn(university), slices=True)
    assert drawn.count("gpa") == drawn.count("Takes") == 2
    assert all(any(str(dependency) in text for text in drawn) for dependency in university.dependencies)


def test_an_edge_shows_its_lag_slope_and_stability_and_a_lone_attribute_is_only_named(panel):
    drawn = texts(panel[0])
    assert "t\u221212: \u22122, 100%" in drawn
    assert "idle" not in drawn and "No edge: idle" in drawn


def test_sign_strength_mark_and_stability_each_change_the_line(panel):
    (edge,) = panel[0].dependencies
    weaker = edge.trial._replace(outcome=edge.trial.outcome._replace(strength=0.1))
    changes = [
        {},
        {"slope": edge.slope._replace(estimate=2.0)},
        {"trial": weaker},
        {"mark": "suspect"},
        {"stability": edge.stability._replace(direction=0.3)},
    ]
    assert len({str(edge_style(edge._replace(**change))) for change in changes}) == len(changes)


def test_peers_have_a_node_of_their_own_and_the_own_past_has_none(university):
    own = "[Student, Student(t-3)].gpa -> [Student].gpa"
    peers = "[Student, Takes, Course, Takes, Student, Student(t-1)].gpa -> [Student].gpa"
    model = trcd.Model(university.schema, tuple(parse_dependency(university.schema, e) for e in (own, peers)))
    drawn = texts(model)
    assert (drawn.count("gpa"), drawn.count("Student peers"), drawn.count("Course")) == (2, 1, 0)
    assert any(text.endswith("own t\u22123") for text in drawn)
    assert "Course" not in texts(trcd.Model(model.schema, model.dependencies[:1]), slices=True)


def test_a_focus_shows_one_outcomes_edges_from_either_end(cli, tmp_path):
    result = trcd.learn("A -> C <- B; C -> D; E -> F")
    assert {"A", "B", "C", "D", "E"}.intersection(texts(result, focus="C")) == {"A", "B", "C"}
    assert "F" in texts(result, focus="E") and "E" in texts(result, focus="F")
    assert "No cause of A was found." in texts(result, focus="A")
    code, _, message = cli("export", "A -> B", tmp_path / "a.svg", "--focus", "Z")
    assert (code, "focus" in message, "'Z'" in message) == (2, True, True)
    assert cli("export", "A -> B", tmp_path / "a.dot", "--focus", "B")[0] == 2


def test_an_effect_is_plotted_over_the_delay(panel, tmp_path):
    found = trcd.effect(*panel, '"$dose$"', "pulse", after=13)
    assert {"The effect on pulse of changing $dose$ by +1", "12", "lasting"} <= set(texts(found))
    for ending in ("svg", "png", "pdf") * 2:
        trcd.save(found, tmp_path / f"effect.{ending}")
    with pytest.raises(trcd.InputError, match="only be saved as a picture"):
        trcd.save(found, tmp_path / "effect.csv")


def test_the_command_plots_an_effect_that_is_not_identified(cli, tmp_path):
    pd.DataFrame(noise(0, 50, 2), columns=[*"xy"]).to_csv(table := tmp_path / "t.csv", index=False)
    assert cli("effect", "x -> y; x <-> y", table, "x", "y", "--save", tmp_path / "e.svg")[0] == 0
    assert "Not identified" in (tmp_path / "e.svg").read_text()


def test_each_kind_of_edge_looks_different(university):
    dependency = university.dependencies[0]
    kinds = [Edge(dependency, status) for status in ("oriented", "unidentifiable", "conflict")]
    kinds.append(Edge(dependency, "oriented", assumed=True))
    assert len({edge_style(edge)["color"] for edge in kinds}) == 4


def test_a_tagg_shows_its_intersections(university):
    assert any(text.startswith("\u2229") for text in texts(trcd.tagg(university, "Student", hops=4)))


def test_a_witness_shows_its_path():
    witness = trcd.separated("A -> B <- C", "A", "C", given=["B"]).witness()
    assert {*map(str, witness.path), "x", "y", "given"} <= set(texts(witness))


@pytest.mark.parametrize(("ending", "opening"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("PDF", b"%PDF")])
def test_the_ending_picks_the_form(university, tmp_path, ending, opening):
    trcd.save(university, tmp_path / f"model.{ending}")
    assert (tmp_path / f"model.{ending}").read_bytes().startswith(opening)


def test_an_interrupt_stops_a_layout_of_minutes(tmp_path):
    pairs = random.Random(0).sample([*combinations(range(330), 2)], 1600)
    picture = trcd.draw(nx.DiGraph(pairs))
    start = time.process_time()
    Timer(0.5, signal.pthread_kill, [main_thread().ident, signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        picture.save(tmp_path / "large.svg")
    assert time.process_time() - start < 2, "this process finished the layout before it heeded the interrupt"
    assert list(tmp_path.iterdir()) == []
