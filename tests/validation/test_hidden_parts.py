"""Tables that lack a model's hidden and selected attributes."""

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd

FRONT_DOOR = "Z -> X -> M -> Y; X <- U [hidden] -> Y"
SCHOOLS = {
    "entities": {
        "Pupil": {
            "attributes": ["effort", "talent", "grade", "admitted", "prize"],
            "hidden": ["talent"],
            "selected": ["admitted"],
        },
        "School": {"attributes": ["funds", "ethos"], "hidden": ["ethos"]},
    },
    "relationships": {"Attends": {"participants": {"Pupil": "one", "School": "many"}}},
    "dependencies": [
        "[School].funds -> [School].ethos",
        "[Pupil, Attends, School].ethos -> [Pupil].prize",
        "[Pupil].talent -> [Pupil].grade",
        "[Pupil].talent -> [Pupil].admitted",
        "[Pupil].effort -> [Pupil].admitted",
    ],
    "knowledge": {"no_causes": ["Pupil.talent", "School.funds"]},
}


def frame_of(data):
    return pd.DataFrame({name: column.values for name, column in data.tables["Unit"].columns.items()})


def test_assess_tests_what_the_observed_attributes_imply():
    frame = frame_of(trcd.simulate(FRONT_DOOR, instances=4000))
    assert [*frame] == ["Z", "X", "M", "Y"]
    assessment = trcd.assess(FRONT_DOOR, frame)
    assert (assessment.verdict, len(assessment.checks), assessment.superfluous) == ("not rejected", 1, ())
    wrong = trcd.assess("Z -> X; M -> Y; X <-> Y", frame)
    assert {end.attribute for end in wrong.missing[0].dependency} == {"X", "M"}


def test_simulation_draws_from_the_distribution_given_the_selection():
    model = "x -> s <- y; s -> z; x -> w"
    whole = frame_of(trcd.simulate(model, instances=20_000)).cov()
    expected = (whole - np.outer(whole.s, whole.s) / whole.s.s).drop(index="s", columns="s")
    chosen = frame_of(trcd.simulate(f"{model}; s [selected]", instances=20_000)).cov()
    assert abs(chosen.x.y) > 0.1
    assert np.allclose(chosen, expected, atol=0.01)
    with pytest.raises(trcd.InputError, match="selection needs the linear link"):
        trcd.simulate("x -> s [selected]", link="tanh")


def test_selection_in_time_fits_the_model_that_declares_it():
    model = "x(t-1) -> s [selected] <- y; x -> w"
    data = trcd.simulate(model, instances=20)
    assert trcd.assess(model, data).verdict == "not rejected"
    assert trcd.assess("x -> w; y", data).verdict == "rejected"


def test_simulated_tables_are_a_model_and_data_at_once(tmp_path):
    model = trcd.load_model(SCHOOLS)
    file = trcd.write_tables(trcd.simulate(model, instances={"Pupil": 3000, "School": 200}), tmp_path, model)
    assert "talent" not in (tmp_path / "Pupil.csv").read_text()
    assert trcd.load_model(file).schema.marked("hidden") == model.schema.marked("hidden")
    assert trcd.load_data(file).schema["Pupil"].attributes == ("effort", "grade", "prize")
    assert trcd.assess(file, file).verdict == "not rejected"


def test_knowledge_may_name_what_the_tables_lack():
    schema = {
        "entities": {"A": {"attributes": ["u", "x"], "hidden": ["u"]}},
        "knowledge": {"no_causes": ["A.u", "A.x"]},
    }
    data = trcd.load_data(schema, {"A": pd.DataFrame({"x": [1.0, 2.0, 4.0]})})
    assert [each.attribute for each in data.knowledge.no_causes] == ["x"]


def test_an_implication_that_means_cannot_show_is_not_tested():
    ends = {end: {"entity": "P", "cardinality": "many"} for end in "ab"}
    model = {
        "entities": {"P": {"attributes": ["z", "u", "v", "x", "y"], "hidden": ["u", "v"]}},
        "relationships": {"F": {"symmetric": True, "participants": ends}},
        "dependencies": ["[P].z -> [P].u", "[P].z -> [P].v", "[P, F, P].u -> [P].x", "[P, F, P].v -> [P].y"],
    }
    assert any(
        "only their mean" in each.outcome.reason
        for each in trcd.assess(model, trcd.simulate(model)).untestable
    )
