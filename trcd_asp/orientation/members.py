"""The answer sets of orientation/equivalence.lp. A member is known by the arrows that it reverses."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from math import prod

from trcd_asp.errors import InputError
from trcd_asp.model.formats.knowledge_table import KnowledgeSource, read_knowledge
from trcd_asp.model.knowledge import Knowledge, attribute_term
from trcd_asp.model.knowledge_clashes import require_consistent
from trcd_asp.model.loading import load_model
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, short
from trcd_asp.orientation.arrows import Arrow, Vertex, actual_facts, arrow_of, pattern_input, vet_constraints
from trcd_asp.orientation.triples import attribute_triples
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import AspTerm

COUNT_LIMIT = 100_000
"""How many orientations of all parts are counted before the size of a class is only bounded."""
_LEAST_COUNT = 1_000
_FEW_ARROWS, _PARTS_AT_ONCE = 100, 30

Turn = frozenset[Arrow]


def observed_model(source: object) -> Model:
    """A model, unless it has parts that the orientation rules and equivalence take to be absent."""
    model = load_model(source)
    model.require_acyclic("judging orientations")
    for mark in ("hidden", "selected"):
        for variable in model.schema.marked(mark):
            raise InputError(
                f"{short(variable)} is {mark}, and orientations are judged only where every "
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

    def __init__(self, model: Model, bridges: Iterable[Arrow] = ()) -> None:
        self._model = model
        triples, constraints = attribute_triples(model), model.knowledge.constraints
        encodings, facts = pattern_input(model)
        facts += [*actual_facts(model.dependencies), *model.knowledge.facts()]
        facts += [AspTerm("bridge", arrow) for arrow in bridges]
        encodings = ["orientation/equivalence", *encodings, *triples.encodings]
        self._grounding = Grounding(
            Program(encodings, facts + triples.facts, ["reversed/2"], constraints),
            ["--heuristic=Domain", *(["--project"] if constraints else [])],
        )
        self.reversible: list[Arrow] = sorted(self._grounding.possible()["reversed"])
        """Every other arrow is a cautious consequence, and so compelled."""

    @cached_property
    def _literals(self) -> dict[Arrow, int]:
        return self._grounding.literals("reversed", 2)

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
        parts: dict[int, list[Arrow]] = {}
        for arrow in self.reversible:
            parts.setdefault(self._component[arrow[0]], []).append(arrow)
        return sorted(parts.values(), key=len)

    @cached_property
    def _component(self) -> dict[Vertex, int]:
        """Attributes share a number if a cycle could join them."""
        import networkx as nx

        graph = nx.DiGraph([*map(arrow_of, self._model.dependencies)])
        graph.add_edges_from(arrow[::-1] for arrow in self.reversible)
        components = enumerate(nx.strongly_connected_components(graph))
        return {node: number for number, nodes in components for node in nodes}

    @cached_property
    def _grounded_parts(self) -> list[tuple["Members", list[Arrow]]]:
        """Each part, with a class that holds it. Each search pays for the whole of its program."""
        if len(self.reversible) <= _FEW_ARROWS or self._model.knowledge.constraints:
            return [(self, part) for part in self._parts]
        batches = [self._parts[at : at + _PARTS_AT_ONCE] for at in range(0, len(self._parts), _PARTS_AT_ONCE)]
        batch_of = {self._component[part[0][0]]: at // _PARTS_AT_ONCE for at, part in enumerate(self._parts)}
        inner: list[list[Dependency]] = [[] for _ in batches]
        for each in self._model.dependencies:
            cause, effect = (self._component.get(attribute_term(end)) for end in each)
            if cause == effect and effect in batch_of:
                inner[batch_of[effect]].append(each)
        classes = map(self._among, inner)
        return [(members, part) for members, batch in zip(classes, batches, strict=True) for part in batch]

    def _among(self, dependencies: Sequence[Dependency]) -> "Members":
        """The class of these dependencies alone, in which what is compelled here is required."""
        import networkx as nx

        reversible = set(self.reversible)
        compelled = tuple(each for each in dependencies if arrow_of(each) not in reversible)
        schema = self._model.schema.narrowed(end for each in dependencies for end in each)
        bridges = nx.bridges(nx.Graph([*map(arrow_of, dependencies)]))
        return Members(Model(schema, tuple(dependencies), Knowledge(required=compelled)), bridges)

    def size(self) -> tuple[int, bool]:
        """The number of members, and whether that is exact and not a lower bound."""
        counts, exact, budget = [], True, COUNT_LIMIT
        for members, part in self._grounded_parts:
            limit = max(budget, _LEAST_COUNT)
            counts.append(len(members._grounding.all_truths([], members._keep_others(part), limit + 1)))
            exact &= counts[-1] <= limit
            budget -= counts[-1]
        return prod(counts), exact

    def rivals(self) -> list[Turn]:
        """A few members, of which at least one reverses each reversible arrow."""
        found: list[Turn] = []
        for members, part in self._grounded_parts:
            seen: set[Arrow] = set()
            others = members._keep_others(part)
            for arrow in part:
                if arrow not in seen:
                    (answer,) = members._grounding.answers([*others, members._literals[arrow]], limit=1)
                    found.append(frozenset(answer["reversed"]))
                    seen |= found[-1]
        return found

    def sample(self, count: int, rng: random.Random) -> list[Turn]:
        """Independent draws, which are uniform in each part that is small enough to list."""
        draws: list[Turn] = [frozenset()] * count
        for members, part in self._grounded_parts:
            listed = members._turns(part, limit=COUNT_LIMIT + 1)
            whole = len(listed) <= COUNT_LIMIT
            draws = [draw | (rng.choice(listed) if whole else members._wander(part, rng)) for draw in draws]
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
