import random
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.reference.models import all_paths, random_schema
from tests.reference.skeletons import Skeleton, random_skeleton
from tests.tables.arrays import as_data
from trcd_asp import LimitError, Model, Schema, simulate
from trcd_asp.model.notation import parse_variables
from trcd_asp.model.schema import Item, Participant
from trcd_asp.tables import terminal_sets
from trcd_asp.tables.dataset import Column, Data, Table
from trcd_asp.tables.reach import Reach
from trcd_asp.tables.terminal_sets import TerminalSets

NAN = np.nan
AGGREGATES = {"mean": np.mean, "sum": np.sum, "max": np.max, "min": np.min}
SCHEMA = Schema(
    (Item("A", ("x",)), Item("B", ("x",))),
    (Item("R", ("x",), (Participant("A", "A", True), Participant("B", "B", True))),),
)


def path(text):
    return parse_variables(SCHEMA, [f"{text}.x"])[0].path


def static(links, values, **column):
    """Links between numbered A's and B's, with these values on the links."""
    a, b = np.array(links).T
    tables = {
        name: Table(np.arange(n), np.zeros(n, int)) for name, n in [("A", a.max() + 1), ("B", b.max() + 1)]
    }
    columns = {"x": Column(np.array(values, float), **column)}
    tables["R"] = Table(np.arange(len(a)), np.zeros(len(a), int), {"A": a, "B": b}, columns)
    return Data(SCHEMA, tables, False)


def with_values(data, generator):
    tables = {}
    for name, table in data.tables.items():
        values = np.where(generator.random(len(table)) < 0.2, NAN, generator.integers(9, size=len(table)))
        tables[name] = replace(table, columns={kind: Column(values, aggregate=kind) for kind in AGGREGATES})
    return replace(data, tables=tables)


def expected_matrix(skeleton, listed, walked):
    sets = [skeleton.terminal_set(base, walked) for base in listed[walked.base]]
    cells = [instance in members for members in sets for instance in listed[walked.item]]
    return np.array(cells, bool).reshape(len(sets), len(listed[walked.item]))


def assert_agrees(sets, walked, expected):
    assert_array_equal(sets.matrix(walked).toarray(), expected, str(walked))
    summary, values = sets.summary(walked), sets.data.tables[walked.item].columns["mean"].values
    assert_array_equal(summary.size, expected.sum(axis=1))
    known = [values[members & ~np.isnan(values)] for members in expected]
    for name, aggregate in AGGREGATES.items():
        assert_allclose(summary.values[name][:, 0], [aggregate(each) if len(each) else NAN for each in known])


@pytest.mark.parametrize("seed", range(18))
def test_sets_and_aggregates_equal_brute_force_on_any_schema(seed):
    most_pairs = [None, 100, 30][seed % 3]  # at once, or in blocks
    rng = random.Random(seed)
    schema = random_schema(rng)
    skeleton = random_skeleton(rng, schema, times=3, size=5)
    data, listed = as_data(skeleton)
    sets = TerminalSets(with_values(data, np.random.default_rng(seed)), most_pairs)
    paths = list(all_paths(schema, rng.choice(list(schema.items)), 5, 2))
    for walked in sorted(rng.sample(paths, min(10, len(paths)))):
        assert_agrees(sets, walked, expected_matrix(skeleton, listed, walked))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("text", ["[R, A, R, B, R]", "[R, A, R, B, R, A, R]", "[A, R, B, R, A, R, B, R]"])
def test_large_burned_levels_equal_brute_force(text, seed):
    rng = random.Random(seed)
    links = {(f"a{rng.randrange(rng.choice([2, 12]))}", f"b{rng.randrange(40)}") for _ in range(90)}
    instances = [found for a, b in links for found in [("R", (a, b), 0), ("A", a, 0), ("B", b, 0)]]
    skeleton = Skeleton(SCHEMA, instances)
    data, listed = as_data(skeleton)
    sets = TerminalSets(with_values(data, np.random.default_rng(seed)))
    assert_agrees(sets, path(text), expected_matrix(skeleton, listed, path(text)))


def test_a_timeless_entity_needs_rows_only_where_it_is_linked():
    schema = replace(SCHEMA, entities=(Item("A", timeless=True), Item("B")))
    skeleton = random_skeleton(random.Random(0), schema, size=4, density=0.25, churn=1, absence=0)
    linked = {member for link in skeleton.of("R") for _, member in skeleton.members(link)}
    data, listed = as_data(
        skeleton, [found for found in skeleton.instances if found[0] != "A" or found in linked]
    )
    assert len(listed["A"]) < len(skeleton.of("A"))
    for walked in all_paths(schema, "R", 6, 2):
        if walked.item == "R":
            assert_array_equal(
                TerminalSets(data).matrix(walked).toarray(), expected_matrix(skeleton, listed, walked)
            )


def test_empty_sets_and_missing_values_stay_apart():
    summary = TerminalSets(static([(0, 0), (0, 1), (2, 0)], [4, NAN, NAN])).summary(path("[A, R]"))
    assert_array_equal(summary.size, [2, 0, 1])
    assert_array_equal(summary.values["x"][:, 0], [4, NAN, NAN])


def test_labels_give_a_share_each():
    data = static([(0, 0), (0, 1), (0, 2), (0, 3), (1, 0)], [0, 1, 1, NAN, 0], labels=("no", "yes"))
    assert_allclose(TerminalSets(data).summary(path("[A, R]")).values["x"], [[1 / 3, 2 / 3], [1, 0]])


@pytest.mark.parametrize("most_pairs", [None, 100])
@pytest.mark.parametrize("aggregate", AGGREGATES)
def test_each_label_is_aggregated_like_a_column_of_its_own(aggregate, most_pairs):
    generator = np.random.default_rng(0)
    links, codes = generator.integers(150, size=(300, 2)), generator.choice([NAN, *range(12)], 300)
    labelled = static(links, codes, labels=tuple("abcdefghijkl"), aggregate=aggregate)
    found = TerminalSets(labelled, most_pairs).summary(path("[A, R, B, R]")).values["x"]
    for label in range(12):
        alone = static(links, np.where(np.isnan(codes), NAN, codes == label), aggregate=aggregate)
        assert_allclose(found[:, [label]], TerminalSets(alone).summary(path("[A, R, B, R]")).values["x"])


def test_blank_keys_link_nothing():
    sets = TerminalSets(static([(0, 0), (-1, 0), (-1, 1), (0, 1)], [1, 2, 3, 4]))
    assert_array_equal(sets.summary(path("[R, A, R]")).values["x"][:, 0], [4, NAN, NAN, 1])


def test_a_gap_is_not_a_step_and_leaves_the_past_unobserved():
    table = Table(np.array([0, 0, 1, 0, 0]), np.array([0, 1, 1, 3, 4]), columns={"x": Column(np.arange(5.0))})
    summary = TerminalSets(Data(Schema(SCHEMA.entities[:1]), {"A": table}, True)).summary(path("[A, A(t-1)]"))
    assert_array_equal(summary.observed, [False, True, True, False, True])
    assert_array_equal(summary.values["x"][:, 0], [NAN, 0, NAN, NAN, 3])


def test_chosen_rows_get_their_own_answers():
    sets, rows = TerminalSets(static([(0, 0), (0, 1), (0, 2), (1, 0)], [1, 2, 6, 9])), np.array([0, 2])
    assert_array_equal(sets.summary(path("[R, A, R]"), rows=rows).values["x"][:, 0], [4, 1.5])
    assert_array_equal(sets.matrix(path("[R, B, R]"), rows).toarray(), [[0, 0, 0, 1], [0, 0, 0, 0]])


@pytest.mark.parametrize("aggregate", ["mean", "max"])
@pytest.mark.parametrize(
    "text", ["[R, B, R]", "[R, B, R, A]", "[A, R, B, R]", "[A, R, B, R, A]", "[R, B, R, A, R]"]
)
def test_a_hub_is_never_taken_pair_by_pair(text, aggregate, monkeypatch):
    links = [(a, b) for a in range(4000) for b in (a % 2, 2)]
    starts, start = [], Reach.start
    monkeypatch.setattr(Reach, "start", lambda *arguments: starts.append(1) or start(*arguments))
    sets = TerminalSets(static(links, range(len(links)), aggregate=aggregate), most_pairs=20 * len(links))
    assert sets.summary(path(text)).size.max() >= 1999
    assert len(starts) == 1


def test_without_a_shortcut_memory_stays_bounded():
    generator = np.random.default_rng(0)
    links = [(a, b) for a in range(1500) for b in (0, *generator.choice(400, 2, replace=False) + 1)]
    sets = TerminalSets(static(links, range(len(links))), most_pairs=100_000)
    tracemalloc.start()
    size = sets.summary(path("[A, R, B, R, A]")).size
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (size == 1499).all()
    assert peak < 4 * size.sum()


def test_a_jump_in_time_needs_only_its_ends():
    table = Table(np.array([0, 0, 1, 0, 1]), np.array([0, 1, 1, 3, 3]), columns={"x": Column(np.arange(5.0))})
    summary = TerminalSets(Data(Schema(SCHEMA.entities[:1]), {"A": table}, True)).summary(path("[A, A(t-3)]"))
    assert_array_equal(summary.observed, [False, False, False, True, True])
    assert_array_equal(summary.values["x"][:, 0], [NAN, NAN, NAN, 0, NAN])


@pytest.mark.parametrize("most_pairs", [1500])
@pytest.mark.parametrize("text", ["[A, R, B, R, A]", "[R, B, B(t-1), R(t-1), A(t-1), R(t-1), R]"])
def test_sets_in_blocks_equal_those_taken_at_once(text, most_pairs):
    data = simulate(Model(SCHEMA, ()), periods=3, instances={"A": 200, "B": 30})
    data, walked = with_values(data, np.random.default_rng(0)), path(text)
    sets, expected = TerminalSets(data, most_pairs), TerminalSets(data).matrix(walked).toarray() > 0
    assert_agrees(sets, walked, expected)
    blocks = list(sets.blocks(walked))
    assert len(blocks) > 1
    weights = np.random.default_rng(1).normal(size=(len(blocks[0].size), 2))
    assert_allclose(blocks[0].spread(weights), expected[: len(weights)].T @ weights, atol=1e-9)
    rows = np.arange(0, len(expected), 2)
    assert_array_equal(sets.summary(walked, (), rows).size, expected[rows].sum(axis=1))


def test_only_a_path_without_a_shortcut_needs_a_sample_or_is_refused(monkeypatch):
    monkeypatch.setattr(terminal_sets, "MOST_PAIRS", 1000)
    generator = np.random.default_rng(0)
    data = static(
        [(a, b) for a in range(3000) for b in (0, *generator.choice(400, 2, False) + 1)], range(9000)
    )
    costly, sets = path("[A, R, B, R, A]"), TerminalSets(data)
    assert sets.affordable(path("[R, B, R, A]")) == sets.affordable(path("[A, R, B, R]")) == 1
    sets.summary(costly, (), np.arange(100))
    assert 0 < sets.affordable(costly) == TerminalSets(data).affordable(costly) < 0.2
    monkeypatch.setattr(terminal_sets, "MOST_OVERRUN", 2)
    with pytest.raises(
        LimitError, match=r"\[A, R, B, R, A\] reaches too many rows .* 3,000 rows of A; lower hops"
    ):
        sets.summary(costly)
    hubs = static([(a, b) for a in range(3000) for b in (a % 2, 2)], range(6000))
    assert TerminalSets(hubs).affordable(costly) == 1
    monkeypatch.setattr(terminal_sets, "MOST_PROBED", 1500)
    assert TerminalSets(hubs).affordable(costly) == 0.5
