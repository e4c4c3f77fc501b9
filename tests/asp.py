"""Tiny programs, whole answers: encodings under plain clingo."""

from pathlib import Path

import clingo

ENCODINGS = Path(__file__).parent.parent / "encodings"


def grounded(encodings, facts, *options):
    """The named files and these facts, on which clingo has no remark to make."""
    messages = []
    control = clingo.Control(
        [*options, "--warn=no-file-included"], logger=lambda _, message: messages.append(message)
    )
    for name in encodings.split():
        control.load(str(ENCODINGS / f"{name}.lp"))
    control.add(facts)
    control.ground()
    assert not messages, messages
    return control


def shown(encoding, facts, **constants):
    """What plain clingo prints last, or None if there is no answer set."""
    control = grounded(encoding, facts, *(f"--const={name}={value}" for name, value in constants.items()))
    with control.solve(yield_=True) as models:
        answers = [sorted(map(str, model.symbols(shown=True))) for model in models]
    return answers[-1] if answers else None


def answer_sets(encodings, facts, *predicates):
    """Every answer set of the named files and these facts, as sorted atoms of the given predicates."""
    control = grounded(encodings, facts, "0")
    with control.solve(yield_=True) as models:
        return sorted(
            sorted(str(atom) for atom in model.symbols(atoms=True) if atom.name in predicates)
            for model in models
        )


def atoms(encodings, facts, *predicates):
    """The same for a program with exactly one answer set."""
    (answer,) = answer_sets(encodings, facts, *predicates)
    return answer
