import json

import numpy as np
import pandas as pd

import trcd_asp as trcd
from tests.frames import load_school, school_frames


def test_it_says_what_was_read_linked_and_dropped():
    tables = {
        "Course": {"course": [7, 8], "difficulty": ["hard", "easy"]},
        "Takes": {"term": [1, 1, 2, None], "student": "ann", "course": [7, 99, 7, 8]},
    }
    report = trcd.check(load_school(tables))
    text = " ".join(str(report).split())
    for line in (
        "2 periods",
        "Student: 2 instances in 4 rows gpa: number, -2.5 to 3.75",
        "Course: 3 instances, the same at all times difficulty: category ('easy', 'hard'), 1 missing, fixed",
        "3 links to Student (many), up to 2 at a time",
        "Takes: 1 of 4 rows (25%) were left out: their time is blank",
        "Takes.Course: 1 of 3 rows (33%) have a key that matches no Course",
    ):
        assert line in text
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False)) == report.to_dict()


def test_learn_has_the_same_findings():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(200, 2)), columns=["x", "rare"])
    frame = frame.assign(copy=2 * frame["x"], constant=1, rare=frame["rare"].where(frame.index < 3))
    findings = trcd.check(frame).findings
    assert all(name in str(findings) for name in ("copy", "constant", "rare"))
    assert set(findings) == set(trcd.learn(frame).findings)


def test_the_command(tmp_path, cli):
    school_frames()["Student"].to_csv(tmp_path / "flat.csv", index=False)
    code, output, _ = cli("check", tmp_path / "flat.csv", "--time", "term", "--key", "student", "--json")
    assert (code, json.loads(output)["periods"]) == (0, 2)
    code, _, message = cli("check", tmp_path / "flat.csv", "--time", "trem")
    assert code == 2
    assert "did you mean 'term'" in message
