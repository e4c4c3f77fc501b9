"""An attribute's column as what it is: numbers, booleans or labels."""

import re
import unicodedata
from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa

from trcd_asp.model.formats.schema_file import AttributeSection, SchemaFile
from trcd_asp.support.wording import listed
from trcd_asp.tables.dataset import Column, Floats
from trcd_asp.tables.read.codes import spelt, without_codes
from trcd_asp.tables.read.dates import looks_like_date
from trcd_asp.tables.read.filters import meets
from trcd_asp.tables.read.keys import Coded, decoded, read_texts
from trcd_asp.tables.read.numbers import MISSING_WORDS, UNIT, Missing, matching, scan_numbers, without_flags
from trcd_asp.tables.read.sheet import Cells, Mask, Sheet

BOOLEAN_LABELS = ("false", "true")
FEW_LABELS = 12
"""A column with more different ones is not drafted as a category."""
MOST_LABELS = 100
"""A column with more is taken for names or free text, unless it is declared a category."""

_TRUTH = dict.fromkeys(("true", "t", "yes", "y"), 1.0) | dict.fromkeys(("false", "f", "no", "n"), 0.0)
_WITH_UNIT = rf"[-+(<>~≈]? ?(?:{UNIT})? ?[-(]?\d[\d.,:' ]*\D{{0,8}}"
_MEASURED = r"(?:\D{1,8}[^\w-])?\d[\d.,:'/ ]*(?:\D{1,8}\d*){0,3}"
_CLOCK = r"\d+:\d\d[\d:.]*"
_AS_LABELS = 'if the column holds labels, give the attribute type = "category", or pass a Categorical'


def read_attribute(
    sheet: Sheet, name: str, form: AttributeSection, file: SchemaFile, notes: list[str]
) -> Column:
    """The attribute's value on each row of the sheet, before any merge or transform."""
    cells, missing = sheet.codes(form.column or name), (file.missing or ()) + (form.missing or ())
    for column, condition in form.where.items():
        cells = cells.only(meets(sheet.cells(column), condition, file))
    if cells.labels:
        cells, missing = _with_labels(cells, form, missing, notes)
    kind = form.type or ("category" if pa.types.is_dictionary(cells.array.type) else None)
    values, labels = _read(without_flags(cells, form.flags), kind, form, missing)
    if labels and form.transform:
        raise cells.error(f"it holds labels, and {form.transform[0]!r} needs numbers")
    if not labels and () not in (file.missing, form.missing):
        values = without_codes(cells, values, missing, notes)
    return Column(values, labels, form.aggregate, declared=kind == "category")


def _with_labels(
    cells: Cells, form: AttributeSection, missing: Missing, notes: list[str]
) -> tuple[Cells, Missing]:
    """Codes as their labels, if all that are not missing have one. `missing` may list codes or labels."""
    words = {str(value).casefold() for value in missing}
    missing += tuple(code for code, label in cells.labels.items() if label.casefold() in words)
    cells = cells.only(~np.isnan(scan_numbers(cells, missing).values))
    if form.type == "number":
        return cells, missing
    present = set(cells.array.unique().drop_null().to_pylist())
    if present <= cells.labels.keys():
        return cells.labelled(), ()
    if some := [f"{spelt(code)} {label!r}" for code, label in cells.labels.items() if code in present]:
        notes.append(
            f"it is read by its codes, as only some have labels ({listed(some)}); "
            "list under `missing` any that is no value"
        )
    return cells, missing


def _read(
    cells: Cells, kind: str | None, form: AttributeSection, missing: Missing
) -> tuple[Floats, tuple[str, ...]]:
    if form.label:
        texts = _present_texts(cells, missing)
        if not (chosen := texts.holds(form.label)).any():
            raise cells.error(f"no row has the label {' or '.join(map(repr, form.label))}")
        return np.where(texts.codes < 0, np.nan, chosen), BOOLEAN_LABELS
    if kind == "category":
        return _labels(_present_texts(cells, missing))
    if kind == "boolean" or (kind is None and pa.types.is_boolean(cells.array.type)):
        return _booleans(cells, _present_texts(cells, missing)), BOOLEAN_LABELS
    values, words = scan_numbers(cells, missing, compared=bool(missing))
    if words is None:
        if (infinite := np.isinf(values)).any():
            raise cells.error('is infinite; if it means no value, set missing = ["inf", "-inf"]', infinite)
        return values + 0.0 if (values == 0).any() else values, ()  # adding makes -0.0 a plain 0.0
    if kind == "number" or words.sum() <= np.count_nonzero(~np.isnan(values)):
        raise cells.error(f"is not a number; correct it, or list it under `missing`; {_AS_LABELS}", words)
    return _undeclared(cells, _present_texts(cells, missing), words)


def _undeclared(cells: Cells, texts: Coded, words: Mask) -> tuple[Floats, tuple[str, ...]]:
    """A column that is mostly words, if it is safe to take them for booleans or labels."""
    dated = len(texts.names) > FEW_LABELS and all(map(looks_like_date, texts.names[:5].to_pylist()))
    if dated or pa.types.is_temporal(decoded(cells.array).type):
        raise cells.error("it holds dates or times, not an attribute; name it as `time`, or leave it out")
    if _are_amounts(texts.names, len(words)):
        raise cells.error(
            f"is not a plain number; remove units and signs around the digits, or leave it out; {_AS_LABELS}",
            words,
        )
    if len(texts.names) > MOST_LABELS:
        raise cells.error(f"it has {len(texts.names):,} different texts; leave it out, or {_AS_LABELS}")
    spellings = defaultdict(list)
    for name in sorted(texts.names.to_pylist()):
        spellings[_word(name)].append(name)
    present = spellings.keys() - set(MISSING_WORDS)
    if present <= _TRUTH.keys() and {word[0] for word in present} in ({"t", "f"}, {"y", "n"}):
        return _booleans(cells, texts), BOOLEAN_LABELS
    for word, names in spellings.items():
        if len(names) > 1 and len(word) <= 2:  # Aa and AA are different genotypes
            raise cells.error(
                f"differs from {names[0]!r} only in letter case; "
                'spell them alike, or keep them apart with type = "category"',
                texts.spread([name == names[1] for name in texts.names.to_pylist()], False),
            )
    return _labels(texts.rename(pa.array([spellings[_word(name)][0] for name in texts.names.to_pylist()])))


def _are_amounts(names: pa.Array, rows: int) -> bool:
    """Whether different texts are numbers in one unit. A few that recur lose nothing as labels."""
    varied = 2 * len(names) > rows
    if len(names) <= FEW_LABELS:
        return varied and bool(matching(names, _CLOCK).all())
    units = Counter(re.sub(r"[-\d.,]", "", name) for name in names.to_pylist())
    alike = 2 * max(units.values()) > len(names)
    return alike and bool(matching(names, _WITH_UNIT + f"|{_MEASURED}" * varied).mean() > 0.5)


def _word(label: str) -> str:
    """A label without its letter case, the width of its letters and a full stop after it."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".") or label


def _present_texts(cells: Cells, missing: Missing) -> Coded:
    texts = read_texts(cells)
    if not missing:
        return texts
    return Coded.of(texts.names.take(pa.array(texts.codes, mask=texts.holds(missing) | (texts.codes < 0))))


def _labels(texts: Coded) -> tuple[Floats, tuple[str, ...]]:
    labels = sorted(texts.names.to_pylist(), key=lambda label: (label.casefold(), label))
    codes = texts.among(pa.array(labels, pa.string()))
    return np.where(codes < 0, np.nan, codes), tuple(labels)


def _booleans(cells: Cells, texts: Coded) -> Floats:
    meanings = _TRUTH | {"1": 1.0, "0": 0.0} | dict.fromkeys(MISSING_WORDS, np.nan)
    values: Floats = texts.spread([meanings.get(_word(name), -1) for name in texts.names.to_pylist()], np.nan)
    if (values < 0).any():
        raise cells.error("is neither true nor false", values < 0)
    return values
