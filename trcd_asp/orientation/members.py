"""The answer sets of orientation/equivalence.lp. A member is known by the arrows that it reverses."""

import random
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from math import prod

from trcd_asp.errors import InputError
from trcd_asp.model.formats.knowledge_table import KnowledgeSource, read_knowledge
from trcd_asp.model.knowledge_clashes import require_consistent
from trcd_asp.model.loading import load_model
from trcd_asp.model.model import Model
from trcd_asp.model.paths import short
from trcd_asp.orientation.arrows import Arrow, actual_facts, arrow_of, pattern_input, vet_constraints
from trcd_asp.orientation.triples import attribute_triples
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program

COUNT_LIMIT = 100_000
"""How many orientations of all parts are counted before the size of a class is only bounded."""
_LEAST_COUNT = 1_000

Turn = frozenset[Arrow]


def observed_model(source: object) -> Model:
    """A model, unless it has parts that the orientation rules and equivalence take to be absent."""
    model = load_model(source)
    for mark in ("hidden", "selected"):
        for variable in model.schema.marked(mark):
            raise InputError(
                f"{short(variable)} is {mark}, and orientations are judged and compared only where every "
                "attribute is observed; `learn` on the model shows what its observed attributes reveal, "
                "and `verify_marks` (`verify --marks`) checks its causes"
            )
    return model


def model_with_knowledge(source: object, knowledge: KnowledgeSource = None) -> Model:
    """A model with further knowledge, all of which it must obey."""
    model = observed_model(source)
    model = replace(model, knowledge=read_knowledge(model.schema, knowledge, adding_to=model.knowledge))
    if model.knowledge:
        vet_constraints(model)
        encodings, facts = pattern_input(model)
        facts += actual_facts(model.dependencies)
        complaint = "knowledge: the model breaks these statements"
        require_consistent(model.knowledge, complaint, ["orientation/actual", *encodings], facts)
    return model


class Members:
    """The models that are equivalent to one model and obey its knowledge."""

    def __init__(self, model: Model) -> None:
        self._model = model
        constraints = model.knowledge.constraints
        encodings, facts = pattern_input(model)
        facts += [*actual_facts(model.dependencies), *model.knowledge.facts()]
        facts += attribute_triples(model).facts
        self._grounding = Grounding(
            Program(["orientation/equivalence", *encodings], facts, ["reversed/2"], constraints),
            ["--heuristic=Domain", *(["--project"] if constraints else [])],
        )
        (brave,) = deque(self._grounding.answers(mode="brave"), maxlen=1)
        self.reversible: list[Arrow] = sorted(brave["reversed"])
        """Every other arrow is a cautious consequence, and so compelled."""
        self._literals = self._grounding.literals("reversed", 2)

    def __iter__(self) -> Iterator[Turn]:
        stream = self._grounding.each_truths([self._literals[arrow] for arrow in self.reversible])
        return (frozenset(compress(self.reversible, truths)) for truths in stream)

    @cached_property
    def _parts(self) -> list[list[Arrow]]:
        """Groups of reversible arrows that are directed independently of each other.

        No triple joins two groups, and no cycle can. A user's constraint might.
        """
        if len(self.reversible) < 2 or self._model.knowledge.constraints:
            return [self.reversible] if self.reversible else []
        import networkx as nx

        graph = nx.DiGraph([*map(arrow_of, self._model.dependencies)])
        graph.add_edges_from(arrow[::-1] for arrow in self.reversible)
        part_of = {
            node: part for part, nodes in enumerate(nx.strongly_connected_components(graph)) for node in nodes
        }
        parts: dict[int, list[Arrow]] = {}
        for arrow in self.reversible:
            parts.setdefault(part_of[arrow[0]], []).append(arrow)
        return sorted(parts.values(), key=len)

    def size(self) -> tuple[int, bool]:
        """The number of members, and whether that is exact and not a lower bound."""
        counts, exact, budget = [], True, COUNT_LIMIT
        for part in self._parts:
            limit = max(budget, _LEAST_COUNT)
            counts.append(len(self._grounding.all_truths([], self._keep_others(part), limit + 1)))
            exact &= counts[-1] <= limit
            budget -= counts[-1]
        return prod(counts), exact

    def rivals(self) -> list[Turn]:
        """A few members, of which at least one reverses each reversible arrow."""
        found: list[Turn] = []
        for part in self._parts:
            seen: set[Arrow] = set()
            for arrow in part:
                if arrow not in seen:
                    found += self._turns(part, [self._literals[arrow]], limit=1)
                    seen |= found[-1]
        return found

    def sample(self, count: int, rng: random.Random) -> list[Turn]:
        """Independent draws, which are uniform in each part that is small enough to list."""
        draws: list[Turn] = [frozenset()] * count
        for part in self._parts:
            listed = self._turns(part, limit=COUNT_LIMIT + 1)
            whole = len(listed) <= COUNT_LIMIT
            draws = [draw | (rng.choice(listed) if whole else self._wander(part, rng)) for draw in draws]
        return draws

    def _wander(self, part: Sequence[Arrow], rng: random.Random) -> Turn:
        """Toss a coin for each arrow in a random order, and follow it where the class allows."""
        chosen: list[int] = []
        for arrow in rng.sample(part, len(part)):
            literal = self._literals[arrow] * rng.choice((1, -1))
            chosen.append(literal if self._grounding.truths([], [*chosen, literal]) is not None else -literal)
        (turn,) = self._turns(part, chosen, limit=1)
        return turn

    def _turns(self, part: Sequence[Arrow], assumptions: Sequence[int] = (), *, limit: int) -> list[Turn]:
        literals = [self._literals[arrow] for arrow in part]
        found = self._grounding.all_truths(literals, [*self._keep_others(part), *assumptions], limit)
        return [frozenset(compress(part, truths)) for truths in found]

    def _keep_others(self, part: Sequence[Arrow]) -> list[int]:
        inside = set(part)
        return [-self._literals[arrow] for arrow in self.reversible if arrow not in inside]
