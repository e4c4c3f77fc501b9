"""Count, list or sample the models that are equivalent to a model.

Example:
  trcd-asp equivalence 'A -> B -> C -> D'
  trcd-asp equivalence 'A -> B -> C -> D' --sample 2 --seed 1
"""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, add_model, print_result
from trcd_asp.model.model import Model
from trcd_asp.model.paths import brief
from trcd_asp.orientation.equivalence import EquivalenceClass
from trcd_asp.support.wording import section, stacked


@dataclass(frozen=True)
class _ClassListing:
    found: EquivalenceClass
    models: list[Model]

    def to_dict(self) -> dict[str, Any]:
        return self.found.to_dict() | {"models": [[*map(str, model.dependencies)] for model in self.models]}

    def __str__(self) -> str:
        listed = (
            section(f"Model {number}", map(brief, model.dependencies))
            for number, model in enumerate(self.models, 1)
        )
        return stacked(str(self.found), *listed)


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--list", type=int, default=0, metavar="N", help="also print up to N of the models")
    choice.add_argument(
        "--sample", type=int, default=0, metavar="N", help="also print N of them, drawn at random"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the sample (default: %(default)s)")
    add_json(parser)


def run(arguments: Namespace) -> None:
    found = trcd.equivalence_class(arguments.model)
    if arguments.sample:
        models = trcd.sample_equivalent_models(found.model, arguments.sample, seed=arguments.seed)
    else:
        models = list(trcd.equivalent_models(found.model, limit=arguments.list)) if arguments.list else []
    print_result(_ClassListing(found, models), arguments)
