import networkx as nx
import pytest

import trcd_asp as trcd
from trcd_asp.model.loading import is_plain_model


def edges(source):
    return [str(dependency) for dependency in trcd.load_model(source).dependencies]


def test_a_line_and_a_graph_are_the_same_model():
    assert trcd.load_model("A -> B <- C") == trcd.load_model(nx.DiGraph([("A", "B"), ("C", "B")]))


def test_plain_dags_take_lags_odd_names_and_lone_variables():
    text = 'A(t-1) -> A; "carry matches" <- 2B\ngröße'
    assert edges(text) == ["[Unit, Unit(t-1)].A -> [Unit].A", '[Unit]."2B" -> [Unit]."carry matches"']
    assert "größe" in trcd.load_model(text).schema["Unit"].attributes


def test_lag_and_hops_come_from_the_dependencies(university):
    assert (university.lag, university.hops) == (1, 3)


def test_a_cycle_is_printed_without_what_hangs_off_it():
    with pytest.raises(trcd.InputError, match=r"cycle: \[Unit\].C -> \[Unit\].B -> \[Unit\].C$"):
        trcd.load_model("D -> B -> C -> B; C -> A")


def test_an_error_names_the_file_and_the_dependency(tmp_path):
    file = tmp_path / "model.toml"
    file.write_text('dependencies = ["[A].x -> [A].z"]\n[entities.A]\nattributes = ["x", "y"]\n')
    with pytest.raises(trcd.InputError, match=r"model.toml: dependency 1: A has no attribute 'z'"):
        trcd.load_model(file)


@pytest.mark.parametrize("source", ["absent.toml", 7, nx.Graph([(1, 2)]), nx.DiGraph([(1, "1")]), "A -> "])
def test_what_is_no_model_is_refused(source):
    with pytest.raises(trcd.InputError):
        trcd.load_model(source)


def test_a_file_of_arrows_may_have_comments_but_must_name_a_variable(tmp_path):
    file = tmp_path / "model.txt"
    file.write_text('# A -> Z\nA -> "#1"  # B -> Z\nB -> A; # C\n')
    assert trcd.load_model(file) == trcd.load_model('A -> "#1"; B -> A')
    file.write_text("")
    with pytest.raises(trcd.InputError, match=r"model.txt: it names no variable"):
        trcd.load_model(file)


@pytest.mark.parametrize("name", ["my model (1); final.toml", "a->b.dagitty", "absent"])
def test_a_missing_file_is_not_taken_for_text(name):
    with pytest.raises(trcd.InputError, match="cannot read it"):
        trcd.load_model(name)


@pytest.mark.parametrize(
    ("text", "plain"), [("a;b\n1;->\n", False), ("# mine\nA\nA -> B\n", True), ("dag{A}", True)]
)
def test_a_txt_file_is_a_model_or_a_table_by_its_content(text, plain, tmp_path):
    (tmp_path / "file.txt").write_text(text)
    assert is_plain_model(tmp_path / "file.txt") == plain


def test_a_line_that_is_not_toml_is_shown(tmp_path):
    (tmp_path / "model.toml").write_text("[entities.A]\nattributes = [x]\n")
    with pytest.raises(trcd.InputError, match=r"not valid TOML: .*line 2.*\n    attributes = \[x\]"):
        trcd.load_model(tmp_path / "model.toml")
