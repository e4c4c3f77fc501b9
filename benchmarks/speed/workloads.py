"""Seeded inputs of each size."""

import random
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import trcd_asp as trcd
from trcd_asp.model.candidates import candidates
from trcd_asp.model.schema import PLAIN_ENTITY
from trcd_asp.tables.dataset import Data
from trcd_asp.tables.writing import write_tables

SHOP = {
    "entities": {
        "Customer": {"attributes": ["income", "loyalty"]},
        "Shop": {"attributes": ["size", "rating"]},
    },
    "relationships": {
        "Visit": {"participants": {"Customer": "many", "Shop": "many"}, "attributes": ["spent"]}
    },
    "dependencies": [
        "[Visit, Customer].income -> [Visit].spent",
        "[Visit, Shop].size -> [Visit].spent",
        "[Shop, Shop(t-1)].rating -> [Shop].rating",
        "[Customer, Visit].spent -> [Customer].loyalty",
        "[Customer, Customer(t-1)].income -> [Customer].income",
        "[Customer, Customer(t-1), Visit(t-1), Shop(t-1)].rating -> [Customer].loyalty",
    ],
}

FRIENDS = {
    "entities": {"Person": {"attributes": ["income", "mood", "health"]}},
    "relationships": {
        "Friend": {
            "symmetric": True,
            "participants": {end: {"entity": "Person", "cardinality": "many"} for end in "ab"},
        }
    },
    "dependencies": [
        "[Person, Friend, Person].income -> [Person].mood",
        "[Person].mood -> [Person].health",
        "[Person].income -> [Person].health",
    ],
}


def random_dag(nodes: int, edges: int, seed: int) -> "nx.DiGraph[str]":
    """Edges drawn evenly, under an order of the nodes that their names do not give away."""
    names = [f"v{number}" for number in np.random.default_rng(seed).permutation(nodes)]
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(sorted(names))
    graph.add_edges_from(
        (names[min(pair)], names[max(pair)]) for pair in nx.gnm_random_graph(nodes, edges, seed).edges
    )
    return graph


def columns(count: int, rows: int, seed: int) -> tuple[trcd.Model, pd.DataFrame]:
    """Independent rows, with two edges a column."""
    model = trcd.load_model(random_dag(count, 2 * count, seed))
    return model, _frame(trcd.simulate(model, seed=seed, instances=rows))


def labels(count: int, rows: int, seed: int) -> tuple[trcd.Model, pd.DataFrame]:
    """One column of labels, which causes one of five columns of numbers."""
    random = np.random.default_rng(seed)
    town, (a, b, c, d, e) = random.permutation(rows) % count, random.normal(size=(5, rows))
    b += 0.8 * a + random.normal(size=count)[town]
    c += 0.8 * b
    e += 0.8 * d
    frame = pd.DataFrame({"town": [f"town {each}" for each in town], "a": a, "b": b, "c": c, "d": d, "e": e})
    return trcd.load_model("town -> b; a -> b; b -> c; d -> e"), frame.astype({"town": "category"})


def friends(people: int, seed: int) -> tuple[trcd.Model, dict[str, pd.DataFrame]]:
    """About ten friends each on average. A person's share of them falls as a power of their rank."""
    random = np.random.default_rng(seed)
    shares = random.permutation(np.arange(1, people + 1) ** -0.8)
    ends = np.sort(random.choice(people, (5 * people, 2), p=shares / shares.sum()))
    a, b = np.unique(ends[ends[:, 0] != ends[:, 1]], axis=0).T
    own, other = np.append(a, b), np.append(b, a)
    income, mood, health = random.normal(size=(3, people))
    mood += np.bincount(own, income[other], people) / np.maximum(np.bincount(own, minlength=people), 1)
    health += 0.5 * mood + 0.5 * income
    person = pd.DataFrame({"Person": range(people), "income": income, "mood": mood, "health": health})
    return trcd.load_model(FRIENDS), {"Person": person, "Friend": pd.DataFrame({"a": a, "b": b})}


def series(seed: int) -> tuple[trcd.Model, pd.DataFrame]:
    """30 series of 1,000 points. Each follows its own past; 30 lagged and 15 same-time links join them."""
    graph = random_dag(30, 45, seed)
    lagged = np.random.default_rng(seed).permutation(45) < 30
    lines = [f"{name}(t-1) -> {name}" for name in graph]
    lines += [
        f"{cause}{'(t-1)' * lag} -> {effect}"
        for (cause, effect), lag in zip(graph.edges, lagged.tolist(), strict=True)
    ]
    model = trcd.load_model(";".join(lines))
    return model, _frame(trcd.simulate(model, seed=seed, instances=1, periods=1000))


def _frame(data: Data) -> pd.DataFrame:
    return pd.DataFrame({name: column.values for name, column in data.tables[PLAIN_ENTITY].columns.items()})


def visits(rows: int, seed: int) -> tuple[trcd.Model, Data]:
    """About this many relationship rows, over 20 periods. The 100 shops are hubs."""
    model = trcd.load_model(SHOP)
    customers = rows // 36  # each makes about 1.8 visits a period
    return model, trcd.simulate(model, seed=seed, periods=20, instances={"Customer": customers, "Shop": 100})


def wide(seed: int) -> tuple[trcd.Model, Data]:
    """10 entities and 9 relationships with 100 attributes, 60 dependencies and about 100,000 rows."""
    schema = trcd.random_schema(10, seed=seed)
    shares = np.array_split(np.arange(100), len(schema.items))
    items = [
        replace(item, attributes=tuple(f"x{number}" for number in share))
        for item, share in zip(schema.items.values(), shares, strict=True)
    ]
    model = trcd.random_model(
        dependencies=60, seed=seed, schema=trcd.Schema(tuple(items[:10]), tuple(items[10:]))
    )
    trial = trcd.simulate(model, seed=seed, periods=20, instances=200)
    instances = 200 * 100_000 // sum(map(len, trial.tables.values()))
    return model, trcd.simulate(model, seed=seed, periods=20, instances=instances)


def triangles(nodes: int) -> str:
    """A strip of them from v0 on. It has no unshielded collider, so no edge can be directed."""
    return "; ".join(f"v{max(at - step, 0)} -> v{at}" for at in range(1, nodes) for step in (1, 2))


def contagion(attributes: int) -> trcd.Model:
    """A chain from v0 on, in which each attribute also follows its own past and the friends' present."""
    names = [f"v{at}" for at in range(attributes)]
    ends = {end: {"entity": "P", "cardinality": "many"} for end in "ab"}
    arrows = [f"{path}.{name} -> [P].{name}" for name in names for path in ("[P, F, P]", "[P, P(t-1)]")]
    return trcd.load_model(
        {
            "entities": {"P": {"attributes": names}},
            "relationships": {"F": {"symmetric": True, "participants": ends}},
            "dependencies": arrows + [f"[P].{cause} -> [P].{effect}" for cause, effect in pairwise(names)],
        },
        feedback=True,
    )


def queries(model: trcd.Model, count: int, seed: int) -> list[tuple[str, str, list[str]]]:
    """Random X, Y and up to two given variables, within 3 hops."""
    choices, drawn = random.Random(seed), []
    pools = [(effect, causes) for effect, causes in candidates(model.schema, 3, model.lag).items() if causes]
    for y, causes in choices.choices(pools, k=count):
        x, *given = map(str, choices.sample(causes, min(choices.randint(1, 3), len(causes))))
        drawn.append((x, str(y), given))
    return drawn


def model_file(model: trcd.Model, folder: Path) -> Path:
    """The model as a file."""
    return write_tables(trcd.simulate(model, periods=model.lag + 2, instances=5), folder, model.dependencies)


def given_option(given: list[str]) -> list[str]:
    return ["--given", *given] if given else []
