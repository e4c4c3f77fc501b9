from random import Random

import pytest

import trcd_asp as trcd
from tests.reference.models import random_model
from tests.samples import eliminate
from trcd_asp.citests.oracle import Oracle
from trcd_asp.citests.protocol import Outcome
from trcd_asp.learning.pc import AllCandidates
from trcd_asp.model.candidates import candidates
from trcd_asp.model.paths import Dependency, canonical

CHAIN = trcd.load_model("A -> B -> C")
A, B, C = (canonical("Unit", name) for name in "ABC")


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


def test_a_pair_is_separated_from_whichever_end_can():
    pair = Dependency(C, A)
    (trial,) = AllCandidates({}, 0.5).separate(Oracle(CHAIN, hops=0, lag=0), [pair], {C: [B]}, 1)
    assert trial == (A, C, (B,), Outcome(1.0))


def test_a_test_must_return_an_outcome():
    with pytest.raises(trcd.InputError, match="must return an Outcome"):
        eliminate(lambda *_: 0.3, candidates(CHAIN.schema, 0, 0), alpha=0.05)


def test_workers_give_the_same_trials_for_a_closure():
    power = 20

    def closure(x, y, given):
        return Outcome(Random(str((x, y, given))).random() ** power)

    pool = candidates(trcd.load_model("A; B; C; D; E; F; G; H; I; J").schema, 0, 0)
    found = eliminate(closure, pool, 0.5)
    assert any(len(trial.given) > 1 for trial in found.rejected.values())
    assert eliminate(closure, pool, 0.5, workers=2) == found


def test_workers_give_the_same_result_for_the_papers_test():
    data = trcd.simulate(trcd.load_model("A -> B <- C; B -> D"), seed=0)
    result = trcd.learn(data, test="paper")
    assert any(edge.oriented for edge in result.dependencies)
    assert trcd.learn(data, test="paper", workers=2).to_dict() == result.to_dict()


@pytest.mark.parametrize("seed", range(4))
def test_a_users_test_is_asked_only_valid_questions(seed):
    model = random_model(Random(seed), entities=2, hops=2, lag=1, dependencies=5, fixed=seed % 2)
    oracle, sizes = Oracle(model, hops=2, lag=1), set()

    def own(x, y, given):
        assert y.canonical and len({x, y, *given}) == len(given) + 2
        assert {variable.path.base for variable in (x, *given)} == {y.path.base}
        sizes.add(len(given))
        return Outcome(0.9 if oracle(x, y, given).p_value else 1e-9)

    edges = trcd.learn(model, hops=2, lag=1, test=own).dependencies
    assert {edge.dependency.adjacency for edge in edges} == model.adjacencies
    assert sizes >= {0, 1}
