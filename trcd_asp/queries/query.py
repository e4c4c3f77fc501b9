"""A question of independence."""

from dataclasses import dataclass
from typing import Any

from trcd_asp.errors import raise_problems
from trcd_asp.model.facts import path_term
from trcd_asp.model.paths import Variable, short
from trcd_asp.model.statements import statement_text
from trcd_asp.solver.terms import Term, term


@dataclass(frozen=True)
class Query:
    """That `x` is independent of `y` given other variables of the same base item."""

    x: tuple[Variable, ...]
    y: tuple[Variable, ...]
    given: tuple[Variable, ...] = ()

    @property
    def base(self) -> str:
        return self.y[0].path.base

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.x + self.y + self.given

    def facts(self) -> list[Term]:
        """The `asked/3` atoms."""
        parts = vars(self).items()
        return [
            term("asked", Term(part), path_term(path), name) for part, group in parts for path, name in group
        ]

    def to_dict(self) -> dict[str, Any]:
        return {part: [*map(str, group)] for part, group in vars(self).items()}

    def __str__(self) -> str:
        return statement_text(*(map(short, group) for group in vars(self).values()))


def require_sides(**sides: tuple[Variable, ...]) -> None:
    """Refuse a side of a query that is empty."""
    raise_problems([f"{name} needs at least one variable" for name, side in sides.items() if not side])
