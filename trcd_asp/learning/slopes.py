"""The slope of each learned edge."""

from collections import defaultdict
from dataclasses import replace

from trcd_asp.citests.protocol import IndependenceTest, Question
from trcd_asp.learning.asking import ask_all
from trcd_asp.model.paths import Variable
from trcd_asp.results.records import Edge
from trcd_asp.results.result import Result
from trcd_asp.support.parallel import Workers


def with_slopes(result: Result, test: IndependenceTest, workers: Workers) -> Result:
    """The test that kept an edge may have run against its direction, or held other variables fixed."""

    causes = defaultdict[Variable, list[Variable]](list)
    for cause, effect in sorted(result.member):
        causes[effect].append(cause)

    def question(edge: Edge) -> Question:
        x, y = edge.dependency
        return x, y, tuple(cause for cause in causes[y] if cause != x)

    trials = {edge.trial[:3]: edge.trial for edge in result.dependencies if edge.trial}
    trials |= ask_all(test, {*map(question, result.dependencies)} - trials.keys(), workers)
    edges = (edge._replace(slope=trials[question(edge)].outcome.slope) for edge in result.dependencies)
    return replace(result, dependencies=tuple(edges))
