import pytest

from trcd_asp.errors import InputError
from trcd_asp.model.statements import Statement, read_statements


@pytest.mark.parametrize(
    "source",
    [
        "A _||_ B | C, D",
        "A_||_B|D,C;",
        "(A ⊥ B | {C, D})  # a remark",
        "\n# a title\nA ⫫ B | C, D\n",
        [("A", ["B"], {"C", "D"})],
    ],
)
def test_spellings_of_one_statement(source):
    assert read_statements(source) == [Statement(("A",), ("B",), ("C", "D"))]


@pytest.mark.parametrize("name", ["carry matches", "größe", "2B", "a_||_b", 'say "x"', "not", "a_"])
@pytest.mark.parametrize("independent", [True, False])
def test_text_parses_back(name, independent):
    statement = Statement((name,), ("y",), (), independent)
    assert read_statements(str(statement)) == [statement]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("A _||_ B | A", "A is in two parts"),
        ("A _||_", "expected a name"),
        ("A _||_ B C", "unexpected text"),
        ([((), "B")], "each side needs a variable"),
        ([3], "expected a statement"),
        ([("A", "B", False)], "expected a statement"),
        ([("A", "B", [], "dependent")], "expected a statement"),
    ],
)
def test_malformed_statements(source, message):
    with pytest.raises(InputError, match=message):
        read_statements(source)


def test_a_file_and_a_tuple_without_conditions(tmp_path):
    (tmp_path / "my facts.txt").write_text("A not _||_ B\n")
    assert read_statements(tmp_path / "my facts.txt") == read_statements([("A", "B", None, False)])
