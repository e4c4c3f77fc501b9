"""What `effect` returns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from trcd_asp.model.glossary import Glossary
from trcd_asp.model.paths import Variable
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import counted, section, stacked

ALL, TREATED, COMPLIERS = "all", "treated", "compliers"
_AMONG = {ALL: "", TREATED: " among the treated", COMPLIERS: " among those whom the instrument moves"}
IMPUTATION = "imputation"
CURVED = "curved"
"""Said of a regression in which the change acts through more than lines."""


@readable
class Figure(NamedTuple):
    """A mean change in the outcome, with its 95% interval. What is not identified is None."""

    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    robustness: float | None = None
    """What share of the unexplained variance of a cause and its effect a confounder needs to cancel it."""

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return "not identified"
        if self.estimate is None:
            return f"within [{self.low:.3g}, {self.high:.3g}]"
        if not (self.low or self.high):
            return "0"
        return f"{self.interval} {self.robustness or 0:.0%}"

    @property
    def interval(self) -> str:
        return f"{self.estimate:.3g} [{self.low:.3g}, {self.high:.3g}]"


@readable
class Figures(NamedTuple):
    """The effect of changing one row's own set, of changing every instance, and their difference."""

    targeted: Figure = Figure()
    overall: Figure = Figure()
    spillover: Figure = Figure()

    def to_dict(self) -> dict[str, Any]:
        return {kind: figure._asdict() for kind, figure in self._asdict().items()}

    def __str__(self) -> str:
        return "; ".join(f"{kind} {figure}" for kind, figure in self._asdict().items())


@readable
class Diagnostic(NamedTuple):
    """One thing that the design rests on."""

    name: str
    """`overlap`, `leads`, `own trends`, `first-stage F` or `clusters`."""
    figure: float
    passed: bool
    text: str

    def __str__(self) -> str:
        return f"{self.name} ({'passed' if self.passed else 'failed'}): {self.text}"


@readable
class Estimates(NamedTuple):
    """The effect under one model."""

    steps: tuple[Figures, ...]
    """For each delay from 0, of a change that lasts one period."""
    lasting: Figures = Figures()
    """At the last delay, of a change that is made anew in every period."""
    method: str = ""
    equations: tuple[str, ...] = ()
    directions: tuple[str, ...] = ()
    """Of a rival answer: arrows that all its models have, and that tell them from the others."""
    population: str = ALL
    since_start: Mapping[int, Figure] = {}
    checks: tuple[Diagnostic, ...] = ()
    reason: str = ""
    """Why it is not identified."""

    @property
    def informative(self) -> bool:
        """Whether it has any interval but the bare 0 of a missing route."""
        return any(figure.low or figure.high for step in self.steps for figure in step)

    @property
    def linked(self) -> bool:
        """Whether a link carries the change. Otherwise the three kinds of effect are one."""
        return any(each.spillover[:3] != (0, 0, 0) for each in (*self.steps, self.lasting))

    def to_dict(self) -> dict[str, Any]:
        return {
            "steps": [{"after": delay, **step.to_dict()} for delay, step in enumerate(self.steps)],
            "lasting": self.lasting.to_dict(),
            "method": self.method,
            "equations": [*self.equations],
            "population": self.population,
            "since_start": [{"since": time, **each._asdict()} for time, each in self.since_start.items()],
            "checks": [each._asdict() for each in self.checks],
            "reason": self.reason,
        }

    def __str__(self) -> str:
        rows = {str(delay): step for delay, step in enumerate(self.steps)}
        rows |= {"lasting": self.lasting} if len(rows) > 1 else {}
        kinds = Figures._fields if self.linked else ("effect",)
        steps = [(name, *map(str, row[: len(kinds)])) for name, row in rows.items()]
        since = [(str(time), each.interval) for time, each in self.since_start.items()]
        return stacked(
            f"Where {', '.join(self.directions)}:" if self.directions else "",
            f"  not identified: {self.reason}" if self.reason and self.directions else "",
            _table([("after", *kinds), *steps]),
            "\n" + _table([("since start", "effect"), *since]) if since else "",
        )


def _table(cells: list[tuple[str, ...]]) -> str:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  " + "   ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


@readable
@dataclass(frozen=True)
class Effect:
    """What a change in `x` does to `y`."""

    x: Variable
    y: Variable
    change: str
    glossary: Glossary
    estimates: Estimates
    """If there are rivals, it has no estimates, and its intervals span theirs."""
    rivals: tuple[Estimates, ...] = ()
    notes: tuple[str, ...] = ()
    other_labels: tuple["Effect", ...] = ()

    @property
    def reason(self) -> str:
        """Why it is not identified."""
        return self.estimates.reason

    @property
    def identified(self) -> bool:
        return not self.reason

    @property
    def linked(self) -> bool:
        """Whether a link carries the change in any answer."""
        return any(each.linked for each in self._shown)

    @property
    def _shown(self) -> tuple[Estimates, ...]:
        return self.rivals or (self.estimates,)

    @property
    def reading(self) -> str:
        """The question in plain words."""
        words = self.glossary
        change = self.change + " SD" * (self.change.startswith("by ") and words.unit(self.x) == " SD")
        return f"The effect on {words.subject(self.y)} of changing {words.reading(self.x)} {change}"

    @property
    def steps(self) -> tuple[Figures, ...]:
        return self.estimates.steps

    @property
    def lasting(self) -> Figures:
        return self.estimates.lasting

    @property
    def method(self) -> str:
        return self.estimates.method

    @property
    def population(self) -> str:
        """`all`, `treated` or `compliers`: the rows over which each figure is a mean."""
        return self.estimates.population

    @property
    def since_start(self) -> Mapping[int, Figure]:
        """For a treatment that stays on, its effect by the periods since its start. Leads are negative."""
        return self.estimates.since_start

    @property
    def checks(self) -> tuple[Diagnostic, ...]:
        return self.estimates.checks

    def to_dict(self) -> dict[str, Any]:
        return {
            "x": str(self.x),
            "y": str(self.y),
            "change": self.change,
            "reading": self.reading,
            "identified": self.identified,
            **self.estimates.to_dict(),
            "rivals": [{"directions": [*each.directions], **each.to_dict()} for each in self.rivals],
            "notes": [*self.notes],
            "other_labels": [each.to_dict() for each in self.other_labels],
        }

    def __str__(self) -> str:
        equations = self.estimates.equations
        return stacked(
            *(each._answer() for each in (self, *self.other_labels)),
            section("How to read this", self._legend()) if self.estimates.informative else "",
            section(
                f"From {counted(len(equations), 'regression')} ({self.estimates.method})", equations, cut=True
            ),
            section("Checks", self.checks),
            section("Notes", self.notes, cut=True),
            gap=True,
        )

    def _answer(self) -> str:
        if self.identified:
            return stacked(f"{self.reading}:", str(self.estimates))
        return stacked(
            f"{self.reading} is not identified: {self.reason}.",
            *("Under other directions:\n" * (not each.directions) + str(each) for each in self.rivals),
        )

    def _legend(self) -> Iterator[str]:
        period, unit = (
            self.glossary.period,
            self.glossary.unit(self.y).replace(" SD", " in the outcome, in SD"),
        )
        among = _AMONG[self.population]
        yield f"each figure: the mean change{unit or ' in the outcome'}{among} [95% interval]"
        yield "each percentage: the share of unexplained variance that a confounder needs to cancel it"
        if self.since_start:
            yield f"since start: so many {period}s after the treatment began; before 0, no effect should show"
        if self.method == IMPUTATION:
            yield f"after: on the rows that have been treated for at least so many {period}s before"
        elif len(self.steps) > 1:
            yield f"after: so many {period}s after a change that lasts one {period}"
            yield f"lasting: at the last of these delays, if the change is made anew in every {period}"
        if self.linked:
            yield "targeted: changed for one row alone; overall: changed for all; spillover: the difference"
        if any(f" rows, {CURVED}" in equation for each in self._shown for equation in each.equations):
            yield (
                f"{CURVED}: the slope differs between rows, and all rows count alike here; "
                "an edge's slope is that of the best line, which may be far from this mean"
            )
