"""The values of derived attributes, from the merged rows of an item's tables."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from trcd_asp.errors import InputError
from trcd_asp.model.formats.formula import OVER_TIME, Formula, Operation, names_in, pieces
from trcd_asp.tables.dataset import Column, Definition, Finding, Floats
from trcd_asp.tables.read.definitions import Formulas, input_name
from trcd_asp.tables.read.linking import rows_at
from trcd_asp.tables.read.merging import for_life, settle
from trcd_asp.tables.read.parts import Part, share_of_rows
from trcd_asp.tables.read.sheet import Mask
from trcd_asp.tables.read.values import BOOLEAN_LABELS

_OPERATIONS: dict[str, Callable[..., Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "log": np.log,
    "lag": lambda _, earlier: earlier,
    "diff": np.subtract,
    "growth": lambda now, earlier: (now - earlier) / np.abs(earlier),
}


class _Input(NamedTuple):
    """The values that a name stands for, on the rows of one table."""

    part: Part
    values: Floats
    summed: bool = False


def derive(
    formulas: Formulas, parts: Sequence[Part], temporal: bool, findings: list[Finding]
) -> dict[str, Definition]:
    """Put each derived attribute among the rows of one of its inputs, and take the inputs out."""
    done: dict[str | None, _Input] = {}
    definitions = formulas.definitions()
    for derived in formulas.order:
        inputs = {
            name: done.get(attribute) or _take(input_name(name, derived), parts, findings)
            for name, attribute in formulas.meant[derived].items()
        }
        # Its rows are those of the most detailed table.
        part = max(inputs.values(), key=lambda each: (each.part.time is not None, len(each.values))).part
        place, formula = f"{part.item.name}.{derived}", formulas.parsed[derived]
        _check(place, formula, inputs, part)
        computation = _Computation(inputs, part)
        values = computation.values(formula) + 0.0
        for reason, missing in computation.reasons.items():
            if (missing := missing & np.isnan(values)).any():
                message = f"{share_of_rows(missing.sum(), len(values))} have no value, as {reason}"
                findings.append(Finding("derived", place, message))
        if definitions[derived].determined:
            message = (
                f"it follows from {' and '.join(definitions[derived].parts)} alone, so its causes show as "
                "theirs; to seek its own, leave a part out of `attributes`"
            )
            findings.append(Finding("function", place, message))
        done[derived] = _Input(part, values)
        form = part.attributes[derived] = formulas.attributes[derived]
        settle(part, derived, Column(values, aggregate=form.aggregate), temporal, findings)
    return definitions


def _take(name: str, parts: Sequence[Part], findings: list[Finding]) -> _Input:
    part = next(part for part in parts if name in part.columns)
    form, column = part.attributes[name], part.columns.pop(name)
    if column.labels not in ((), BOOLEAN_LABELS):
        raise part.sheet.cells(form.column or name).error("it holds labels, and a formula needs numbers")
    values = for_life(part.instance, column.values, part.instance) if name in part.lifelong else column.values
    part.lifelong.discard(name)
    findings[:] = [each for each in findings if each.place != f"{part.item.name}.{name}"]
    summed = (form.merge or part.section.merge) == "sum" and len(part.instance) < len(part.sheet)
    return _Input(part, values, summed)


def _check(place: str, formula: Formula, inputs: Mapping[str, _Input], part: Part) -> None:
    for piece in pieces(formula):
        if not isinstance(piece, Operation):
            continue
        if piece.name in OVER_TIME and part.time is None:
            raise InputError(f"{place}: {piece.name}() needs a table over time; name its column with `time`")
        if piece.name == "*" and all(any(inputs[n].summed for n in names_in(o)) for o in piece.operands):
            raise InputError(
                f"{place}: rows are merged before a formula is applied, so it would multiply two sums; "
                'give one factor merge = "mean", or put the product in a column of the table'
            )


class _Computation:
    """Arithmetic on some rows. Whatever has no finite value is missing."""

    def __init__(self, inputs: Mapping[str, _Input], part: Part) -> None:
        self._inputs, self._part = inputs, part
        self.reasons: dict[str, Mask] = {}
        """The rows that lost their value for each reason."""

    def values(self, formula: Formula) -> Floats:
        if isinstance(formula, float):
            return np.full(len(self._part.instance), formula)
        if isinstance(formula, str):
            return self._at(self._inputs[formula].part, self._inputs[formula].values, 0)
        operands = [self.values(operand) for operand in formula.operands]
        if formula.name in OVER_TIME:
            operands.append(self._at(self._part, operands[0], formula.periods))
            self._note("the earlier period has none", np.isnan(operands[1]) & ~np.isnan(operands[0]))
        with np.errstate(all="ignore"):
            result = _OPERATIONS[formula.name](*operands)
        undefined = ~np.isfinite(result) & ~np.isnan(sum(operands))
        reason = "takes the log of 0 or less" if formula.name == "log" else "divides by zero"
        self._note(f"the formula {reason}", undefined)
        return np.where(undefined, np.nan, result)

    def _at(self, part: Part, values: Floats, lag: int) -> Floats:
        time = None if self._part.time is None else self._part.time - lag
        return np.append(values, np.nan)[rows_at(part, self._part.instance, time)]

    def _note(self, reason: str, rows: Mask) -> None:
        self.reasons[reason] = self.reasons.get(reason, False) | rows
