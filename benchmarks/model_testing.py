"""How often `assess` keeps a true model, and finds the one fault put into it.

python -m benchmarks.model_testing --models 100 --seed 0
"""

from argparse import ArgumentParser
from collections import Counter
from dataclasses import replace
from random import Random

import trcd_asp as trcd
from trcd_asp.model.paths import Dependency
from trcd_asp.simulation.values import random_case
from trcd_asp.validation.assessment import Assessment


def judge(seed: int) -> dict[str, bool]:
    """Assess a random model as it is, with one dependency dropped, and with a false one added."""
    rng = Random(seed)
    model, data = random_case(rng.randint(1, 3), rng.randint(3, 8), seed=seed)

    def assess(*dependencies: Dependency) -> Assessment:
        return trcd.assess(replace(model, dependencies=dependencies), data)

    true = assess(*model.dependencies)
    outcomes = {"true model rejected": true.verdict == "rejected"}
    dropped = rng.choice(model.dependencies)
    gaps = assess(*(kept for kept in model.dependencies if kept != dropped)).missing
    outcomes["model with a gap rejected"] = bool(gaps)
    outcomes["the gap named first"] = bool(gaps) and gaps[0].dependency in dropped.readings
    tested = [Dependency(*check.trial[:2]) for check in true.checks if check.adjusted is not None]
    if unused := [each for each in tested if each.lagged or each.cause.owner != each.effect]:
        added = rng.choice(unused)
        superfluous = assess(*model.dependencies, added).superfluous
        outcomes["false dependency named first"] = superfluous[:1] == (added,)
    return outcomes


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.models)
    counts = Counter(outcome for seed in seeds for outcome in judge(seed).items())
    for name in dict.fromkeys(name for name, _ in counts):
        print(f"{name}: {counts[name, True]} of {counts[name, True] + counts[name, False]}")


if __name__ == "__main__":
    main()
