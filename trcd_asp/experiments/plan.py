"""What the experiments share: their settings, their seeds and their output."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from trcd_asp.support.files import write_text
from trcd_asp.support.parallel import Workers, parallel_map
from trcd_asp.support.printing import readable
from trcd_asp.validation.evaluation import Evaluation

DEPENDENCIES = range(1, 11)
MEASURES = ["skeleton precision", "skeleton recall", "oriented precision", "oriented recall"]
TESTS: dict[str, dict[str, Any]] = {
    "paper's test": {"test": "paper", "semantics": "paper"},
    "default test": {},
}
"""The options of `learn` for the method as published, and for ours."""

Record = dict[str, Any]


class Case(NamedTuple):
    """One run. It alone decides its random numbers, so a small share is the start of the full experiment."""

    seed: int
    entities: int
    dependencies: int
    number: int

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self)


@readable
class SummaryTable(NamedTuple):
    """A summary, which is also in the file `name`.csv."""

    name: str
    title: str
    rows: list[Record]

    def __str__(self) -> str:
        return f"{self.title}\n{pd.DataFrame(self.rows).to_string(index=False)}"


@dataclass(frozen=True)
class Design:
    folder: Path
    share: float
    seed: int
    workers: Workers

    def cases(self, entities: Sequence[int], dependencies: Sequence[int], repeats: int) -> list[Case]:
        """This plan's share of `repeats` cases of each size."""
        numbers = range(max(round(self.share * repeats), 1))
        return [
            Case(self.seed, size, count, n) for n in numbers for size in entities for count in dependencies
        ]

    def run(self, name: str, job: Callable[[Case], list[Record]], cases: Sequence[Case]) -> pd.DataFrame:
        """The records of all cases, which are also saved."""
        results = zip(cases, parallel_map(job, cases, self.workers, name), strict=True)
        runs = pd.DataFrame([case._asdict() | record for case, records in results for record in records])
        write_text(self.folder / f"{name}_runs.csv", runs.to_csv(index=False, lineterminator="\n"))
        return runs

    def table(self, name: str, title: str, frame: pd.DataFrame) -> SummaryTable:
        """Save a summary, with its index as the first columns."""
        frame = frame.round(4).reset_index()
        write_text(self.folder / f"{name}.csv", frame.to_csv(index=False, lineterminator="\n"))
        return SummaryTable(name, title, frame.astype(object).where(frame.notna(), None).to_dict("records"))


def measures(scores: Evaluation) -> Record:
    return dict(zip(MEASURES, [*scores.skeleton[:2], *scores.oriented[:2]], strict=True))
