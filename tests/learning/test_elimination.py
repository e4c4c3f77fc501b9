from random import Random

import pytest

import trcd_asp as trcd
from benchmarks.separation import oracle
from tests.reference.models import random_model
from trcd_asp.citests.oracle import Oracle
from trcd_asp.citests.protocol import Outcome
from trcd_asp.learning.elimination import eliminate, find_separators
from trcd_asp.model.candidates import candidates
from trcd_asp.model.paths import Dependency, canonical

CHAIN = trcd.load_model("A -> B -> C")
A, B, C = (canonical("Unit", name) for name in "ABC")


def one_by_one(test):
    """The same test, without its way to settle many pairs at once."""
    return lambda x, y, given: test(x, y, given)


def test_oracle_learning_is_exact():
    assert {label for label, count in oracle(12, seed=0).items() if count} == {"models"}


@pytest.mark.parametrize("semantics", ["sound", "paper"])
@pytest.mark.parametrize("seed", range(5))
def test_screening_agrees_with_the_search_set_by_set(seed, semantics):
    fixed = semantics == "sound" and seed % 2
    model = random_model(
        Random(seed), entities=2, hops=2, lag=1, dependencies=4, fixed=fixed, three_way=False
    )
    test, pool = Oracle(model, hops=2, lag=1, semantics=semantics), candidates(model.schema, 2, 1)
    found = eliminate(test, pool, alpha=0.5)
    assert set(found.kept) == set(eliminate(one_by_one(test), pool, alpha=0.5).kept) == model.adjacencies
    assert all(
        test(*trial[:3]) == trial.outcome for trial in [*found.kept.values(), *found.rejected.values()]
    )


def test_a_true_cause_inside_another_is_kept():
    causes = "[AB, AB(t-1), A(t-1)].y", "[AB, A, A(t-1)].y"
    model = trcd.load_model(
        {
            "entities": {"A": {"attributes": ["y"]}, "B": {}},
            "relationships": {"AB": {"participants": {"A": "many", "B": "many"}, "attributes": ["x"]}},
            "dependencies": [f"{cause} -> [AB].x" for cause in causes],
        }
    )
    test = Oracle(model, hops=2, lag=1)
    for way in (test, one_by_one(test)):
        assert set(eliminate(way, candidates(model.schema, 2, 1), alpha=0.5).kept) == model.adjacencies


def test_a_cause_beyond_the_bounds_is_a_hidden_one():
    model = trcd.load_model("H(t-1) -> A; H(t-1) -> B; B -> C")
    found = eliminate(Oracle(model, hops=0, lag=0), candidates(model.schema, 0, 0), alpha=0.5)
    assert set(found.kept) == {(A, B), (B, C)}


def test_the_order_of_the_candidates_does_not_matter():
    def noisy(x, y, given):
        return Outcome(Random(str((x, y, given))).random() ** 4)

    pool = candidates(trcd.load_model("A; B; C; D; E; F").schema, 0, 0)
    found = eliminate(noisy, pool, alpha=0.5)
    assert found.kept and any(trial.given for trial in found.rejected.values())
    assert found == eliminate(noisy, {y: pool[y][::-1] for y in reversed(pool)}, alpha=0.5)


@pytest.mark.parametrize("outcome", [Outcome(None, reason="3 rows"), Outcome(float("nan"))])
def test_an_untestable_pair_is_neither_kept_nor_rejected(outcome):
    def test(x, y, given):
        return outcome if A in (x, y, *given) else Outcome(0.0)

    found = eliminate(test, candidates(CHAIN.schema, 0, 0), alpha=0.05)
    assert (set(found.kept), set(found.untestable), found.rejected) == ({(B, C)}, {(A, B), (A, C)}, {})


def test_depth_limits_the_sets():
    test = one_by_one(Oracle(CHAIN, hops=0, lag=0))
    assert not eliminate(test, candidates(CHAIN.schema, 0, 0), alpha=0.5, depth=0).rejected


def test_a_pair_is_separated_from_whichever_end_can():
    pair = Dependency(C, A)
    trial = find_separators(Oracle(CHAIN, hops=0, lag=0), [pair], {C: [B]}, alpha=0.5)[pair]
    assert trial == (A, C, (B,), Outcome(1.0))


def test_a_test_must_return_an_outcome():
    with pytest.raises(trcd.InputError, match="must return an Outcome"):
        eliminate(lambda *_: 0.3, candidates(CHAIN.schema, 0, 0), alpha=0.05)
