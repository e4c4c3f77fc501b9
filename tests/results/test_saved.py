"""The saved form: earlier formats, damaged files, and labels that may be names."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.samples import noise

FORMAT_2 = Path(__file__).with_name("format_2.json")
"""What `learn --json` of release 0.2.0 printed."""


def format_2():
    return json.loads(FORMAT_2.read_text(encoding="utf-8"))


def test_format_2_opens_whole_with_drivers_that_have_no_gain():
    saved, result = format_2(), trcd.load_result(FORMAT_2)
    again = result.to_dict()
    assert [(each.gain, each.replicates) for each in result.drivers] == [(None, None)] * 2
    for old, new in zip(saved["dependencies"], again["dependencies"], strict=True):
        assert old | {"relation": None} == new | {"relation": None}
        assert sorted(each["y"] for each in old["relation"]["bins"]) == sorted(
            each["y"] for each in new["relation"]["bins"]
        )
    assert all(again[name] == saved[name] for name in saved.keys() - {"format", "dependencies", "findings"})
    assert all(edge.notation in str(result) for edge in result.dependencies)


def test_what_format_2_quotes_stays_out_of_the_report():
    assert "987654" in str(trcd.load_result(FORMAT_2)) and "Ann Lee" in json.dumps(format_2())
    assert not any(each in trcd.to_html(FORMAT_2) for each in ("987654", "Ann Lee"))


def test_labels_that_may_be_names_are_in_no_form_of_a_result():
    coach = np.array(["Cy Young", "Ann Lee", "Bo Chan"] * 100)
    frame = pd.DataFrame({"coach": coach, "y": 3 * (coach == "Ann Lee") + noise(0, 300)})
    result = trcd.learn(frame, knowledge={"exogenous": ["coach"]})
    assert "Ann Lee" not in json.dumps(result.to_dict()) and '"#3"' in json.dumps(result.to_dict())
    assert trcd.load_result(result.to_dict()) == result


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (("settings", "hops"), None, "settings: hops: input should be a valid integer, not None"),
        (("settings", "lag"), -1, "settings: lag must be a whole number of at least 0, not -1"),
        (("settings", "alpha"), 7, "settings: alpha must lie between 0 and 1, not 7"),
        (("dependencies", 0, "test", "p_value"), "low", "-> .*: p_value: input should be a valid number"),
        (("dependencies", 0, "test", "sign"), 5, "sign must be -1, 0 or 1, not 5"),
        (("dependencies", 0, "slope"), float("nan"), "-> .*: slope: input should be a finite number"),
        (("findings", 0, "message"), 3, "message: input should be a valid string, not 3"),
        (("period",), "\ud800", "not valid Unicode"),
    ],
)
def test_a_bad_value_is_named_with_its_place(tmp_path, place, value, message):
    entry = saved = format_2()
    for key in place[:-1]:
        entry = entry[key]
    entry[place[-1]] = value
    (tmp_path / "result.json").write_text(json.dumps(saved))
    with pytest.raises(trcd.InputError, match=f"result.json: .*{message}"):
        trcd.load_result(tmp_path / "result.json")
