import pytest

import trcd_asp as trcd
from trcd_asp.model.candidates import candidates
from trcd_asp.model.exclusions import admitted
from trcd_asp.model.formats.knowledge_table import read_knowledge

PLAIN = trcd.load_model('a; b; c; d; "carry matches"').schema
SAME_TIME = "[Course, Takes, Student].gpa -> [Course].difficulty"
REVERSE = "[Student, Takes, Course].difficulty -> [Student].gpa"


def excluded(schema, **statements):
    before = candidates(schema, 2, 1)
    after = admitted(schema, before, read_knowledge(schema, statements))
    return {
        f"{cause} -> {effect}" for effect in before for cause in before[effect] if cause not in after[effect]
    }


@pytest.mark.parametrize(
    "line",
    [
        SAME_TIME,
        "gpa -> difficulty",
        "Course.Difficulty <- student.gpa",
        "[Student].gpa -> [Course].difficulty",
    ],
)
def test_a_direction_is_forbidden_by_path_or_by_attributes(university, line):
    assert excluded(university.schema, forbidden=line) == {SAME_TIME}


@pytest.mark.parametrize(
    "line", [SAME_TIME, "gpa - difficulty", "[Course].difficulty -- [Course, Takes, Student].gpa"]
)
def test_not_adjacent_bars_both_directions(university, line):
    assert excluded(university.schema, not_adjacent=[line]) == {SAME_TIME, REVERSE}


def test_a_lag_is_part_of_a_statement(university):
    assert excluded(university.schema, forbidden="gpa(t-1) -> gpa") == {
        "[Student, Student(t-1)].gpa -> [Student].gpa"
    }


def test_tiers_bar_same_time_causes_and_no_causes_bars_all(university):
    assert excluded(university.schema, tiers=["gpa", ["[Course].difficulty"]]) == {REVERSE}
    assert excluded(university.schema, no_causes="gpa") == {
        REVERSE,
        "[Student, Student(t-1)].gpa -> [Student].gpa",
    }


def test_knowledge_reads_back_from_its_dict(university):
    table = {"Tiers": ["gpa", "difficulty"], "not-adjacent": "gpa(t-1) - difficulty", "required": [SAME_TIME]}
    knowledge = read_knowledge(university.schema, table)
    assert read_knowledge(university.schema, knowledge.to_dict()) == knowledge
    assert len(knowledge.statements()) == 4


def test_further_knowledge_is_added_and_checked_with_the_rest():
    first = read_knowledge(PLAIN, {"no_causes": "carry matches"})
    assert len(read_knowledge(PLAIN, {"required": "a -> b"}, adding_to=first).statements()) == 2
    with pytest.raises(trcd.InputError, match="contradict"):
        read_knowledge(PLAIN, {"required": 'a -> "carry matches"'}, adding_to=first)


@pytest.mark.parametrize(
    ("table", "culprits"),
    [
        (
            {"required": ["a -> b", "d -> a", "b -> c", "c -> a"], "no_causes": "d"},
            ["required: a -> b", "required: b -> c", "required: c -> a"],
        ),
        (
            {"required": ["a -> c", "b -> a"], "tiers": ["a", "b", "c"]},
            ["required: b -> a", "tier 1: a", "tier 2: b"],
        ),
        (
            {"required": "a -> b", "not_adjacent": ["c - d", "b - a"]},
            ["not_adjacent: b -> a", "required: a -> b"],
        ),
        (
            {"required": "a(t-1) -> b", "no_causes": ["a", "b"]},
            ["no_causes: b", "required: [Unit, Unit(t-1)].a -> b"],
        ),
    ],
)
def test_a_contradiction_names_a_minimal_clashing_set(table, culprits):
    with pytest.raises(trcd.InputError) as error:
        read_knowledge(PLAIN, table)
    assert str(error.value).replace("[Unit].", "").split("\n    ")[1:] == culprits


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"tiers": ["gpaa"]}, "tiers: unknown attribute 'gpaa'; did you mean 'gpa'"),
        ({"forbiden": []}, "did you mean 'forbidden'"),
        ({"no_causes": "Studnt.gpa"}, "did you mean 'Student'"),
        ({"no_causes": "[Course, Takes, Student].gpa"}, "without a path"),
        ({"forbidden": "gpa - difficulty"}, "expected '->'"),
        ({"forbidden": "gpa -> difficulty(t-1)"}, "the effect must be"),
        ({"forbidden": "[Course, Student].gpa -> [Course].difficulty"}, "not linked"),
        ({"required": [3]}, "expected one line of text, not 3"),
        ({"tiers": ["gpa", "Student.gpa"]}, "is in 2 tiers"),
        ({"constraints": "absent.lp"}, "absent.lp: cannot read"),
        (["gpa"], "expected a table"),
    ],
)
def test_a_slip_is_named(university, table, message):
    with pytest.raises(trcd.InputError, match=message):
        read_knowledge(university.schema, table)


def test_a_name_that_two_items_share_needs_its_item():
    schema = trcd.load_model({"entities": {"A": {"attributes": ["x"]}, "B": {"attributes": ["x"]}}}).schema
    with pytest.raises(trcd.InputError, match=r"\[A\].x or \[B\].x"):
        read_knowledge(schema, {"no_causes": "x"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('% ("no", "name")\n:- arrow(("Unit", "aa"), _).', r"mine.lp:2: .*did you mean 'a'"),
        (':- arrow("a", "b").', r"a pair \(Item, Name\)"),
        (":- arow(_, _).", r"(?s)mine.lp:1.*arow"),
    ],
)
def test_a_slip_in_a_constraint_is_not_passed_over(tmp_path, text, message):
    (tmp_path / "mine.lp").write_text(text)
    with pytest.raises(trcd.InputError, match=message):
        read_knowledge(PLAIN, {"constraints": "mine.lp"}, tmp_path)


def test_an_instrument_directs_its_edge():
    result = trcd.learn("distance -> schooling -> wage", knowledge={"instruments": ["distance -> schooling"]})
    assert [edge.rule for edge in result.dependencies] == ["knowledge", "KNC"]
    assert result.stated == ("instruments: [Unit].distance -> [Unit].schooling",)
