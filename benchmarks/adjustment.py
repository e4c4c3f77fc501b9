"""Separating sets, implications and adjustment sets under hidden and selected attributes, against references.

python -m benchmarks.adjustment --dags 500
python -m benchmarks.adjustment --relational 300
python -m benchmarks.adjustment --dagitty path/to/a/clone/of/dagitty
"""

import json
import subprocess
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Any

import trcd_asp as trcd
from tests.reference.back_doors import random_treatments, refutes_adjustment
from tests.reference.dags import random_dag
from tests.reference.ground import random_grounds
from tests.reference.models import random_model, restless_model, with_hidden_parts

FALSE_PROOFS = "refuted, yet accepted"
GROUND_GRAPHS = 30

_ASK_DAGITTY = """
const vm = require("vm"), fs = require("fs"), library = vm.createContext({});
const parts = "Class Hash Graph GraphAnalyzer GraphParser GraphTransformer GraphSerializer".split(" ");
const files = ["underscore-min", ...parts.map(part => `graph/${part}`), "parser/GraphDotParser"];
for (const file of [...files.map(name => `jslib/${name}.js`), "gui/js/example-dags.js"])
    vm.runInContext(fs.readFileSync(`${process.argv[1]}/${file}`, "utf8"), library);
const {examples, GraphParser, GraphAnalyzer} = library;
const names = sets => sets.map(set => set.map(vertex => vertex.id));
console.log(JSON.stringify(examples.map(example => {
    const graph = GraphParser.parseGuess(example.d || example.e, example.v);
    const text = graph.toString();
    graph.removeAllAdjustedNodes();
    const pairs = GraphAnalyzer.listMinimalImplications(graph, 1e9);
    return {
        text,
        separators: pairs.map(([x, y, sets]) => [x, y, names(sets)]),
        adjustment: names(GraphAnalyzer.listMsasTotalEffect(graph, [], [], 1e9)),
    };
})));
"""


def _sets(found: Iterable[Any]) -> set[frozenset[str]]:
    return {frozenset(variable.attribute for variable in each.given) for each in found}


def _implied(model: trcd.Model) -> dict[frozenset[str], frozenset[str]]:
    """For each pair in an implication, its given set."""
    return {
        frozenset((x.attribute, each.y.attribute)): frozenset(z.attribute for z in each.given)
        for each in trcd.implications(model)
        for x in each.x
    }


def dags(number: int, seed: int) -> Counter[str]:
    """Random DAGs of 5 to 8 nodes against brute force. Half may have a selected node."""
    counts: Counter[str] = Counter(DAGs=number)
    for rng in map(Random, range(seed, seed + number)):
        dag = random_dag(rng, selection=rng.random() < 0.5)
        model = trcd.load_model(dag.text)
        implied = _implied(model)
        counts["DAGs with a selected node"] += bool(dag.selected)
        for x, y in dag.pairs:
            expected, given = dag.separators(x, y), implied.get(frozenset((x, y)))
            counts["pairs"] += 1
            counts["wrong: separating sets"] += _sets(trcd.separating_sets(model, x, y)) != expected
            counts["wrong: implications"] += (
                bool(expected) if given is None else not dag.separates(x, y, given)
            )
        for x, y in (rng.sample(pair, 2) for pair in rng.sample(dag.pairs, min(len(dag.pairs), 4))):
            found, given = _sets(trcd.adjustment_sets(model, x, y)), rng.choice(dag.subsets(x, y))
            counts["effects"] += 1
            counts["effects without a set"] += not found
            counts["wrong: adjustment sets"] += found != dag.minimal(dag.adjusts, x, y)
            counts["wrong: verdicts"] += trcd.adjusts(model, x, y, given).valid != dag.adjusts(x, y, given)
            counts["wrong: biased sets"] += sum(abs(dag.bias(x, y, each, rng)) > 1e-9 for each in found)
    return counts


def relational(number: int, seed: int) -> Counter[str]:
    """Sets near the causes of X, against the back-door criterion on random ground graphs."""
    counts: Counter[str] = Counter({"models": number, FALSE_PROOFS: 0})
    for index in range(seed, seed + number):
        rng = Random(index)
        model = random_model(rng) if index % 2 else restless_model(rng, ties_and_outcomes=index % 4 == 0)
        model = with_hidden_parts(rng, model, selection=False)
        grounds = random_grounds(rng, model, GROUND_GRAPHS)
        for query in random_treatments(rng, model):
            valid = trcd.adjusts(model, *query).valid
            if any(refutes_adjustment(ground, *query) for ground in grounds):
                counts.update({"refuted": 1, FALSE_PROOFS: valid})
            else:
                counts.update({"not refuted": 1, "not refuted, and proved": valid})
    return counts


def dagitty(clone: Path) -> Counter[str]:
    """dagitty's example models, with the answers of its own code, which needs node."""
    counts: Counter[str] = Counter()
    run = subprocess.run(
        ["node", "-e", _ASK_DAGITTY, str(clone)], stdout=subprocess.PIPE, check=True, text=True
    )
    for example in json.loads(run.stdout):
        model = trcd.load_model(example["text"])
        observed = {each.attribute for each in model.schema.observed.attributes}
        selected = {each.attribute for each in model.schema.marked("selected")}
        theirs = {
            frozenset((x, y)): {frozenset(each) - selected for each in sets}
            for x, y, sets in example["separators"]
            if {x, y} <= observed
        }
        counts.update(models=1, pairs=len(theirs), adjustment_sets=len(example["adjustment"]))
        counts["unlike: pairs with an implication"] += len(_implied(model).keys() ^ theirs.keys())
        for pair, sets in theirs.items():
            counts["separating sets"] += len(sets)
            counts["unlike: separating sets"] += _sets(trcd.separating_sets(model, *pair)) != sets
        ours = _sets(trcd.adjustment_sets(model))
        counts["unlike: adjustment sets"] += ours != {*map(frozenset, example["adjustment"])}
    return counts


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--dags", type=int, help="how many plain DAGs")
    task.add_argument("--relational", type=int, help="how many relational models")
    task.add_argument("--dagitty", type=Path, help="a clone of dagitty")
    parser.add_argument("--seed", type=int, default=10_000)
    arguments = parser.parse_args()
    if arguments.dagitty:
        counts = dagitty(arguments.dagitty)
    elif arguments.dags:
        counts = dags(arguments.dags, arguments.seed)
    else:
        counts = relational(arguments.relational, arguments.seed)
    for label, number in sorted(counts.items()):
        print(f"{label.replace('_', ' ')}: {number:,}")


if __name__ == "__main__":
    main()
