"""Seeded data with known causes, and a short form for what was learned from them."""

import numpy as np
import pandas as pd

import trcd_asp as trcd
from trcd_asp.learning.pc import AllCandidates

LEAGUE = {
    "entities": {"Team": {"attributes": []}, "Player": {"attributes": []}},
    "relationships": {"PlaysFor": {"participants": {"Player": "one", "Team": "many"}}},
}


def noise(seed, *shape):
    return np.random.default_rng(seed).standard_normal(shape)


def chain(seed=0, rows=600):
    """a -> b -> c"""
    a, b, c = noise(seed, 3, rows)
    return pd.DataFrame({"a": a, "b": a + b, "c": a + b + c})


def long_table(**grids):
    """Many series in one table, from an array of periods by instances for each attribute."""
    time, key = np.indices(next(iter(grids.values())).shape).reshape(2, -1)
    return pd.DataFrame({"time": time, "key": key, **{name: grid.ravel() for name, grid in grids.items()}})


def load_long(frame):
    return trcd.load_data(frame, time="time", key="key")


def league(team_of, teams, players, **options):
    """Static teams and players. A keyword gives an attribute's options."""
    entities = {
        item: {"attributes": {name: options.get(name, {}) for name in columns}}
        for item, columns in (("Team", teams), ("Player", players))
    }
    frames = {
        "Team": pd.DataFrame(teams).rename_axis("Team").reset_index(),
        "Player": pd.DataFrame(players).rename_axis("Player").reset_index(),
        "PlaysFor": pd.DataFrame({"Player": range(len(team_of)), "Team": team_of}),
    }
    return trcd.load_data(LEAGUE | {"entities": entities}, frames)


def pairs(result):
    """Each adjacency as its two attributes: 'a-b', or 'a>b' if it is lagged."""
    return {
        f"{cause.attribute}>{effect.attribute}"
        if cause.path.lag
        else "-".join(sorted([cause.attribute, effect.attribute]))
        for cause, effect in (edge.dependency for edge in result.dependencies)
    }


def findings(result, kind):
    return [f"{each.place}: {each.message}" for each in result.findings if each.kind == kind]


def eliminate(test, pool, alpha, workers=1):
    return AllCandidates(pool, alpha).prune(test, workers)
