"""`identify`."""

import json

import pytest

import trcd_asp as trcd
from benchmarks.identification import STUDIES, WRONG, dags, linked, people, study
from tests.asp import shown
from trcd_asp.model.paths import brief, short
from trcd_asp.model.validity import read_query
from trcd_asp.queries.identification.routes import find_routes

ROBINS = "a(t-1) -> l -> a -> y; a(t-1) -> y; l <-> y"
NAPKIN = "w -> z -> x -> y; w <-> x; w <-> y"


def names(variables):
    return " ".join(map(short, variables))


def test_plain_dags_agree_with_the_id_algorithm():
    assert dags(40, seed=1)[WRONG] == 0


def test_formulas_hold_in_linear_ground_models():
    counts = linked(12, seed=1)
    assert counts[WRONG] == 0 < counts["method: adjustment"]


def test_each_formula_gives_the_intervention_among_friends():
    for formula, intervention, plain in people(20_000, seed=1).values():
        assert abs(formula - intervention) < 0.04 < abs(plain - intervention)


@pytest.mark.parametrize(
    ("model", "x", "method", "formula"),
    [
        ("z -> x -> y; z -> y", "x", "adjustment", "P(y | do(x)) = sum over z of P(y | z, x) P(z)"),
        ("a -> y <- b", ["a", "b"], "adjustment", "P(y | do(a, b)) = P(y | a, b)"),
        (
            ROBINS,
            ["a", "a(t-1)"],
            "sequential adjustment",
            "P(y | do(a(t-1), a)) = sum over l of P(y | a(t-1), l, a) P(l | a(t-1))",
        ),
        (
            "x -> m -> y; x <-> y; x <- w -> m",
            "x",
            "front door",
            "P(y | do(x)) = sum over w, m of P(w) P(m | x, w) sum over x' of P(y | x', m, w) P(x' | w)",
        ),
        (
            "z -> x -> y; x <-> y; z <- w -> y",
            "x",
            "instrument",
            "slope of y on x = Cov(y, z | w) / Cov(x, z | w)",
        ),
        (
            "z -> a -> y <- b; a <-> y",
            ["a", "b"],
            "instrument",
            "slope of y on b, a = the beta for which Cov(y - beta * (b, a), Z) = 0 for Z = b, z",
        ),
        (NAPKIN, "x", "general", None),
        ("y -> x", "x", "general", None),
        ("x -> y; x <-> y", "x", None, None),
        ("x -> m -> y; x <-> y; m -> s [selected]", "x", None, None),
    ],
)
def test_each_method(model, x, method, formula):
    found = trcd.identify(model, x, "y")
    assert (found.method, found.formula) == (method, formula)
    assert found.identified == bool(found.assumes) == (method is not None)
    assert found.nonparametric == (method not in (None, "instrument"))
    assert found.affects == (model != "y -> x")
    assert json.loads(json.dumps(found.to_dict()))["method"] == method


def test_what_stands_in_the_way():
    found = trcd.identify("w -> x -> m -> y; x <-> m; w -> y", "x", "y")
    assert [*map(names, found.hedge)] == ["m x", "m"]
    found = trcd.identify("x -> y; u [hidden] -> x; u(t-1) -> u -> y", "x", "y")
    assert not found.hedge and str(found.walk) == "x <- u -> y"


def test_an_instrument_opens_a_market():
    found = trcd.identify(
        trcd.load_model("cost -> price -> demand -> price", feedback=True), "price", "demand"
    )
    assert (found.method, names(found.instruments)) == ("instrument", "cost")


def test_the_fields_that_an_estimator_needs():
    found = trcd.identify(study("sequential adjustment"), STUDIES["sequential adjustment"][0], "[P].y")
    assert names(found.stages[1]) == "[P].z [P, F, P].z" and found.given == sum(found.stages, ())
    found = trcd.identify(study("within instances"), "[P].x", "[P].y")
    assert (names(found.traits), found.nonparametric) == ("[P].trait", False)
    assert names(trcd.identify("a -> x <- b; x -> y; x <-> y", "x", "y").instruments) == "a b"


def test_routes_keep_to_the_time_there_is():
    model = trcd.load_model("x -> m; m(t-1) -> y; x -> k; x(t-2) -> y; w -> y")
    assert [*map(brief, trcd.identify(model, "x(t-1)", "y").routes)] == ["x -> m", "m(t-1) -> y"]
    assert not trcd.identify(model, "x", "y").affects
    passing = find_routes(model, *read_query(model.schema, "x", "y"), after=2).passing
    assert [(short(each), lag) for each, lag in passing] == [("x", 0), ("m", 0), ("y", -1), ("y", -2)]


def test_a_result_that_leaves_the_effect_open_gives_its_rivals():
    found = trcd.identify(trcd.learn("x -> m -> y; x -> y"), "x", "y")
    assert not found and [*map(names, found.depends_on)] == ["m x", "x y"]
    answers = {"; ".join(sorted(map(brief, each.directions))): each.found for each in found.rivals}
    assert {key: each.affects and names(each.given) for key, each in answers.items()} == {
        "x -> m; x -> y": "",
        "m -> x; x -> y": "m",
        "m -> x; y -> x": False,
        "x -> m; y -> x": False,
    }


def test_a_result_whose_open_edges_do_not_matter():
    found = trcd.identify(trcd.learn("q -> x -> y <- w"), "x", "y")
    assert (found.method, found.depends_on, found.rivals) == ("adjustment", (), ())
    result = trcd.learn("q -> a -> l <- w; l -> b -> y; l -> y; a -> y")
    assert trcd.identify(result, ["a", "b"], "y").method == "sequential adjustment"


def test_a_stated_instrument():
    model = "region -> distance -> schooling -> wage <- region; schooling <-> wage; wage -> car"
    result = trcd.learn(model, knowledge={"instruments": ["distance -> schooling"]})
    for source in result, result.to_dict():
        found = trcd.identify(source, "schooling", "wage")
        assert (found.method, names(found.instruments), names(found.given)) == (
            "instrument",
            "distance",
            "region",
        )
    assert not trcd.identify(result, ["schooling", "region"], "wage")
    assert not trcd.identify(result, "schooling", "wage(t-1)").affects


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [("u", {}, "u is hidden"), ([], {}, "x needs at least one"), ("x", {"lag": -1}, "lag must be")],
)
def test_bad_input(x, options, message):
    with pytest.raises(trcd.InputError, match=message):
        trcd.identify("u [hidden] -> x -> y", x, "y", **options)


@pytest.mark.parametrize(
    ("method", "picked"),
    [
        ("sequential", None),
        ("front_door", ['picked(mediator,base("Unit"),"m")']),
        ("instrument", ['picked(instrument(1),base("Unit"),"z")']),
    ],
)
def test_under_plain_clingo(method, picked):
    facts = (
        trcd.to_asp("z -> x -> m -> y; x <-> y") + 'stage(1, base("Unit"), "x"). asked(y, base("Unit"), "y").'
    )
    assert shown("identification/main", facts, method=method, max_lag=0) == picked


def test_the_command(cli):
    _, output, _ = cli("identify", ROBINS, "a(t-1)", "y", "--also-x", "a")
    assert output.startswith(
        "The effect of a(t-1), a on y is identified by sequential adjustment:\n  P(y | do"
    )
