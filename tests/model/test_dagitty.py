import pytest
from hypothesis import given
from hypothesis import strategies as st

import trcd_asp as trcd
from trcd_asp.model.paths import canonical
from trcd_asp.model.schema import plain_schema

NAMES = st.text(st.sampled_from("aB2 ö\"\\'->{}[];=.#"), min_size=1, max_size=5)


@given(st.lists(NAMES, min_size=3, max_size=3, unique=True))
def test_any_names_round_trip(names):
    edge = trcd.Dependency(*(canonical("Unit", name) for name in names[:2]))
    model = trcd.Model(plain_schema(names), (edge,))
    assert trcd.load_model(trcd.to_dagitty(model)) == model


def test_text_as_dagitty_saves_it(tmp_path):
    (tmp_path / "saved.txt").write_text(
        'dag {\nbb="0,0,1,1"\nA [exposure,pos="-2.2,1.6"]\nB\n"C d" [outcome]\n'
        'A->{B "C d"} [beta=-0.3]; B <- E\n}'
    )
    expected = trcd.load_model('A -> B; A -> "C d"; E -> B')
    assert trcd.load_model(tmp_path / "saved.txt") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dag {\nA @-> B }", "line 2, at '@->'"),
        ("pdag { A -- B }", "only arrows"),
        ("dag { A -> B", "at the end"),
        ("dag { A [pos", r"expected '\]'"),
        ("dag { A } B", "after the closing brace"),
    ],
)
def test_what_is_no_dag_is_refused(text, message):
    with pytest.raises(trcd.InputError, match=message):
        trcd.load_model(text)


def test_a_relational_model_has_no_dagitty_form(university):
    with pytest.raises(trcd.InputError, match="only plain DAGs"):
        trcd.to_dagitty(university)


def test_commas_may_stand_between_statements():
    assert trcd.load_model("dag { A -> { B, C }, B -> C }") == trcd.load_model("A -> B; A -> C; B -> C")


def test_the_graphs_own_attributes_are_no_variable():
    assert trcd.load_model('dag { graph [bb="0,0,1,1"] node [pos="1,2"] node -> B }') == trcd.load_model(
        "node -> B"
    )


@pytest.mark.parametrize(
    "marked",
    ["U [latent]", 'U [pos="1,2",unobserved]', "{U V} [selected]", "U [u]", "U [exposure] U [Latent=1]"],
)
def test_a_mark_that_changes_independence_is_kept(marked):
    (unit,) = trcd.load_model(f"dag {{ U -> X U -> Y {marked} }}").schema.entities
    assert "U" in (unit.selected if "selected" in marked else unit.hidden)
