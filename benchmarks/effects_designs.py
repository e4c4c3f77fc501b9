"""Everyday designs of any size, each with its model and its true effect."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit

import trcd_asp as trcd

PERIODS = 10
FRIENDS = "[Person, Friend:a, Person:b]"


class Case(NamedTuple):
    """The truth is the overall effect of x on y that lasts, at the delay `after`."""

    model: Any
    data: trcd.Data
    truth: float
    after: int = 0
    item: str = ""
    """What the names of x and y start with, where there are several tables."""

    def effect(self, **options):
        x, y = f"{self.item}x", f"{self.item}y"
        return trcd.effect(self.model, self.data, x, y, **{"after": self.after, **options})


def panel(**columns):
    """From arrays of periods by instances."""
    period, instance = np.indices(next(iter(columns.values())).shape)
    frame = pd.DataFrame(
        {name: each.ravel() for name, each in {"t": period, "id": instance, **columns}.items()}
    )
    return trcd.load_data(frame, time="t", key="id")


def _flat(**columns):
    return trcd.load_data(pd.DataFrame(columns), time=False)


def survey_controls(rng, rows):
    """Most controls are like no treated row, and the effect grows with what leads to treatment."""
    z, w, noise = rng.normal(size=(3, rows))
    x = rng.random(rows) < expit(3 * z - 4)
    y = z + 0.5 * z**2 + w + x * (1 + z) + noise
    return Case("x <- z -> y <- x; w -> y", _flat(x=x, y=y, z=z, w=w), 1 + z[x].mean())


def counts(rng, rows):
    """The confounders multiply."""
    a, b = rng.normal(size=(2, rows))
    x, rate = rng.random(rows) < expit((a + b) / 2), np.exp((a + b) / 2)
    data = _flat(x=x, y=rng.poisson(rate * 1.3**x), a=a, b=b)
    return Case("x <- a -> y; x <- b -> y; x -> y", data, 0.3 * rate.mean())


def villages(rng, rows):
    """Twenty whole villages are randomised, and the model does not mention them."""
    village = np.arange(rows) % 20
    x = (rng.permutation(20) < 10)[village]
    y = x + rng.normal(size=20)[village] / 2 + rng.normal(size=rows)
    return Case("x -> y", _flat(x=x, y=y, village=np.char.add("v", village.astype(str))), 1)


def instrument(rng, rows):
    """It is valid given a covariate that acts through a parabola."""
    w, u, *noise = rng.normal(size=(5, rows))
    z = w**2 + noise[0]
    x = z + u + noise[1]
    return Case("w -> z -> x -> y <- w; x <-> y", _flat(w=w, z=z, x=x, y=x + w**2 + 2 * u + noise[2]), 1)


def staggered_starts(rng, rows):
    """The effect grows by 0.3 in each period after a start, and the noise persists."""
    instances = rows // PERIODS
    since = np.arange(PERIODS)[:, None] - rng.choice([4, 6, 8, 99], instances)
    gain = (since >= 0) * (0.5 + 0.3 * since)
    y = gain + rng.normal(size=(PERIODS, 1)) + rng.normal(size=since.shape).cumsum(axis=0) / 2
    return Case("x -> y", panel(x=since >= 0, y=y), gain[since >= 0].mean())


def robins(rng, rows, memory=0.0):
    """The last treatment changes a covariate that guides the next, and shares a hidden cause with y."""
    values, truth = _treated_over_time(rng, rows // PERIODS, None, memory)
    model = "x(t-1) -> l -> x -> y; x(t-1) -> y; l -> y; l <- u -> y; u [hidden]"
    return Case(model + ("; u(t-1) -> u" if memory else ""), panel(**values), truth, 1)


def robins_with_memory(rng, rows):
    """The same, where the hidden cause persists."""
    return robins(rng, rows, 0.6)


def robins_among_friends(rng, rows):
    """The same, where the friends' treatments also act on the covariate and on y."""
    people = rows // PERIODS
    pairs = rng.integers(people, size=(2 * people, 2))
    pairs = np.unique(np.r_[pairs, pairs[:, ::-1]], axis=0)
    a, b = pairs[pairs[:, 0] != pairs[:, 1]].T
    means = csr_array((1 / np.bincount(a)[a], (a, b)), (people, people))
    values, truth = _treated_over_time(rng, people, means, 0.0)
    time, person = np.indices((PERIODS, people)).reshape(2, -1)
    frames = {
        "Person": pd.DataFrame({"Person": person, "time": time} | {k: v.ravel() for k, v in values.items()}),
        "Friend": pd.concat(pd.DataFrame({"a": a, "b": b, "time": t}) for t in range(PERIODS)),
    }
    ends = {role: {"entity": "Person", "cardinality": "many"} for role in "ab"}
    schema = {"time": "time", "relationships": {"Friend": {"participants": ends}}}
    own, past = "[Person]", "[Person, Person(t-1)]"
    causes = {
        "l": [f"{past}.x", "[Person, Friend:a, Person:b, Person(t-1)].x", f"{own}.u"],
        "x": [f"{own}.l"],
        "y": [f"{own}.x", f"{past}.x", f"{FRIENDS}.x", f"{own}.l", f"{own}.u"],
    }
    model = schema | {
        "entities": {"Person": {"attributes": [*"lxyu"], "hidden": ["u"]}},
        "dependencies": [f"{cause} -> {own}.{effect}" for effect in causes for cause in causes[effect]],
    }
    data = trcd.load_data(schema | {"entities": {"Person": {"attributes": [*"lxy"]}}}, frames)
    return Case(model, data, truth, 1, f"{own}.")


def _treated_over_time(rng, people, means, memory):
    """The values, and what treating all in the last two periods does, by running the same noise again."""
    noise = rng.normal(size=(2 * PERIODS, 4, people))

    def friends(values):
        return 0 if means is None else means @ values

    def run(setting=None):
        x, u, history = np.zeros(people), 0, []
        for left, shocks in zip(range(len(noise), 0, -1), noise, strict=True):
            u, before = memory * u + shocks[0], x
            covariate = 0.8 * before + 0.5 * friends(before) + u + shocks[1]
            x = 1.0 * (0.7 * covariate + shocks[2] > 0.5)
            if setting is not None and left <= 2:
                x = np.full(people, setting)
            y = 0.5 * x + 0.4 * before + 0.4 * friends(x) + 0.3 * covariate + u + shocks[3]
            history.append((covariate, x, y))
        return dict(zip("lxy", np.array(history[PERIODS:]).transpose(1, 0, 2), strict=True))

    return run(), float(np.mean(run(1.0)["y"][-1] - run(0.0)["y"][-1]))


DESIGNS = {
    design.__name__.replace("_", "-"): design
    for design in (
        survey_controls,
        counts,
        villages,
        instrument,
        staggered_starts,
        robins,
        robins_with_memory,
        robins_among_friends,
    )
}
