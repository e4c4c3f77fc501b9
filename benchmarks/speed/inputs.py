"""What the features are timed on: a random model, its tables in each form, and questions about it."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
import pandas as pd

import trcd_asp as trcd
from benchmarks.speed import workloads
from benchmarks.speed.measuring import Setting
from trcd_asp.support.toml import toml_line

Query = tuple[str, str, list[str]]


class Size(NamedTuple):
    entities: int
    dependencies: int
    instances: int
    stated: int
    """The variables of the DAG whose independencies are stated."""


SIZES = (Size(2, 5, 20, 4), Size(5, 20, 600, 7))
PERIODS = 20


@dataclass(frozen=True)
class Inputs:
    """All that the features read, at one size."""

    size: Size
    model: trcd.Model
    data: trcd.Data
    result: trcd.Result
    file: Path
    """Of the model and its tables."""
    saved: Path
    database: str
    database_file: Path
    independent: Query
    dependent: Query
    question: Path
    facts: list[str]
    undirected: Path
    """A saved result with `size.dependencies` variables, and no direction on any edge."""
    cyclic: Path
    """A model of friends with feedback on `size.entities` attributes."""

    @property
    def treated(self) -> tuple[str, str]:
        """A cause and its effect, by the longest path of the model."""
        cause, effect = max(self.model.dependencies, key=lambda each: (each.cause.path.hops, each))
        return str(cause), str(effect)


def ask(model: trcd.Model, query: Query, **options: Any) -> Any:
    return trcd.separated(model, *query[:2], given=query[2], **options)


@cache
def prepare(setting: Setting, scale: Size) -> Inputs:
    model, data = trcd.random_case(
        scale.entities, scale.dependencies, seed=setting.seed, periods=PERIODS, instances=scale.instances
    )
    file, folder = trcd.write_tables(data, setting.new_folder(), model.dependencies), setting.new_folder()
    result = trcd.learn(data)
    for ending in ("json", "toml"):
        trcd.save(result, folder / f"result.{ending}")
    trcd.save(trcd.learn(workloads.triangles(scale.dependencies)), folder / "undirected.json")
    trcd.save(workloads.contagion(scale.entities), folder / "cyclic.toml")
    queries = workloads.queries(model, 200, setting.seed)
    independent, dependent = (
        next(query for query in queries if query[2] and ask(model, query).independent == wanted)
        for wanted in (True, False)
    )
    (folder / "question.lp").write_text(_QUESTION.format(*independent), encoding="utf-8")
    database, database_file = _copy_to_sqlite(file, folder)
    facts = _independencies(workloads.random_dag(scale.stated, scale.stated, setting.seed))
    return Inputs(
        scale,
        model,
        data,
        result,
        file,
        folder / "result.json",
        database,
        database_file,
        independent,
        dependent,
        folder / "question.lp",
        facts,
        folder / "undirected.json",
        folder / "cyclic.toml",
    )


_QUESTION = """about(q, "{1}").
{{ given(q, Variable) }} :- variable(Variable).
:- not independent(q, "{0}").
#minimize {{ Hops + 1, Variable : given(q, Variable), hops_of(Variable, Hops) }}.
"""


def _copy_to_sqlite(file: Path, folder: Path) -> tuple[str, Path]:
    """The address of a database of the same tables, and their schema file."""
    with closing(sqlite3.connect(folder / "tables.db")) as connection:
        for table in file.parent.glob("*.csv"):
            pd.read_csv(table).to_sql(table.stem, connection, index=False)
    address, schema = (
        f"sqlite:///{folder / 'tables.db'}",
        file.read_text(encoding="utf-8").replace(".csv", ""),
    )
    (folder / "database.toml").write_text(f"{toml_line('database', address)}\n{schema}", encoding="utf-8")
    return address, folder / "database.toml"


def _independencies(graph: "nx.DiGraph[str]") -> list[str]:
    """Whether each pair is independent, given nothing or one variable."""
    facts = []
    for x, y in combinations(graph, 2):
        for given in [[], *([z] for z in graph if z not in (x, y))]:
            sign = "_||_" if nx.is_d_separator(graph, x, y, set(given)) else "not _||_"
            facts.append(" | ".join([f"{x} {sign} {y}", *given]))
    return facts
