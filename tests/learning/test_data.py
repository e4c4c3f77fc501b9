import json

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from benchmarks import hidden_causes, ordinary
from benchmarks.calibration import lasting
from benchmarks.dense import dense_dag
from tests.frames import load_school
from tests.samples import chain, findings, league, load_long, long_table, noise, pairs
from trcd_asp.model.candidates import candidates
from trcd_asp.model.paths import Dependency
from trcd_asp.stats import equations, sampling

CHAIN = {"a-b", "b-c"}


def arrows(result):
    return {str(edge.dependency).replace("[Unit].", "") for edge in result.dependencies if edge.oriented}


@pytest.mark.parametrize("generator", ["stable", "paper"])
def test_recovers_random_models(generator):
    cases = [trcd.random_case(2, 5, seed=seed, generator=generator) for seed in range(4)]
    scores = [trcd.evaluate(trcd.learn(data), model) for model, data in cases]
    assert np.mean([score.skeleton.f1 for score in scores]) >= 0.95
    assert np.mean([score.oriented.precision for score in scores]) >= 0.95


@pytest.mark.parametrize("knowledge", [None, {"tiers": [["x1"], ["x2", "x3"]]}])
def test_every_candidate_has_one_fate(knowledge):
    _, data = trcd.random_case(2, 4, seed=1, periods=30)
    result = trcd.learn(data, knowledge=knowledge)
    every = {Dependency(x, y).adjacency for y, xs in candidates(data.schema, 3, 1).items() for x in xs}
    kept = [edge.dependency.adjacency for edge in result.dependencies]
    assert sorted(
        [*kept, *result.rejected, *result.untestable, *result.aliases, *result.unproposed]
    ) == sorted(every)


def printed_trials(result):
    facts = [*result.overruled, *(fact for edge in result.dependencies for fact in edge.facts)]
    own = [*(edge.trial for edge in result.dependencies), *result.rejected.values()]
    return {*own, *(trial for fact in facts for trial in fact.trials)}


@pytest.mark.parametrize(
    "draw",
    [
        lambda: dense_dag(0, 300, 6, 0.5)[0],
        lambda: trcd.random_case(2, 5, seed=1, periods=40)[1],
        lambda: trcd.load_data(*hidden_causes.panel(0, "trait", schools=20)[:2]),
        lambda: ordinary.two_flags_of_two_causes(np.random.default_rng(0)).data,
        lambda: ordinary.seasonal_cause(np.random.default_rng(0)).data,
    ],
)
def test_every_printed_p_value_is_that_of_ci_test(draw):
    data = trcd.load_data(draw())
    trials = printed_trials(trcd.learn(data))
    assert trials
    for x, y, given, outcome in sorted(trials, key=lambda trial: trial[:3])[:12]:
        assert trcd.ci_test(data, x, y, given=given, context=["factor"]).p_value == outcome.p_value


def test_a_candidate_that_was_never_proposed_has_no_p_value():
    result = trcd.learn(chain())
    explanation = trcd.explain(result, "a -> c")
    assert (explanation.fate, explanation.trials, result.rejected) == ("not proposed", (), {})
    assert result.to_dict()["unproposed"] == ["[Unit].a -> [Unit].c"]


def test_draws_a_collider_and_leaves_a_chain():
    a, b, c = noise(0, 3, 600)
    assert arrows(trcd.learn(pd.DataFrame({"a": a, "b": a + b + c, "c": c}))) == {"a -> b", "c -> b"}
    assert not arrows(trcd.learn(chain()))


def test_a_large_table_is_learned_from_a_sample(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_CELLS", 60_000)
    monkeypatch.setattr(sampling, "SMALLEST_SAMPLE", 300)
    a, b, c = noise(0, 3, 2000)
    edge, _ = trcd.learn(pd.DataFrame({"a": a, "b": a + b + c, "c": c})).dependencies
    assert edge.oriented
    assert edge.trial.outcome.rows == 1200


def test_a_forbidden_direction_invents_no_edge():
    assert pairs(trcd.learn(chain(), knowledge={"forbidden": ["a -> c"]})) == CHAIN
    assert pairs(trcd.learn(chain(), knowledge={"forbidden": ["c -> a"]})) == CHAIN


def test_the_same_bytes_for_any_order_and_any_workers():
    x = lasting(np.random.default_rng(0), 30, 10, 0.5)
    frame = long_table(x=x, y=x + noise(1, 30, 10), z=noise(2, 30, 10))
    shuffled = frame.sample(frac=1, random_state=0).iloc[:, ::-1]
    first, second = trcd.learn(load_long(frame)), trcd.learn(load_long(shuffled), workers=2)
    assert pairs(first) == {"x>x", "x-y"}
    assert json.dumps(first.to_dict()) == json.dumps(second.to_dict())


def test_shift_and_scale_change_no_edge():
    team = np.random.default_rng(0).integers(300, size=400)  # a quarter of the teams have no player
    skill = noise(1, 400)
    wins = np.bincount(team, skill, 300) / np.maximum(np.bincount(team, minlength=300), 1) + noise(2, 300)
    for shift, scale in ((0, 1), (1e4, 1e-3), (-50, -1e6)):
        teams = {"wins": wins * scale + shift, "fans": wins + noise(3, 300)}
        assert pairs(trcd.learn(league(team, teams, {"skill": skill + shift}))) == {"skill-wins", "fans-wins"}


@pytest.mark.parametrize(
    ("common", "instances"),
    [
        (np.linspace(0, 10, 200), 1),
        (np.linspace(0, 3, 40) ** 2, 8),
        (3 * noise(5, 40), 8),
        (8.0 * (noise(5, 40) > 1), 4),
    ],
)
def test_a_common_trend_or_shock_is_no_edge(common, instances):
    x, y, z = common[:, None] + noise(0, 3, len(common), instances)
    assert pairs(trcd.learn(load_long(long_table(x=x, y=y, z=z + y)))) == {"y-z"}


@pytest.mark.parametrize("shocks", [0, 0.5])
def test_a_cause_that_varies_only_over_time(shocks):
    weather = np.tile(noise(0, 80, 1), 6)
    x = weather + shocks * noise(1, 80, 1) + noise(2, 80, 6)
    frame = long_table(weather=weather, x=x, y=x + noise(3, 80, 6))
    assert pairs(trcd.learn(load_long(frame))) == {"weather-x", "x-y"}


def test_many_short_series():
    x, y = (lasting(np.random.default_rng(seed), 3, 300, 0.8) for seed in (0, 1))
    assert pairs(trcd.learn(load_long(long_table(x=x, y=y)))) == {"x>x", "y>y"}


def test_labels_and_booleans_as_causes_and_effects():
    a, b, c, d = noise(0, 4, 800)
    kind = np.array(["mid", "low", "top"])[np.digitize(a + b, [-0.7, 0.7])]
    frame = pd.DataFrame(
        {"a": a, "kind": kind, "c": 2 * (kind == "low") + c, "passed": (kind == "top") + d > 0.5}
    )
    assert pairs(trcd.learn(frame)) == {"a-kind", "c-kind", "kind-passed"}


def test_the_size_of_a_set_as_a_cause():
    team = np.random.default_rng(0).integers(150, size=600)
    wins = 0.5 * np.bincount(team, minlength=150) + noise(1, 150)
    result = trcd.learn(league(team, {"wins": wins}, {"n": np.ones(600), "skill": noise(2, 600)}, n="size"))
    assert arrows(result) == {"[Team, PlaysFor, Player].n -> [Team].wins"}
    assert not result.findings


def test_the_nonlinear_test_learns_a_parabola():
    a, b, c = noise(0, 3, 600)
    frame = pd.DataFrame({"a": a, "b": a**2 + b, "c": a**2 + b + c})
    assert pairs(trcd.learn(frame, test="nonlinear")) == CHAIN


def test_a_constant_is_named_and_changes_nothing():
    result = trcd.learn(chain().assign(k=0.1))
    assert pairs(result) == CHAIN
    assert len(result.untestable) == 3
    assert findings(result, "constant") == ["[Unit].k: it never varies, so it gets no edge"]


@pytest.mark.parametrize("copy", [lambda frame: frame.b, lambda frame: 32 - 1.8 * frame.b])
def test_the_real_edges_survive_a_copy(copy):
    result = trcd.learn(chain().assign(b2=copy))
    assert pairs(result) == CHAIN | {"b-b2"}
    assert findings(result, "copy") == ["[Unit].b2: it repeats [Unit].b, which stands for both"]


def test_the_real_edges_survive_a_total():
    frame = chain().assign(d=noise(1, 600), total=lambda frame: frame.b + frame.d)
    result = trcd.learn(frame)
    assert pairs(result) == CHAIN | {"b-total", "d-total"}
    assert findings(result, "function") == [
        "[Unit].total: it is an exact linear function of [Unit].b, [Unit].d"
    ]


def test_a_total_takes_no_edge_from_its_parts():
    assert pairs(trcd.learn(chain().assign(total=lambda frame: frame.a + frame.c))) == CHAIN | {
        "a-total",
        "c-total",
    }


def test_the_real_edges_survive_a_rounded_copy():
    result = trcd.learn(chain().assign(bf=lambda frame: round(32 + 1.8 * frame.b, 2)))
    assert pairs(result) == CHAIN | {"b-bf"}
    assert findings(result, "function") == ["[Unit].bf: it is an exact linear function of [Unit].b"]


def test_a_hidden_cause_adds_no_edge_between_independent_attributes():
    a, b, c, d, hidden = noise(0, 5, 2000)
    result = trcd.learn(pd.DataFrame({"a": a, "b": a + hidden + b, "c": d + hidden + c, "d": d}))
    assert pairs(result) == CHAIN | {"c-d"}
    assert result.overruled


def test_a_tier_against_the_data_adds_no_edge():
    a, b, c = noise(0, 3, 600)
    result = trcd.learn(
        pd.DataFrame({"a": a, "b": a + b + c, "c": c}), knowledge={"tiers": [["b"], ["a", "c"]]}
    )
    assert pairs(result) == CHAIN
    assert len(result.clashes) == 2
    assert pairs(trcd.learn(chain(), knowledge={"tiers": [["a", "c"], ["b"]]})) == CHAIN


def test_the_real_edges_survive_a_curve():
    result = trcd.learn(chain().assign(grown=lambda frame: np.exp(frame.b / 2)))
    assert pairs(result) == CHAIN | {"b-grown"}
    assert len(findings(result, "function")) == 1


@pytest.mark.parametrize("team", [np.arange(1000) % 200, np.random.default_rng(0).integers(200, size=1000)])
def test_the_real_edges_survive_a_total_across_tables(team):
    age, runs = noise(1, 2, 1000)
    total = np.bincount(team, runs := age + runs + 5, 200)
    data = league(team, {"total": total, "wins": total + 3 * noise(2, 200)}, {"age": age, "runs": runs})
    result = trcd.learn(data)
    assert pairs(result) == {"age-runs", "runs-total", "total-wins"}
    (finding,) = findings(result, "function")
    assert finding.startswith("[Team].total") and finding.endswith("[Team, PlaysFor, Player].runs")
    assert trcd.check(data).findings == result.findings


def test_two_columns_seen_together_on_three_rows():
    frame = chain().assign(x=lambda f: f.a.where(f.index < 300), y=lambda f: f.a.where(f.index >= 297))
    frame[["x", "y"]] += noise(1, 600, 2)
    result = trcd.learn(frame)
    assert pairs(result) == CHAIN | {"a-x", "a-y"}
    assert ["on 3 rows" in reason for reason in result.untestable.values()] == [True]
    assert ["on 3 rows" in finding for finding in findings(result, "untestable")] == [True]


@pytest.mark.parametrize("cause", [False, True])
def test_a_mostly_missing_column_costs_other_tests_no_rows(cause):
    frame = chain(rows=1000).assign(m=noise(1, 1000))
    frame["c"] += 2 * cause * frame.m
    frame.loc[80:, "m"] = np.nan
    result = trcd.learn(frame)
    assert pairs(result) == CHAIN | ({"c-m"} if cause else set())
    assert sorted(edge.trial.outcome.rows for edge in result.dependencies) == [80] * cause + [1000, 1000]


@pytest.mark.parametrize("share", [0.1, 0.4, 0.8])
@pytest.mark.parametrize("names", ["abc", "acb", "bac"])
def test_a_middle_with_missing_values_still_separates(share, names):
    frame = chain(rows=3000)
    frame["b"] = frame.b.mask(np.random.default_rng(1).random(3000) < share)
    first, middle, last = frame.columns = list(names)
    assert pairs(trcd.learn(frame)) == {"-".join(sorted(middle + end)) for end in (first, last)}


def test_paths_that_repeat_on_a_lasting_skeleton_are_aliases():
    team, time = np.arange(60) % 20, np.arange(15)
    coach, form = noise(0, 15, 20), noise(1, 15, 60)
    form[1:] += coach[:-1, team]
    frames = {
        "Team": long_table(coach=coach).rename(columns={"key": "Team"}),
        "Player": long_table(form=form).rename(columns={"key": "Player"}),
        "PlaysFor": long_table(Team=np.tile(team, (len(time), 1))).rename(columns={"key": "Player"}),
    }
    schema = {
        "time": "time",
        "entities": {"Team": {"attributes": ["coach"]}, "Player": {"attributes": ["form"]}},
        "relationships": {"PlaysFor": {"participants": {"Player": "one", "Team": "many"}}},
    }
    result = trcd.learn(trcd.load_data(schema, frames))
    (edge,) = result.dependencies
    assert pairs(result) == {"coach>form"}
    assert list(result.aliases.values()).count(edge.dependency) == 2


@pytest.mark.parametrize(
    "data",
    [
        lambda: load_school(
            {"Takes": {"term": [], "student": [], "course": [], "h": []}}, Takes={"attributes": "h"}
        ),
        lambda: chain(rows=3),
        lambda: chain(rows=1),
        lambda: chain()[["a"]].assign(b=np.nan),
        lambda: chain() * 0,
    ],
)
def test_with_nothing_to_test_all_is_untestable(data):
    result = trcd.learn(data(), bootstrap=2)
    assert result.untestable
    assert not result.dependencies and not result.rejected


def test_more_columns_than_rows():
    frame = pd.DataFrame(noise(0, 15, 30)).add_prefix("v")
    assert pairs(trcd.learn(frame.assign(v1=frame.v0 + 0.1 * frame.v1))) == {"v0-v1"}


def test_refuses_too_many_columns(monkeypatch):
    monkeypatch.setattr(equations, "MOST_COLUMNS", 2)
    with pytest.raises(trcd.LimitError, match="lower hops or lag"):
        trcd.learn(chain())


@pytest.mark.parametrize("seed", [84003, 84005])
def test_a_cause_that_few_rows_have_is_not_taken_for_a_code(seed):
    model, data = trcd.random_case(3, 1 + seed // 2 % 10, seed=seed, generator="paper")
    assert trcd.evaluate(trcd.learn(data), model).skeleton[:2] == (1, 1)
