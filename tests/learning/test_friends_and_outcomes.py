"""Learning from friendships, and from columns that never change within an instance."""

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd

PATIENTS, VISITS = 600, 5


def course(random, drive=0):
    values = random.normal(size=(PATIENTS, 2 * VISITS)) + drive
    for time in range(1, 2 * VISITS):
        values[:, time] += 0.5 * values[:, time - 1]
    return values


def learn(dose, lab, constant, **marks):
    frame = pd.MultiIndex.from_product([range(PATIENTS), range(VISITS)], names=["P", "t"]).to_frame(
        index=False
    )
    frame = frame.assign(
        dose=dose[:, VISITS:].ravel(), lab=lab[:, VISITS:].ravel(), c=np.repeat(constant, VISITS)
    )
    schema = {"time": "t", "entities": {"P": {"attributes": ["dose", "lab", "c"], **marks}}}
    return trcd.learn(trcd.load_data(schema, {"P": frame}))


def deaths(summary, **marks):
    random = np.random.default_rng(1)
    dose = course(random)
    lab = course(random, 0.6 * dose)
    return learn(dose, lab, summary(lab[:, VISITS:]) + random.normal(size=PATIENTS) > 0, **marks)


def pairs(result):
    named = ({variable.attribute for variable in edge.dependency} for edge in result.dependencies)
    return {" ".join(sorted(names)) for names in named if len(names) == 2}


def arrows(result):
    return {(*(each.attribute for each in edge.dependency),) for edge in result.dependencies if edge.oriented}


SUMMARIES = pytest.mark.parametrize(
    "summary", [lambda lab: lab.mean(axis=1), lambda lab: lab[:, -1]], ids=["the mean", "the last value"]
)


@SUMMARIES
def test_a_final_attribute_is_an_effect_of_the_history(summary):
    result = deaths(summary, final="c")
    assert pairs(result) == {"dose lab", "c lab"}
    assert ("lab", "c") in arrows(result)
    assert result.to_model().schema["P"].final == ("c",)


@SUMMARIES
def test_an_undeclared_outcome_causes_nothing(summary):
    result = deaths(summary)
    assert pairs(result) == {"dose lab", "c lab"}
    assert ("c", "lab") not in arrows(result)
    assert any("`fixed`" in each.message and "`final`" in each.message for each in result.findings)
    assert result.to_model().schema["P"].final == ("c",)
    assert trcd.load_model(result.to_dict()) == result.to_model()


def test_an_undeclared_trait_still_screens_off_its_effects_but_gets_no_arrow():
    random = np.random.default_rng(1)
    trait = random.normal(size=(PATIENTS, 1))
    columns = course(random, 0.6 * trait), course(random, 0.6 * trait), trait
    undeclared, declared = learn(*columns), learn(*columns, fixed="c")
    assert pairs(undeclared) == pairs(declared) == {"c dose", "c lab"}
    assert not any("c" in arrow for arrow in arrows(undeclared))
    assert {("c", "dose"), ("c", "lab")} <= arrows(declared)


def test_the_friends_effect_is_one_edge():
    end = {"entity": "Person", "cardinality": "many"}
    model = trcd.load_model(
        {
            "entities": {"Person": {"attributes": ["x", "y"]}},
            "relationships": {"Friend": {"symmetric": True, "participants": {"a": end, "b": end}}},
            "dependencies": ["[Person, Friend, Person].x -> [Person].y"],
        }
    )
    (edge,) = trcd.learn(trcd.simulate(model, seed=1, instances=2000)).dependencies
    assert edge.oriented
    assert (edge.dependency,) == model.dependencies
