import json
from itertools import combinations, product
from pathlib import Path
from random import Random

import networkx as nx
import pytest

import trcd_asp as trcd
from trcd_asp.errors import TimeLimitError

SPRINKLER = Path(__file__).parents[2] / "examples" / "sprinkler.txt"
LECTURE = "(C ⊥ A | B) (C ⊥ D | B) (D ⊥ A | B) (E ⊥ B | C, D)"
NODES = "ABCD"
PAIRS = list(combinations(NODES, 2))
QUESTIONS = [
    (x, y, given)
    for x, y in PAIRS
    for size in range(3)
    for given in combinations(sorted(set(NODES) - {x, y}), size)
]


@pytest.fixture(scope="module")
def dags():
    """Every DAG on four nodes, as its edges, with the independencies that networkx finds in it."""
    found = {}
    for steps in product((1, -1, 0), repeat=len(PAIRS)):
        graph = nx.DiGraph(pair[::step] for pair, step in zip(PAIRS, steps, strict=True) if step)
        graph.add_nodes_from(NODES)
        if nx.is_directed_acyclic_graph(graph):
            holding = {(x, y, z) for x, y, z in QUESTIONS if nx.is_d_separator(graph, x, y, set(z))}
            found[frozenset(graph.edges)] = holding
    return found


def assert_summarises(pattern, fitting):
    linked = [{tuple(sorted(edge)) for edge in edges} for edges in fitting]
    always, arcs = set.intersection(*linked), set().union(*fitting)
    assert set(pattern.directed) == frozenset.intersection(*fitting)
    assert set(pattern.undirected) == {pair for pair in always if {pair, pair[::-1]} <= arcs}
    assert set(pattern.absent) == set(PAIRS) - set.union(*linked)
    assert set(pattern.open) == {arc for arc in arcs if tuple(sorted(arc)) not in always}


def test_the_sprinkler():
    pattern = trcd.find_pattern(SPRINKLER.read_text())
    assert pattern.directed == (("rain", "wet"), ("sprinkler", "wet"), ("wet", "slippery"))
    assert pattern.undirected == (("rain", "season"), ("season", "sprinkler"))
    assert not pattern.open and not pattern.inferred


@pytest.mark.parametrize(("more", "inferred"), [("", (("A", "E"),)), (" (E ⊥ A | B)", ())])
def test_the_lectures_input_to_ic_gives_its_pattern(more, inferred):
    pattern = trcd.find_pattern(LECTURE + more)
    assert pattern.directed == (("C", "E"), ("D", "E"))
    assert pattern.undirected == (("A", "B"), ("B", "C"), ("B", "D"))
    assert pattern.inferred == inferred


def test_a_full_list_gives_the_equivalence_class(dags):
    for holding in Random(0).sample(list(dags.values()), 60):
        fitting = [edges for edges, others in dags.items() if others == holding]
        assert_summarises(trcd.find_pattern(sorted(holding), variables=list(NODES)), fitting)


def test_unknown_facts_leave_every_consistent_dag(dags):
    rng = Random(1)
    for holding in rng.sample(list(dags.values()), 60):
        question, *known = rng.sample(QUESTIONS, rng.randint(3, 12))
        fitting = [edges for edges, others in dags.items() if not (others ^ holding) & set(known)]
        facts = [(*fact, fact in holding) for fact in known]
        pattern = trcd.find_pattern(facts, unstated="unknown", variables=list(NODES), questions=[question])
        assert_summarises(pattern, fitting)
        verdicts = {question in dags[edges] for edges in fitting}
        assert pattern.answers[0][1] is (verdicts.pop() if len(verdicts) == 1 else None)


@pytest.mark.parametrize(
    "facts",
    ["A _||_ C | B, D; B _||_ D | A, C", "A _||_ C; A _||_ C | B", "A _||_ C, D; B _||_ D"],
    ids=["a square", "neither chain nor collider", "a hidden cause"],
)
def test_facts_that_no_dag_fits(facts):
    with pytest.raises(trcd.InputError, match=r"no DAG fits(.|\n)*gives up(.|\n)*unknown"):
        trcd.find_pattern(facts)
    assert trcd.find_pattern(facts, unstated="unknown").open


def test_a_contradiction_names_a_fact_to_give_up():
    with pytest.raises(trcd.InputError, match=r"gives up:\n  A _\|\|_ B, C$"):
        trcd.find_pattern("A _||_ B, C; A not _||_ B; A not _||_ C", unstated="unknown")


def test_a_question_about_an_unknown_variable():
    with pytest.raises(trcd.InputError, match="did you mean 'rain'"):
        trcd.find_pattern(SPRINKLER.read_text(), questions="rian _||_ wet")


def test_the_time_limit():
    with pytest.raises(TimeLimitError, match="undecided"):
        trcd.find_pattern(LECTURE, time_limit=1e-9)


def test_the_command(cli):
    code, output, _ = cli("pattern", SPRINKLER, "--question", "rain _||_ sprinkler", "--json")
    assert code == 0
    assert json.loads(output)["answers"] == [{"question": "rain _||_ sprinkler", "holds": False}]
    assert '"2 B" -> C' in cli("pattern", 'A _||_ "2 B"', "--variables", "C")[1]


def test_the_command_names_the_line_of_a_bad_fact(cli, tmp_path):
    (tmp_path / "facts.txt").write_text("A _||_ B\n\nA indep C\n")
    code, _, message = cli("pattern", tmp_path / "facts.txt")
    assert code == 2
    assert "facts.txt: line 3: expected '_||_'" in message


def test_the_command_names_a_missing_file(cli):
    assert "no/facts.txt: cannot read it" in cli("pattern", "no/facts.txt")[2]
