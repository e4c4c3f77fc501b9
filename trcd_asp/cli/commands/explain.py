"""Say which tests and rules kept, removed or oriented a candidate.

Example:
  trcd-asp learn tables/schema.toml --save result.json
  trcd-asp explain result.json "[Course, Takes, Student].gpa -> [Course].difficulty"
"""

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run


def declare(command: Command) -> Run:
    command.add_argument("result", help="a result saved as JSON")
    command.add_argument("candidate", help="a dependency, in either direction")
    return lambda result, candidate: trcd.explain(trcd.load_result(result), candidate)
