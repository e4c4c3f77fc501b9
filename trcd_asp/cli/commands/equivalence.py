"""Count, list or sample the models that are equivalent to a model.

Example:
  trcd-asp equivalence 'A -> B -> C -> D'
  trcd-asp equivalence 'A -> B -> C -> D' --sample 2 --seed 1
"""

from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Output, Run
from trcd_asp.model.paths import brief
from trcd_asp.support.wording import section


def declare(command: Command) -> Run:
    command.add_model()
    choice = command.add_mutually_exclusive_group()
    choice.add_argument("--list", dest="most", type=int, metavar="N", help="also print up to N of the models")
    choice.add_argument("--sample", type=int, metavar="N", help="also print N of them, drawn at random")
    command.add_options(trcd.sample_equivalent_models, seed="of the sample")
    return _run


def _run(model: str, most: int = 0, sample: int = 0, **given: Any) -> Output:
    found = trcd.equivalence_class(model)
    if sample:
        models = trcd.sample_equivalent_models(found.model, sample, **given)
    else:
        models = list(trcd.equivalent_models(found.model, limit=most)) if most else []
    listed = (section(f"Model {at}", map(brief, each.dependencies)) for at, each in enumerate(models, 1))
    content = found.to_dict() | {"models": [[*map(str, each.dependencies)] for each in models]}
    return Output([found, *filter(None, listed)], content)
