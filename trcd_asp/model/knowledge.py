"""Background knowledge: what the user knows before any test."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from trcd_asp.model.facts import path_term
from trcd_asp.model.paths import Dependency, Variable, quote
from trcd_asp.solver.terms import AspTerm, term
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import section

ANY_PATH = AspTerm("any")


@readable
class Influence(NamedTuple):
    """A dependency between two attributes at one lag, along whichever path."""

    cause: Variable
    effect: Variable
    lag: int = 0

    @classmethod
    def of(cls, dependency: Dependency) -> "Influence":
        return cls(dependency.cause.owner, dependency.effect, dependency.cause.path.lag)

    @property
    def readings(self) -> tuple["Influence", ...]:
        """Itself and, if same-time, its reverse."""
        return (self,) if self.lag else (self, Influence(self.effect, self.cause))

    def __str__(self) -> str:
        cause, effect = (".".join(map(quote, attribute_term(end))) for end in (self.cause, self.effect))
        return f"{cause}{f'(t-{self.lag})' if self.lag else ''} -> {effect}"


Claim = Dependency | Influence


class KnowledgeLine(NamedTuple):
    """One line of knowledge: its wording, and what it adds to a program."""

    text: str
    facts: tuple[AspTerm, ...] = ()
    files: tuple[str, ...] = ()


@readable
@dataclass(frozen=True)
class Knowledge:
    """Statements that every learned or equivalent model obeys. A canonical variable names an attribute."""

    tiers: tuple[tuple[Variable, ...], ...] = ()
    """No attribute is a direct same-time cause of one in an earlier tier."""
    required: tuple[Claim, ...] = ()
    forbidden: tuple[Claim, ...] = ()
    """Not in this direction; the reverse may hold."""
    not_adjacent: tuple[Claim, ...] = ()
    """In neither direction."""
    no_causes: tuple[Variable, ...] = ()
    constraints: tuple[str, ...] = ()
    """Paths of the user's own .lp files."""
    exogenous: tuple[Variable, ...] = ()
    """Randomised, or settled at birth by chance: they have no causes, not even hidden ones."""
    instruments: tuple[Claim, ...] = ()
    """The cause acts on the rest only through the effect, which may be confounded."""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def among(self, kept: Callable[[Variable], bool]) -> "Knowledge":
        """The statements that speak of these attributes alone."""
        required, forbidden, not_adjacent, instruments = (
            tuple(claim for claim in claims if kept(claim.cause) and kept(claim.effect))
            for claims in (self.required, self.forbidden, self.not_adjacent, self.instruments)
        )
        tiers = tuple(filter(None, (tuple(filter(kept, tier)) for tier in self.tiers)))
        no_causes, exogenous = (tuple(filter(kept, each)) for each in (self.no_causes, self.exogenous))
        return Knowledge(
            tiers, required, forbidden, not_adjacent, no_causes, self.constraints, exogenous, instruments
        )

    def statements(self) -> list[KnowledgeLine]:
        """The input of orientation/knowledge.lp, line by line."""
        lines = [
            KnowledgeLine(f"tier {rank}: {attribute}", (term("tier", attribute_term(attribute), rank),))
            for rank, tier in enumerate(self.tiers, 1)
            for attribute in tier
        ]
        lines += [
            KnowledgeLine(f"{kind}: {claim}", (AspTerm(kind, claim_terms(claim)),))
            for kind in ("required", "forbidden", "instruments")
            for claim in getattr(self, kind)
        ]
        lines += [
            KnowledgeLine(f"not_adjacent: {claim}", tuple(adjacency_facts([claim], "not_adjacent")))
            for claim in self.not_adjacent
        ]
        lines += [
            KnowledgeLine(f"{kind}: {attribute}", (term(kind, attribute_term(attribute)),))
            for kind, attributes in (("no_causes", self.no_causes), ("exogenous", self.exogenous))
            for attribute in attributes
        ]
        return sorted(
            lines + [KnowledgeLine(f"constraints: {file}", (), (file,)) for file in self.constraints]
        )

    def facts(self) -> list[AspTerm]:
        return [fact for statement in self.statements() for fact in statement.facts]

    def to_dict(self) -> dict[str, Any]:
        """The form that `read_knowledge` reads."""
        return {
            key: [[*map(str, line)] if key == "tiers" else str(line) for line in lines]
            for key, lines in vars(self).items()
            if lines
        }

    def __str__(self) -> str:
        return section("Knowledge", (line.text for line in self.statements())) or "No knowledge."


def attribute_term(variable: Variable) -> tuple[str, str]:
    """The pair (Item, Attribute) that a variable ends in."""
    return variable.path.item, variable.attribute


def claim_terms(claim: Claim) -> tuple[tuple[str, str], tuple[str, str], int, AspTerm]:
    """The arguments (Cause, Effect, Lag, Path) by which the orientation encodings know a dependency."""
    ends = attribute_term(claim.cause), attribute_term(claim.effect)
    if isinstance(claim, Influence):
        return *ends, claim.lag, ANY_PATH
    return *ends, claim.cause.path.lag, path_term(claim.cause.path)


def adjacency_facts(claims: Iterable[Claim], name: str = "adjacent") -> list[AspTerm]:
    """One fact for each lagged claim and one for each direction of a same-time one, in a fixed order."""
    readings = {reading for claim in claims for reading in claim.readings}
    return [AspTerm(name, claim_terms(reading)) for reading in sorted(readings)]
