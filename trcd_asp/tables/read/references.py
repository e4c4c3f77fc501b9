"""How one table's columns name the instances of an entity in another."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trcd_asp.errors import InputError
from trcd_asp.tables.dataset import Finding, Integers, shown_key, slots_of, within
from trcd_asp.tables.read.keys import Coded, read_keys
from trcd_asp.tables.read.numbers import MISSING_WORDS
from trcd_asp.tables.read.parts import Part


def keys_as_in(
    owner: Part,
    known: pa.Array,
    part: Part,
    columns: Sequence[str],
    references: Sequence[str],
    findings: list[Finding],
) -> Coded:
    """The keys in some columns of `part`, spelt like the `known` keys of the entity's table `owner`."""
    if len(columns) != len(target := references or owner.key):
        raise InputError(
            f"{part.sheet.name}: the columns {list(columns)} cannot match the key {list(target)}"
        )
    keys = read_keys(part.sheet, columns)
    if references:
        return _look_up(keys, part.time, references, owner)
    # NA is a key if the entity has it, and otherwise a blank.
    blank = pc.and_not(
        pc.is_in(pc.utf8_lower(keys.names), pa.array(MISSING_WORDS)), pc.is_in(keys.names, known)
    )
    keys, changes = _respell(keys.rename(pc.if_else(blank, None, keys.names)), known)
    if changes:
        example = ": " + " to ".join(map(shown_key, changes[0]))
        message = f"{len(changes):,} keys of {owner.item.name} were matched despite their spelling{example}"
        findings.append(Finding("spelling", part.item.name, message, example))
    return keys


def _respell(keys: Coded, known: pa.Array) -> tuple[Coded, list[tuple[str, str]]]:
    """Match unknown keys to the only known one that differs in letter case, or in zeros that were lost."""
    unknown = keys.names.filter(pc.invert(pc.is_in(keys.names, known))).to_pylist()
    if not unknown:
        return keys, []
    names, candidates = keys.names.to_pylist(), known.to_pylist()
    used, counts = set(names), Counter(map(_loose, candidates))
    only = {loose: name for name in candidates if counts[loose := _loose(name)] == 1}
    # A column that holds both 7 and 007 tells them apart.
    meant = {
        name: match
        for name in unknown
        if (match := only.get(_loose(name))) and (len(match) == len(name) or match not in used)
    }
    return keys.rename(pa.array([meant.get(name, name) for name in names], pa.string())), sorted(
        meant.items()
    )


def _loose(name: str) -> str:
    return name.lstrip("0") if name.isdecimal() else name.casefold()


def _look_up(aliases: Coded, time: Integers | None, references: Sequence[str], owner: Part) -> Coded:
    """The keys of the entity's rows that hold these values in the referenced columns, at the same time."""
    theirs, keys = read_keys(owner.sheet, references), read_keys(owner.sheet, owner.key)
    sought, held = aliases.among(theirs.names), theirs.codes
    if owner.time is not None and time is not None:
        sought, held = slots_of(time, sought), slots_of(owner.time, held)  # a blank stays -1
    slots, first, slot_of = np.unique(np.append(-1, held), return_index=True, return_inverse=True)
    key_of = np.append(-1, keys.codes)[first]
    if (clash := (held >= 0) & (key_of[slot_of[1:]] != keys.codes)).any():
        rows = owner.sheet.show(np.flatnonzero(held == held[clash][0]))
        raise InputError(f"{owner.sheet.name}: {list(references)} must pick out one {owner.item.name}:{rows}")
    codes = np.append(key_of, -1)[within(sought, slots)]
    codes = np.where((codes < 0) & (aliases.codes >= 0), len(keys.names) + aliases.codes, codes)
    unknown = pc.binary_join_element_wise(f"{references[0]}=", aliases.names, "")
    return Coded.of(pa.concat_arrays([keys.names, unknown]).take(pa.array(codes, mask=codes < 0)))
