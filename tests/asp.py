"""Tiny programs, whole answers: encodings under plain clingo."""

from pathlib import Path

import clingo

ENCODINGS = Path(__file__).parent.parent / "encodings"


def answer_sets(encodings, facts, *predicates):
    """Every answer set of the named files and these facts, as sorted atoms of the given predicates."""
    messages = []
    control = clingo.Control(
        ["0", "--warn=no-file-included"], logger=lambda _, message: messages.append(message)
    )
    for name in encodings.split():
        control.load(str(ENCODINGS / f"{name}.lp"))
    control.add(facts)
    control.ground()
    assert not messages, messages
    with control.solve(yield_=True) as models:
        return sorted(
            sorted(str(atom) for atom in model.symbols(atoms=True) if atom.name in predicates)
            for model in models
        )


def atoms(encodings, facts, *predicates):
    """The same for a program with exactly one answer set."""
    (answer,) = answer_sets(encodings, facts, *predicates)
    return answer
