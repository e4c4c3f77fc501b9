"""Which arrows are marked as causes, and how that is shown."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from benchmarks.marks import affects, model_with_hidden_parts
from trcd_asp import learning
from trcd_asp.learning.marks_witnesses import witnesses
from trcd_asp.model.paths import brief, short
from trcd_asp.results.records import MARKS
from trcd_asp.solver.grounding import TooHard

Y_STRUCTURE = "A -> C <- B; C -> D"
CONFOUNDED = "X <-> Y"


def marks(source, **settings):
    return {edge.notation: edge.mark for edge in trcd.learn(source, **settings).dependencies}


def series(hidden, seed=0, periods=2000):
    """x has memory. It causes y or, with `hidden`, only shares a cause with it."""
    x, y, common = np.random.default_rng(seed).normal(size=(3, periods))
    for now in range(1, periods):
        x[now] += 0.6 * x[now - 1] + hidden * common[now]
        y[now] += common[now - 1] if hidden else 0.5 * x[now - 1]
    return trcd.load_data(pd.DataFrame({"t": range(periods), "x": x, "y": y}), time="t")


def test_a_collider_alone_proves_no_cause_but_what_follows_it_does():
    assert marks(Y_STRUCTURE) == {
        "A -> C": "possibly confounded",
        "B -> C": "possibly confounded",
        "C -> D": "cause",
    }


def test_an_edge_without_a_direction_has_no_mark():
    assert marks("A -> B") == {"A -- B": None}


def test_time_order_alone_proves_no_cause_but_the_causes_past_does():
    assert marks("x(t-1) -> y") == {"x(t-1) -> y": "possibly confounded"}
    assert marks("x(t-1) -> y; x(t-1) -> x")["x(t-1) -> y"] == "cause"


def test_an_arrow_that_a_hidden_cause_fakes_is_suspect():
    assert marks("w -> x <- v; x(t-1) <-> y")["x(t-1) -> y"] == "suspect"


def test_under_selection_no_test_proves_a_cause():
    assert "cause" not in marks("A -> C <- B; C -> S [selected]; D -> S; E -> D").values()


@pytest.mark.parametrize(
    "knowledge", [{"tiers": [["X"], ["Y"]]}, {"no_causes": ["X"]}, {"forbidden": ["Y -> X"]}]
)
def test_knowledge_that_only_rules_out_the_reverse_proves_no_cause(knowledge):
    assert marks(CONFOUNDED, knowledge=knowledge) == {"X -> Y": "possibly confounded"}


@pytest.mark.parametrize("knowledge", [{"required": ["X -> Y"]}, {"exogenous": ["X"]}])
def test_knowledge_makes_an_arrow_certain_and_so_the_next(knowledge):
    assert marks("X -> Y -> Z", knowledge=knowledge) == {"X -> Y": "cause", "Y -> Z": "cause"}


def test_an_exogenous_attribute_has_no_causes():
    with pytest.raises(trcd.InputError, match="exogenous"):
        trcd.learn("X -> Y", knowledge={"exogenous": ["Y"], "required": ["X -> Y"]})


def test_a_fixed_attribute_may_share_a_hidden_cause_with_what_follows_it():
    unit = {"attributes": ["u", "sex", "wage"], "fixed": ["u", "sex"], "hidden": ["u"]}
    model = trcd.load_model({"entities": {"Unit": unit}, "dependencies": ["u -> sex", "u -> wage"]})
    assert marks(model) == {"sex -> wage": "possibly confounded"}


def test_the_past_of_a_cause_is_no_witness_against_one_value_for_life():
    unit = {"attributes": ["x", "y", "outcome"], "final": ["outcome"]}
    arrows = ["x(t-1) -> x", "x -> y", "x -> outcome"]
    model = trcd.load_model({"entities": {"Unit": unit}, "dependencies": arrows})
    found = {
        brief(reading): [short(each.variable) for each in some]
        for reading, some in witnesses(model, {}).items()
    }
    assert "x(t-1)" in found["x -> y"]
    assert found["x -> outcome"] == []


def test_with_an_oracle_no_cause_is_wrong():
    found = [
        affects(model, edge.dependency)
        for model in map(model_with_hidden_parts, range(24))
        for edge in trcd.learn(model).dependencies
        if edge.mark == "cause"
    ]
    assert len(found) > 10
    assert all(found)


def test_on_data_a_cause_is_told_from_a_hidden_common_cause():
    assert marks(series(hidden=False))["x(t-1) -> y"] == "cause"
    assert marks(series(hidden=True))["x(t-1) -> y"] in {*MARKS} - {"cause"}


def readings(seed, acts, spread=2):
    """x reads a hidden series, with noise of half its shocks. y follows the series, or x if that `acts`."""
    hidden, x, y = np.random.default_rng(seed).normal(size=(3, 2000))
    for now in range(1, 2000):
        hidden[now] += 0.9 * hidden[now - 1]
    x = hidden + (1 if acts else 0.5) * x
    y = np.roll(x, 1) + y / 2 if acts else np.roll(hidden, 1) + spread * y
    return trcd.load_data(pd.DataFrame({"t": range(2000), "x": x, "y": y})[1:], time="t")


def test_a_close_reading_of_a_hidden_series_is_no_cause_of_another():
    results = [trcd.learn(readings(seed, False, spread)) for seed in range(6) for spread in (0.5, 2)]
    found = [each for result in results for each in result.drivers if each.cause != each.effect]
    assert len(found) >= 12 and "cause" not in {each.mark for each in found}
    facts = (fact for result in results for edge in result.dependencies for fact in edge.mark_facts)
    assert any("noisy reading" in fact.statement for fact in facts)


def test_a_noisy_reading_is_a_cause_where_its_noise_acts_too():
    assert marks(readings(0, acts=True))["x(t-1) -> y"] == "cause"


def clubs(seed, sorted_links):
    """Each year a third of the players move: to clubs of their own rank, or to any if budget raises skill."""
    random, (players, teams, years) = np.random.default_rng(seed), (400, 40, 15)
    skill, budget = random.normal(size=(years, players)), random.normal(size=(years, teams))
    club = np.tile(np.arange(players) % teams, (years, 1))
    for now in range(1, years):
        budget[now] = 0.8 * budget[now - 1] + 0.6 * budget[now]
        skill[now] = 0.8 * skill[now - 1] + 0.6 * skill[now]
        moving, club[now] = np.flatnonzero(random.random(players) < 1 / 3), club[now - 1]
        rank = sorted_links * skill[now, moving] + random.normal(size=len(moving)) / 2
        left = club[now, moving]
        club[now, moving[np.argsort(rank)]] = left[np.argsort(budget[now - 1, left])]
        skill[now] += (not sorted_links) * 0.3 * budget[now - 1, club[now]]

    def table(key, **columns):
        year, number = np.indices(next(iter(columns.values())).shape).reshape(2, -1)
        return pd.DataFrame({"t": year, key: number} | {name: each.ravel() for name, each in columns.items()})

    schema = {
        "time": "t",
        "entities": {"Player": {"attributes": ["skill"]}, "Club": {"attributes": ["budget"]}},
        "relationships": {"Plays": {"participants": {"Player": "one", "Club": "many"}}},
    }
    frames = {"Player": table("Player", skill=skill), "Club": table("Club", budget=budget)}
    return trcd.load_data(schema, frames | {"Plays": table("Player", Club=club)})


@pytest.mark.parametrize("sorted_links", [True, False])
def test_no_cause_runs_along_links_that_were_sorted_on_the_values(sorted_links):
    results = [trcd.learn(clubs(seed, sorted_links)) for seed in range(4)]
    found = [
        d for each in results for d in each.drivers if d.cause != d.effect and d.effect.attribute == "skill"
    ]
    proved = sum(each.mark == "cause" for each in found)
    told = sum("may be sorted" in str([e.mark_facts for e in each.edges]) for each in found)
    assert len(found) == 4
    assert (proved, told) == (0, 4) if sorted_links else proved >= 3


def test_no_cause_runs_into_groups_that_are_formed_anew_from_their_members():
    """Each year's classes are new, and pupils are streamed into them by a score that nothing else affects."""
    random, (pupils, classes, years) = np.random.default_rng(0), (3000, 300, 4)
    score, level = random.normal(size=(years, pupils)), random.normal(size=(years, classes))
    joined = np.empty((years, pupils), int)
    for now in range(years):
        score[now] += bool(now) * 0.7 * score[now - 1]
        order = np.argsort(score[now] + 6 * random.normal(size=pupils))
        joined[now, order] = now * classes + np.argsort(level[now]).repeat(pupils // classes)
    year, pupil = np.indices(score.shape).reshape(2, -1)
    rows = pd.DataFrame({"t": year, "Pupil": pupil, "Class": joined.ravel(), "score": score.ravel()})
    groups = pd.DataFrame({"t": np.arange(years).repeat(classes), "level": level.ravel()})
    schema = {
        "time": "t",
        "entities": {"Pupil": {"attributes": ["score"]}, "Class": {"attributes": ["level"]}},
        "relationships": {"In": {"participants": {"Pupil": "one", "Class": "many"}}},
    }
    frames = {"Pupil": rows, "Class": groups.assign(Class=groups.index), "In": rows}
    across = [
        each for each in trcd.learn(trcd.load_data(schema, frames)).drivers if each.cause != each.effect
    ]
    assert across
    assert all(each.mark != "cause" for each in across)


def test_a_proof_that_is_too_hard_is_made_with_coarser_weights(monkeypatch):
    data, programs, exact = series(hidden=0), [], learning.marks._rivals_deny
    expected = marks(data)

    def hard(program, deadline, effort):
        programs.append([fact.arguments[2] for fact in program.facts if fact.name in ("screens", "opens")])
        if len(programs) < 3:
            raise TooHard
        return exact(program, deadline, None)

    monkeypatch.setattr(learning.marks, "_rivals_deny", hard)
    assert marks(data) == expected
    assert programs[2] == [weight // 4 * 4 for weight in programs[0] if weight >= 4]


def test_explain_gives_the_tests_own_p_values():
    data = series(hidden=False)
    result = trcd.learn(data)
    story = trcd.explain(result, "x(t-1) -> y")
    assert "marked cause" in str(story)
    assert "x(t-1) screens x(t-2) from y" in str(story)
    assert len(story.trials) > 2
    for x, y, given, outcome in story.trials:
        assert trcd.ci_test(data, x, y, given).p_value == outcome.p_value


def test_without_time_no_arrow_is_called_a_cause():
    result = trcd.learn("x(t-1) -> y; x(t-1) -> x", time_limit=1e-9)
    assert result.timed_out
    assert {edge.mark for edge in result.dependencies} == {"possibly confounded"}


def test_text_tables_and_pictures_lead_with_the_causes():
    result = trcd.learn(Y_STRUCTURE)
    text = str(result)
    assert text.index("cause: C") < text.index("C -> D") < text.index("possibly confounded: A")
    assert [*trcd.to_frame(result)["mark"]] == ["cause", "possibly confounded", "possibly confounded"]
    lines = [line for line in trcd.to_dot(result).splitlines() if " -> n" in line]
    assert ["dashed" in line for line in lines] == [False, True, True]
    assert trcd.to_asp(result).count("tentative(") == 2


def test_marks_and_their_facts_are_saved(tmp_path):
    result = trcd.learn(series(hidden=False))
    for name in ("result.json", "edges.csv") * 2:
        trcd.save(result, tmp_path / name)
    opened = trcd.load_result(tmp_path / "result.json")
    assert any(edge.mark_facts for edge in opened.dependencies)
    assert opened.to_dict() == result.to_dict()


def test_a_result_of_format_1_claims_no_mark():
    result = trcd.load_result(json.loads((Path(__file__).parents[1] / "report/format_1.json").read_text()))
    arrow = next(edge for edge in result.dependencies if edge.oriented)
    assert {edge.mark for edge in result.dependencies} == {None}
    assert "not marked" in str(arrow)
    assert "not marked" in str(trcd.explain(result, arrow.dependency))
    assert "  cause:" not in str(result)
