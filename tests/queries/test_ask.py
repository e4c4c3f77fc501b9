import json
import subprocess
import sys
from itertools import combinations
from pathlib import Path
from random import Random

import networkx as nx
import pytest

import trcd_asp as trcd
from tests.reference.ground import random_grounds, refuted
from tests.reference.models import random_model, random_query
from trcd_asp.errors import TimeLimitError
from trcd_asp.model.validity import read_query

EXAMPLES = Path(__file__).parents[2] / "examples"
DAG = "X -> A -> B -> Y; X -> C -> Y; X -> D <- Y"
SETS = 'about(q, "Y"). { given(q, V) } :- variable(V). :- not independent(q, "X"). #show given/2.'
SMALLEST = SETS + "#minimize { 1, V : given(q, V) }."


def sets(reply):
    return sorted("".join(name for _, name in answer.rows("given")) for answer in reply.answers)


def test_all_answers_are_the_separating_sets_of_networkx():
    graph = nx.DiGraph(["XA", "AB", "BY", "XC", "CY", "XD", "YD"])
    subsets = ("".join(chosen) for size in range(5) for chosen in combinations("ABCD", size))
    expected = sorted(given for given in subsets if nx.is_d_separator(graph, "X", "Y", set(given)))
    assert sets(trcd.ask(DAG, SMALLEST, mode="all")) == sets(trcd.ask(DAG, SETS)) == expected


@pytest.mark.parametrize(
    ("mode", "question", "expected"),
    [
        ("optimal", SMALLEST, ["AC", "BC"]),
        ("cautious", SETS, ["C"]),
        ("brave", SETS, ["ABC"]),
        ("cautious", SMALLEST + ':~ given(q, "A"). [1]', ["BC"]),
        ("brave", SMALLEST + ':~ given(q, "A"). [1]', ["BC"]),
        ("cautious", SETS + 'given(q, "D").', []),
    ],
)
def test_modes(mode, question, expected):
    assert sets(trcd.ask(DAG, question, mode=mode)) == expected


def test_some_answer_and_the_limit():
    assert len(trcd.ask(DAG, SETS, mode="some").answers) == 1
    cut, whole = (trcd.ask(DAG, SETS, limit=limit) for limit in (2, 3))
    assert (len(cut.answers), cut.truncated, whole.truncated) == (2, True, False)


@pytest.mark.parametrize("mode", ["all", "optimal", "cautious", "brave"])
def test_plain_clingo_solves_the_export_to_the_same_answers(mode, tmp_path):
    program = trcd.export_question(DAG, SMALLEST, mode=mode)
    (tmp_path / "whole.lp").write_text(program)
    _, *command = program.splitlines()[0].split()
    run = subprocess.run(
        [sys.executable, "-m", *command, "--outf=2", tmp_path / "whole.lp"], capture_output=True
    )
    report = json.loads(run.stdout)
    found = [sorted(witness["Value"]) for witness in report["Call"][0]["Witnesses"]]
    if mode != "all":
        found = found[-(report["Models"]["Optimal"] if mode == "optimal" else 1) :]
    assert not run.stderr
    assert sorted(found) == sorted(
        each["atoms"] for each in trcd.ask(DAG, SMALLEST, mode=mode).to_dict()["answers"]
    )


def test_no_ground_graph_refutes_an_independence():
    verdicts = []
    for rng in map(Random, range(4)):
        model = random_model(rng, entities=2, dependencies=3, lag=1)
        _, y, given = random_query(rng, model)
        question = f'about(q, "{y[0]}").' + "".join(f'given(q, "{variable}").' for variable in given)
        (answer,) = trcd.ask(model, question).answers
        grounds = random_grounds(rng, model, 4)
        verdicts += [
            refuted(grounds, *read_query(model.schema, x, y, given)) for _, x in answer.rows("independent")
        ]
    assert set(verdicts) == {False}


def test_the_examples(university, cli):
    (answer,) = trcd.ask(university, EXAMPLES / "last_term.lp").answers
    assert answer.rows("given") == [("q", str(university.dependencies[1].cause))]
    assert answer.cost == (3,)
    _, output, _ = cli("ask", "A -> B -> C <- D", EXAMPLES / "one_measurement.lp", "--json")
    assert json.loads(output)["answers"][0]["rows"] == {"screens_off": [["B", "A", "C"]]}


def test_a_users_predicates_do_not_meet_the_inner_ones():
    clash = (
        'blocked(q, base("Unit"), "B"). dependency(base("Unit"), "A", "D"). :- entity(_). #defined entity/1.'
    )
    (answer,) = trcd.ask("A -> B -> C; D", clash + 'about(q, "A").').answers
    assert answer.rows("independent") == [("q", "D")]


def test_other_spellings_and_odd_names(university, tmp_path):
    (tmp_path / "saved.lp").write_text(
        'about(q, "[student,takes,course].Difficulty"). #show about/2.', "utf-8-sig"
    )
    (answer,) = trcd.ask(university, tmp_path / "saved.lp").answers
    assert answer.rows("about") == [("q", "[Student, Takes, Course].difficulty")]
    graph = nx.DiGraph([("größe", 'say "x" % not'), ('say "x" % not', "2 B")])
    (answer,) = trcd.ask(graph, r'about(q, "größe"). given(q, "say \"x\" % not").').answers
    assert answer.rows("independent") == [("q", "2 B")]


def test_lags_of_plain_variables():
    (answer,) = trcd.ask("A(t-1) -> A", 'about(q, "A"). given(q, "A(t-1)"). named("a(t - 3)").').answers
    assert answer.rows("independent") == [("q", "A(t-3)")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("given(q, V) :- variable(V) V.", r"mine.lp:2:.*syntax error"),
        ("given(q, V).", r"mine.lp:2:.*unsafe"),
        (':- not independant(q, "X").', r"mine.lp:2:.*does not occur.*\n.*independant"),
        ('given(q, "Z").', r"mine.lp:2: unknown variable 'Z'"),
        (':- not independent(q, ("X"; "Z")).', r"mine.lp:2: unknown variable 'Z'"),
        (':- independent(q, "X"; r, "Z").', r"mine.lp:2: unknown variable 'Z'"),
        (':- variable(V), item_of(V, "X").', r"mine.lp:2: unknown item 'X'"),
        ('mine("Z"). given(q, V) :- mine(V).', r'"Z" is in about/2, given/2 or do/2, but is no variable'),
        ('given(q, "[Unit].Z").', r"mine.lp:2: Unit has no attribute 'Z'"),
        ('#include "other.lp".', r"mine.lp:2: '#include' is not allowed"),
        ("given(q, a).", r"a is in about/2, given/2 or do/2, but is no variable"),
        ('given(q, "Y").', r"Y is in two parts of the query q"),
    ],
)
def test_mistakes_are_named(line, message, tmp_path):
    (tmp_path / "mine.lp").write_text(f'about(q, "Y"). % "a remark"\n{line}\n')
    with pytest.raises(trcd.InputError, match=message):
        trcd.ask(DAG, tmp_path / "mine.lp")


def test_labels_of_ones_own_stay_as_written():
    question = """
        source("A", "lab test (€)"). source("b", "survey"). source("C", "survey").
        source("unmodelled", "[none]").
        price("lab test (€)", 9). price("survey", 2).
        about("my query", "Y"). { given("my query", V) : source(V, _), variable(V) }.
        :- not independent("my query", "X").
        #minimize { Price, V : given(_, V), source(V, Source), price(Source, Price) }.
        use(V, Source) :- given(_, V), source(V, Source), Source != "[none]". #show use/2.
    """
    (answer,) = trcd.ask(DAG, question).answers
    assert (answer.rows("use"), answer.cost) == ([("B", "survey"), ("C", "survey")], (4,))


@pytest.mark.parametrize("line", ['cost("rian", 1). cost("wet", 2).', ':- variable(V), V = "rian".'])
def test_a_slip_among_names_is_no_label(line):
    with pytest.raises(trcd.InputError, match=r"question:2: 'rian' is no name.*did you mean 'rain'"):
        trcd.ask("rain -> wet", f'about(q, "wet"). note("wet", "rainy").\n{line}')


def test_an_attribute_is_no_variable_where_there_are_paths(university):
    with pytest.raises(trcd.InputError, match="expected a variable such as"):
        trcd.ask(university, 'about(q, "[Student].gpa"). :- independent(q, "difficulty").')


def test_the_base_item(university):
    question = "#show V : variable(V), hops_of(V, 0)."
    assert trcd.ask(university, question, base="course").answers[0].atoms == ("[Course].difficulty",)
    with pytest.raises(trcd.InputError, match="which item is the base"):
        trcd.ask(university, question)
    with pytest.raises(trcd.InputError, match="must start from Student"):
        trcd.ask(university, 'about(q, "[Student].gpa"). given(q, "[Course].difficulty").')


def test_a_grounding_that_never_ends_is_undecided():
    with pytest.raises(TimeLimitError, match="undecided"):
        trcd.ask(DAG, "count(0). count(N + 1) :- count(N).", time_limit=0.5)


def test_the_command_exports_but_not_over_its_input(cli, tmp_path):
    question = tmp_path / "mine.lp"
    question.write_text(SETS)
    assert cli("ask", DAG, question, "--export", question)[0] == 2
    assert cli("ask", DAG, question, "--export", tmp_path / "whole.lp")[0] == 0
    assert question.read_text() in (tmp_path / "whole.lp").read_text()
    assert "missing.lp: cannot read it" in cli("ask", DAG, "missing.lp")[2]
