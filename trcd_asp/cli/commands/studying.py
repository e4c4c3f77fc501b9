"""Study the method."""

from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Output, Run
from trcd_asp.cli.queries import add_rules
from trcd_asp.model.paths import brief
from trcd_asp.support.wording import section


def equivalence(command: Command) -> Run:
    """Count, list or sample the models that are equivalent to a model.

    Example:
      trcd-asp equivalence 'A -> B -> C -> D'
      trcd-asp equivalence 'A -> B -> C -> D' --sample 2 --seed 1
    """
    command.add_model()
    choice = command.add_mutually_exclusive_group()
    choice.add_argument("--list", dest="most", type=int, metavar="N", help="also print up to N of the models")
    choice.add_argument("--sample", type=int, metavar="N", help="also print N of them, drawn at random")
    command.add_options(trcd.sample_equivalent_models, seed="of the sample")
    return _equivalence


def _equivalence(model: str, most: int = 0, sample: int = 0, **given: Any) -> Output:
    found = trcd.equivalence_class(model)
    if sample:
        models = trcd.sample_equivalent_models(found.model, sample, **given)
    else:
        models = list(trcd.equivalent_models(found.model, limit=most)) if most else []
    listed = (section(f"Model {at}", map(brief, each.dependencies)) for at, each in enumerate(models, 1))
    content = found.to_dict() | {"models": [[*map(str, each.dependencies)] for each in models]}
    return Output([found, *filter(None, listed)], content)


def equivalent(command: Command) -> Run:
    """Decide whether two models are equivalent, and if not, say what tells them apart.

    Example:
      trcd-asp equivalent 'A -> B -> C' 'A -> B <- C'
    """
    command.add_model("first")
    command.add_argument("second", metavar="other", help="a second model with the same observed attributes")
    return trcd.equivalent


def pattern(command: Command) -> Run:
    """Find the pattern of the DAGs that fit stated facts of independence.

    Example:
      trcd-asp pattern 'A _||_ B' 'A, B _||_ D | C'
      trcd-asp pattern 'A _||_ B' 'A not _||_ B | C' --unstated unknown --question 'A _||_ C'
    """
    meaning = "'A _||_ C | B', 'A not _||_ C', or a file with one such fact a line"
    command.add_argument("facts", nargs="+", help=meaning)
    command.add_options(
        trcd.find_pattern,
        unstated="what to assume of variables that no fact separates: dependent or unknown",
        hidden="allow for hidden common causes, as IC* does",
        time_limit="in seconds",
    )
    command.add_list("--variables", "more variables", "NAME")
    command.add_list("--question", "a statement to decide; repeatable", "QUESTION", dest="questions", nargs=1)
    return trcd.find_pattern


def verify(command: Command) -> Run:
    """Check whether orientation rules are sound and complete on a model.

    Example:
      trcd-asp verify examples/university.toml
      trcd-asp verify 'A -> C <- B; C -> D' --drop KNC
      trcd-asp verify 'A -> C <- B; C -> D; D <-> E' --marks
    """
    command.add_model()
    command.add_options(trcd.verify, hops="the learner's hop threshold (default: the longest dependency)")
    add_rules(command, trcd.verify)
    meaning = "check only the marks of learn; the DAG may have hidden variables"
    command.add_argument("--marks", action="store_true", help=meaning)
    return lambda marks=False, **given: trcd.verify_marks(given["model"]) if marks else trcd.verify(**given)


def counterexample(command: Command) -> Run:
    """Find a smallest model on which orientation rules are incomplete or unsound.

    Example:
      trcd-asp counterexample examples/university.toml --drop RBO
      trcd-asp counterexample 'A; B; C; D' --dependencies 5 --known 1
    """
    command.add_argument("schema", help="a schema or model file, or plain variables such as 'A; B; C'")
    command.add_options(
        trcd.find_counterexample,
        dependencies="the most dependencies in a model",
        hops="the longest path of a dependency",
        lag="the deepest lag of a dependency",
        known="the most directions given as background knowledge",
        fault="what to look for: incomplete, unsound or either",
        time_limit="in seconds",
    )
    add_rules(command, trcd.find_counterexample)
    return trcd.find_counterexample


def experiment(command: Command) -> Run:
    """Reproduce the paper's experiments, as tables and plots in a new folder.

      paths      Table 1, on the Lahman tables
      flattened  Figures 10 and 11: TRCD against RCD
      synthetic  Figure 9, with the paper's test and the default one
      oracle     Figure 8, Table 2 and the completeness of the paper's rules, on 15,000 models

    Example:
      trcd-asp experiment results --workers 4
      trcd-asp experiment trial --only oracle synthetic --share 0.05
    """
    command.add_argument("folder", help="where to write; new or empty")
    command.add_list("--only", "the experiments to run (default: all)", "NAME")
    command.add_options(trcd.reproduce, share="the part of each to run", seed="of the random models")
    command.add_workers()
    return trcd.reproduce
