"""Which lifted graph answers a query, and within which bounds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import accumulate, takewhile

from trcd_asp.errors import InputError, LimitError, resolve_name
from trcd_asp.model.ancestry import ancestry
from trcd_asp.model.candidates import require_bounds, variables_by_length
from trcd_asp.model.facts import idle_encodings, path_term
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel
from trcd_asp.model.paths import Path, Variable
from trcd_asp.model.schema import Schema
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import AspTerm, term

SEMANTICS = ("sound", "paper")
MOST_RULES = 10_000_000

_FEW_ATTRIBUTES = 100
_USUAL_HOPS = 4
_AFFORDABLE_VARIABLES = 600
"""The sound walk tells this many variables apart. More would be slower, and prove next to nothing more."""
_MOST_AFFORDABLE_LAGS = 10
"""That allowance is for each period of lag, up to this many."""
_MOST_ALIGNED_RULES = 2_000_000
_UNALIGNED_MARGIN = 8
"""Where the past cannot be aligned, the window is deeper by this many time points."""


@dataclass(frozen=True)
class Lifting:
    """A lifted graph of a model: the paths from `bases` within `hops` and `lag`, and those `named`."""

    model: Model
    semantics: str
    bases: tuple[str, ...]
    hops: int
    lag: int
    named: tuple[Path, ...] = ()
    waypoints: tuple[int, ...] = ()
    """The sound walk's paths visit these past times and one more. The published graph's visit any."""
    refined: bool = True
    """Whether the sound walk uses that one path lies inside another, or lacks a type of instance."""
    turnover: bool = True
    """Whether it allows for skeletons in which a fixed attribute has other parents at other times."""
    beside: tuple[Model, ...] = ()
    """Further members of the same result. A query is then proved only if it is in each."""

    def program(
        self, facts: Sequence[AspTerm] = (), *, encodings: Sequence[str] = (), show: Sequence[str] = ()
    ) -> Program:
        """The program that derives `connected/3` from `source/3` and `given/3`."""
        if self.semantics == "paper":
            graph, switches = ["tagg/separation"], []
        else:
            graph = [
                "separation/sound",
                *["separation/containment", "separation/disjointness"] * self.refined,
            ]
            switches = [AspTerm("aligned")] * _aligned(self.model)
        graph += ["orientation/allowed"] * isinstance(self.model, OpenModel)
        graph += ["queries/copies"] * bool(self.beside)
        idle = idle_encodings(
            self.model.schema, max(self.lag, self.model.lag, *(path.depth for path in self.named))
        )
        idle += ["model/turnover"] * (not self.turnover)
        return Program([*graph, *encodings], [*self.facts(), *switches, *facts], show, idle=idle)

    def facts(self) -> list[AspTerm]:
        """The model, and the paths in play."""
        facts = self.model.facts() + [term("explore", base, self.hops, self.lag) for base in self.bases]
        for number, member in enumerate(self.beside):
            copy = partial(term, "copy", number)
            facts += [term("copy_of", path.base, copy(name), name) for path, name in member.schema.attributes]
            facts += [
                term("dependency", path_term(path), copy(cause), copy(effect))
                for (path, cause), (_, effect) in member.dependencies
            ]
        facts += [term("waypoint", lag) for lag in self._waypoints]
        return facts + [term("named_path", path_term(path)) for path in self.named]

    @property
    def _waypoints(self) -> Sequence[int]:
        return range(1, self.lag + 1) if self.semantics == "paper" else self.waypoints

    @property
    def symmetric(self) -> bool:
        """Whether a walk from X proves no more than one from Y."""
        return self.semantics == "paper" or not self.model.schema.relationships

    @cached_property
    def variables(self) -> int:
        """An upper estimate of the variables within the bounds."""
        return self._count(present=False)

    def _count(self, *, present: bool) -> int:
        schema, bounds = self.model.schema, (self.hops, self.lag, len(self._waypoints))
        return sum(sum(variables_by_length(schema, base, *bounds, present=present)) for base in self.bases)

    @property
    def overlaps(self) -> int:
        """An estimate of the ordered pairs of variables that end in the same attribute and time."""
        now, times = self._count(present=True), 1 + len(self._waypoints)
        pairs = max(self.variables**2 // (self.lag + 1), now**2 // times * (self.lag > 1))
        return pairs // max(len(self.bases) * len(self.model.schema.attributes), 1)

    @cached_property
    def size(self) -> int:
        """An estimate of the ground rules, where Y and Z are chosen."""
        edges = self.variables * len(self.model.dependencies) // max(len(self.model.schema.attributes), 1)
        if self.semantics == "paper":
            return 60 * self.variables + 10 * edges
        history = _alignment_size(self.model) * _aligned(self.model)
        # A lifelong attribute's variables share their nodes across all times.
        lifelong = (
            sum(len(item.lifelong) for item in self.model.schema.items.values()) * self.lag * (self.lag - 1)
        )
        each = 10 * (self.variables + edges + lifelong) + 3 * self.overlaps + history
        return each * (1 + len(self.beside))

    def checked(self) -> "Lifting":
        """The same graph, unless it is too large to ground."""
        if self.size > MOST_RULES:
            raise LimitError(
                f"a graph of {self.hops} hops at lag {self.lag} would have over {MOST_RULES:,} rules; "
                "lower hops or lag"
            )
        return self


def part_to_lift(model: Model, variables: Sequence[Variable], moved: Sequence[Variable] = ()) -> Model:
    """The ancestors of these variables. A small model stays whole, so that its queries share one graph.

    An open model stays open where its members may differ on the query, which sets the `moved` variables.
    """
    if isinstance(model, OpenModel) and isinstance(model := model.bearing_on(variables, moved), OpenModel):
        return model
    attributes = sum(len(item.attributes) for item in model.schema.items.values())
    return model if attributes <= _FEW_ATTRIBUTES else ancestry(model, variables)


def lift(
    model: Model,
    base: str,
    variables: Iterable[Variable] = (),
    *,
    semantics: str = "sound",
    hops: int | None = None,
    lag: int | None = None,
    economical: bool = False,
    waypoints: Iterable[int] = (),
) -> Lifting:
    """The graph for queries on these variables, and on all others within the bounds.

    With `economical`, or without `hops`, the sound walk may use fewer hops to stay quick.
    """
    semantics = resolve_name(str(semantics), SEMANTICS, "semantics")
    require_bounds(hops, lag)
    paths = {variable.path for variable in variables}
    longest = max((path.hops for path in paths), default=0)
    deepest = max((path.depth for path in paths), default=0)
    if lag is None:
        lag = 0 if hops == 0 else max(model.lag, deepest)
    stops = tuple(sorted(set(waypoints)))

    if semantics == "paper":
        model.require_acyclic("the published graph")
        hops = max(2 * model.hops, longest, min(lag, 1)) if hops is None else hops
        if outside := [path for path in paths if path.hops > hops or path.depth > lag]:
            raise InputError(
                f"{min(outside)} is not in the published graph of {hops} hops at lag {lag}; raise hops or lag"
            )
    elif model.schema.relationships:
        lag = max(lag, deepest)
        if hops is None or economical:
            wanted = max(_USUAL_HOPS, longest) if hops is None else hops
            hops = _affordable_hops(model.schema, base, wanted, lag, len(stops))
    else:
        lag = max(lag, deepest) + (0 if _aligned(model) else _UNALIGNED_MARGIN)
        hops = min(lag, 1)  # without links no path is longer
    named = tuple(sorted(path for path in paths if path.hops > hops or len(path.past) > 1))
    return _lifting(model, semantics, base, int(hops), int(lag), named, stops)


@lru_cache(maxsize=64)
def _lifting(
    model: Model,
    semantics: str,
    base: str,
    hops: int,
    lag: int,
    named: tuple[Path, ...],
    stops: tuple[int, ...],
) -> Lifting:
    """Queries that share a graph share its estimates too."""
    return Lifting(model, semantics, (base,), hops, lag, named, stops).checked()


@lru_cache(maxsize=256)
def _affordable_hops(schema: Schema, base: str, hops: int, lag: int, waypoints: int) -> int:
    """The most hops, up to `hops`, at which the sound walk stays quick."""
    totals = accumulate(variables_by_length(schema, base, hops, lag, waypoints))
    # Paths that go to the past and back all end now, where each may overlap every other.
    present = accumulate(variables_by_length(schema, base, hops, lag, waypoints, present=True))
    periods = min(max(lag, 1), _MOST_AFFORDABLE_LAGS)
    loads = (max(total / periods, now / (1 + waypoints)) for total, now in zip(totals, present, strict=True))
    return max(len([*takewhile(lambda load: load <= _AFFORDABLE_VARIABLES, loads)]) - 1, 0)


def _aligned(model: Model) -> bool:
    return _alignment_size(model) <= _MOST_ALIGNED_RULES


@lru_cache(maxsize=16)
def _alignment_size(model: Model) -> int:
    """The rules that separation/history.lp may need to pair lines of descent, and its exits and entrances."""
    effects = len({effect for _, effect in model.dependencies})
    crossings = sum(cause.path.lag - 1 for cause, _ in model.dependencies if cause.path.lag)
    return 4 * model.lag * effects * len(model.dependencies) + crossings**2
