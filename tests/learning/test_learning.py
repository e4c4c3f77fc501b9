import json
from functools import partial

import pytest

import trcd_asp as trcd
from tests.conftest import EXAMPLES


def arrows(result):
    return {edge.dependency for edge in result.dependencies if edge.oriented}


@pytest.mark.parametrize("semantics", ["sound", "paper"])
def test_the_oracle_returns_figure_4(university, semantics):
    result = trcd.learn(university, semantics=semantics)
    assert arrows(result) == set(university.dependencies)
    assert {edge.rule for edge in result.dependencies} == {"temporal precedence", "RBO"}


def test_the_university_example_returns_figure_4(university, cli, tmp_path):
    assert cli("example", "university", tmp_path)[0] == 0
    code, output, _ = cli("learn", tmp_path / "schema.toml", "--json")
    learned = json.loads(output)["dependencies"]
    assert code == 0
    assert [f"{each['cause']} -> {each['effect']}" for each in learned] == [
        *map(str, university.dependencies)
    ]
    for each in learned:
        assert each["oriented"] and each["sign"] and each["strength"] and each["rows"]
        assert each["p_value"] < 0.01


def test_an_unoriented_dependency_appears_once_and_a_rejected_one_has_its_set():
    result = trcd.learn("A -> B -> C").to_dict()
    assert [(each["oriented"], each["status"]) for each in result["dependencies"]] == [
        (False, "unidentifiable")
    ] * 2
    assert [each["separating_set"] for each in result["rejected"]] == [["[Unit].B"]]


def test_a_result_gives_a_model_of_its_class():
    chain = trcd.load_model("A -> B -> C -> D")
    assert trcd.separated(trcd.learn(chain).to_model(), "A", "D", given=["B"]).independent


def test_an_oracle_searches_as_far_as_its_model_goes():
    model = trcd.load_model("A(t-4) -> B")
    assert arrows(trcd.learn(model)) == set(model.dependencies)


def test_a_users_own_test_drives_the_search():
    model = trcd.load_model("A -> B <- C")

    def own(x, y, given):
        return trcd.Outcome(0.9 if trcd.separated(model, x, y, given=given).independent else 1e-9)

    result = trcd.learn(trcd.simulate(model, seed=0), test=own)
    assert arrows(result) == set(model.dependencies)
    assert result.settings.test == "own"


def test_knowledge_in_python_orients_a_chain():
    chain = trcd.load_model("A -> B -> C")
    assert arrows(trcd.learn(chain, knowledge={"no_causes": ["A"]})) == set(chain.dependencies)


def test_static_data_have_no_lag():
    assert trcd.learn(trcd.simulate("A -> B", seed=0)).settings.lag == 0


@pytest.mark.parametrize("run", [trcd.learn, trcd.check, partial(trcd.assess, "A -> B")])
def test_a_lag_that_the_data_cannot_honour_is_an_error(run):
    with pytest.raises(trcd.InputError, match="name the time column with `time`"):
        run(trcd.simulate("A -> B", seed=0), lag=2)
    with pytest.raises(trcd.InputError, match="reaches past the data"):
        run(trcd.simulate("A(t-1) -> A; A -> B", periods=20, seed=0), lag=20)


@pytest.mark.parametrize(
    "options",
    [
        {"alpha": 5},
        {"hops": -1},
        {"semantics": "x"},
        {"test": "linear"},
        {"bootstrap": 5},
        {"context": ["period"]},
        {"time_limit": "1"},
    ],
)
def test_bad_options_are_refused(university, options):
    with pytest.raises(trcd.InputError, match=next(iter(options))):
        trcd.learn(university, **options)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["absent.toml"], 2, "absent.toml: cannot read it"),
        ([EXAMPLES / "university.toml", "--oracle", "--hops", 50], 3, "lower hops"),
        ([EXAMPLES / "university.toml", "--oracle", "--save", "result.xyz"], 2, "unknown file ending"),
    ],
)
def test_failures_have_a_message_and_an_exit_code(cli, arguments, code, message):
    status, output, messages = cli("learn", *arguments)
    assert (status, output) == (code, "")
    assert message in messages


def test_edges_are_not_called_unidentifiable_where_a_triple_has_no_verdict():
    chain = trcd.load_model("A -> B -> C -> D")

    def own(x, y, given):
        if {x.attribute, y.attribute} == {"A", "C"}:
            return trcd.Outcome(0.5)
        return trcd.Outcome(0.9 if trcd.separated(chain, x, y, given=given).independent else 1e-9)

    assert [edge.status for edge in trcd.learn(chain, test=own).dependencies] == ["weak"] * 3


def test_too_many_hops_are_refused_before_any_table_is_read(cli):
    status, _, messages = cli("learn", EXAMPLES / "university.toml", "--hops", 50)
    assert status == 3
    assert "lower hops" in messages
