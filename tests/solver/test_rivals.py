from _thread import interrupt_main
from itertools import permutations
from math import inf
from random import Random
from threading import Timer

import pytest

from trcd_asp.solver import rivals
from trcd_asp.solver.grounding import Grounding, TooHard
from trcd_asp.solver.program import Program
from trcd_asp.solver.rivals import OPTIONS, Rivals
from trcd_asp.solver.terms import AspTerm, term


def tournament(nodes, seed):
    """Random verdicts on the triples of a complete graph, most of which no order can uphold together."""
    rng = Random(seed)
    triples = rng.sample([*permutations(range(nodes), 3)], nodes**2)
    return [(rng.choice(["collider", "non_collider"]), *triple, rng.randint(1, 9)) for triple in triples]


def search(nodes, findings, margin, **manner):
    facts = [term("adjacent", *pair, 0, 0) for pair in permutations(range(nodes), 2)]
    facts += [term("finding", index, AspTerm(kind), *rest) for index, (kind, *rest) in enumerate(findings)]
    grounding = Grounding(Program(["orientation/weighted"], [*facts, term("margin", margin)]), OPTIONS)
    turned = grounding.literals("turned", 2)
    losses = {
        literal: findings[index][-1] for (index,), literal in grounding.literals("overruled", 1).items()
    }
    found = Rivals(grounding, losses, turned.values(), inf, **manner)
    found.search()
    return {arrow for arrow, literal in turned.items() if literal in found.open}


def test_ctrl_c_stops_a_hard_search():
    with pytest.raises(KeyboardInterrupt):
        Timer(0.5, interrupt_main).start()
        search(40, tournament(40, 0), 3, effort=10**9)


@pytest.mark.parametrize("easy", [1, 500], ids=["thorough", "quick"])
@pytest.mark.parametrize("seed", range(10))
def test_the_open_challenges_are_those_that_no_nearly_best_order_raises(monkeypatch, seed, easy):
    monkeypatch.setattr(rivals, "_EASY", easy)
    findings, margin = tournament(6, seed), 1 + seed % 5
    costs = {
        place: sum(
            weight
            for kind, one, middle, other, weight in findings
            if (kind == "collider") != (place[middle] > max(place[one], place[other]))
        )
        for place in permutations(range(6))
    }
    bound = min(costs.values()) + margin
    near = [place for place, cost in costs.items() if cost < bound]
    firm = {(a, b) for a, b in permutations(range(6), 2) if all(place[a] < place[b] for place in near)}
    assert search(6, findings, margin) == firm


def test_a_search_gives_up_once_its_effort_is_spent(monkeypatch):
    monkeypatch.setattr(rivals, "_EASY", 5)
    with pytest.raises(TooHard):
        search(16, tournament(16, 0), 3, effort=5)
