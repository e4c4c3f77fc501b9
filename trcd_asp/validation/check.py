"""`check`: what was read, linked, dropped and untestable, before any learning."""

import textwrap
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from trcd_asp.citests.regression import RegressionTest
from trcd_asp.learning.families import families
from trcd_asp.model.candidates import candidates, require_bounds
from trcd_asp.model.schema import Item
from trcd_asp.results.findings import said_once
from trcd_asp.results.records import plain
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import counted
from trcd_asp.tables.dataset import Column, Data, Finding
from trcd_asp.tables.loading import load_data
from trcd_asp.tables.read.values import BOOLEAN_LABELS

_SHOWN_LABELS = 6


@readable
@dataclass(frozen=True)
class AttributeSummary:
    name: str
    type: str
    labels: tuple[str, ...]
    low: float | None
    high: float | None
    missing: int
    fixed: bool
    aggregate: str
    final: bool

    def __str__(self) -> str:
        labels = [*map(repr, self.labels[:_SHOWN_LABELS]), *["..."] * (len(self.labels) > _SHOWN_LABELS)]
        notes = [f"{self.type} ({', '.join(labels)})" if self.type == "category" else self.type]
        notes += [f"{self.low:.6g} to {self.high:.6g}"] if self.low is not None else []
        notes += (
            [f"{self.missing:,} missing"] * bool(self.missing)
            + ["fixed"] * self.fixed
            + ["final"] * self.final
        )
        notes += [f"aggregated by {self.aggregate}"] * (self.aggregate != "mean")
        return f"{self.name}: {', '.join(notes)}"


@readable
@dataclass(frozen=True)
class LinkSummary:
    role: str
    entity: str
    cardinality: str
    rows: int
    """The rows whose key is not blank."""
    most: int
    """The most links that one instance has at one time."""

    def __str__(self) -> str:
        links = counted(self.rows, "link")
        role = "" if self.role == self.entity else f" as {self.role}"
        return f"{links} to {self.entity}{role} ({self.cardinality}), up to {self.most:,} at a time"


@readable
@dataclass(frozen=True)
class ItemSummary:
    name: str
    rows: int
    instances: int
    timeless: bool
    links: tuple[LinkSummary, ...]
    attributes: tuple[AttributeSummary, ...]

    def __str__(self) -> str:
        size = counted(self.instances, "instance")
        size += ", the same at all times" if self.timeless else f" in {counted(self.rows, 'row')}"
        return "\n  ".join([f"{self.name}: {size}", *map(str, self.links + self.attributes)])


@readable
@dataclass(frozen=True)
class DataReport:
    """The data as `learn` will see them."""

    periods: int | None
    """How many have rows; None for static data."""
    items: tuple[ItemSummary, ...]
    findings: tuple[Finding, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "periods": self.periods,
            "items": plain([*map(asdict, self.items)]),
            "findings": [finding._asdict() for finding in self.findings],
        }

    def __str__(self) -> str:
        lines = [
            "Static data" if self.periods is None else counted(self.periods, "period"),
            "",
            *map(str, self.items),
        ]
        lines += ["", "Findings" if self.findings else "No findings"]
        for finding in said_once(self.findings):
            lines.append(textwrap.fill(finding, 110, initial_indent="  ", subsequent_indent="    "))
        return "\n".join(lines)


def check(data: Any, *, hops: int = 3, lag: int | None = None) -> DataReport:
    """Describe data, or anything that `load_data` takes, with the findings that `learn` would report."""
    require_bounds(hops, lag)
    data = load_data(data)
    test, lag = RegressionTest(data), int(data.temporal and hops > 0) if lag is None else lag
    possible = candidates(data.schema, hops, data.checked_lag(lag))
    findings = families(test, possible)[1]
    times = np.concatenate([table.time for table in data.tables.values()])
    return DataReport(
        len(np.unique(times)) if data.temporal else None,
        tuple(_summarise(data, item) for item in data.schema.items.values()),
        (*data.findings, *findings),
    )


def _summarise(data: Data, item: Item) -> ItemSummary:
    table = data.tables[item.name]
    once = np.unique(table.instance, return_index=True)[1]
    rows = once if item.timeless else np.arange(len(table))
    links = []
    for role, entity, many in item.roles:
        linked = np.array([*table.links.values()] if item.symmetric else [table.links[role]])
        most = int(np.bincount(linked[linked >= 0], minlength=1).max())
        links.append(
            LinkSummary(role, entity, "many" if many else "one", int((linked[:, rows] >= 0).sum()), most)
        )
    attributes = [
        _describe(name, table.columns[name], table.columns[name].values[rows], item)
        for name in item.attributes
    ]
    return ItemSummary(item.name, len(rows), len(once), item.timeless, tuple(links), tuple(attributes))


def _describe(name: str, column: Column, values: Any, item: Item) -> AttributeSummary:
    known = values[~np.isnan(values)]
    kind = "boolean" if column.labels == BOOLEAN_LABELS else "category" if column.labels else "number"
    low, high = (float(known.min()), float(known.max())) if len(known) and not column.labels else (None, None)
    return AttributeSummary(
        name,
        kind,
        column.labels,
        low,
        high,
        len(values) - len(known),
        name in item.fixed,
        column.aggregate,
        name in item.final,
    )
