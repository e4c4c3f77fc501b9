"""Which instance each row is about, and which instances each link joins."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trcd_asp.errors import InputError, suggest
from trcd_asp.model.formats.schema_file import ParticipantSection, RelationshipSection, SchemaFile
from trcd_asp.model.schema import Item, Schema
from trcd_asp.tables.dataset import Finding, Integers, shown_key
from trcd_asp.tables.read.keys import Coded, fingerprint, ranks, read_keys, sorted_names
from trcd_asp.tables.read.parts import Part, share_of_rows
from trcd_asp.tables.read.references import keys_as_in
from trcd_asp.tables.read.values import read_attribute


class _Mention(NamedTuple):
    """A role in which a relationship's table names an entity."""

    part: Part
    role: str
    form: ParticipantSection
    columns: tuple[str, ...]


def identify(
    file: SchemaFile, schema: Schema, parts: Sequence[Part], findings: list[Finding]
) -> dict[str, pa.Array]:
    """Fill in the instances, members and values of the parts, and return each entity's keys by instance."""
    owners = {entity.name: [part for part in parts if part.item is entity] for entity in schema.entities}
    links = [part for part in parts if part.item.participants]
    mentions: dict[str, list[_Mention]] = {name: [] for name in owners}
    for part in links:
        for name, mention in _mentions(part, file, owners):
            mentions[name].append(mention)
    keyless = [entity for entity in schema.entities if any(not part.key for part in owners[entity.name])]
    keys = {
        entity.name: _match_keys(entity, owners[entity.name], mentions[entity.name], findings)
        for entity in schema.entities
        if entity not in keyless
    }
    for entity in keyless:
        _stand_in_for_keys(entity, owners[entity.name], mentions[entity.name])
    for part in links:
        _drop_empty_links(part, findings)
        if part.item.symmetric:
            _order_ends(part, findings)
    for part in parts:
        for name, form in part.attributes.items():
            notes: list[str] = []
            part.columns[name] = read_attribute(part.sheet, name, form, file, notes)
            place = f"{part.item.name}.{name if name in part.item.names else form.column}"
            findings += (Finding("codes", place, note) for note in notes)
    for entity in keyless:
        if (owners[entity.name][0].instance < 0).all():
            _number_rows(owners[entity.name][0], mentions[entity.name])
    for part in links:
        part.instance = _link_instances(part)
    return keys


def _mentions(part: Part, file: SchemaFile, owners: Mapping[str, list[Part]]) -> list[tuple[str, _Mention]]:
    assert isinstance(part.section, RelationshipSection)
    found = []
    for (role, entity, _), form in zip(
        part.item.participants, part.section.participants.values(), strict=True
    ):
        key = form.references or file.entities[entity].key or (entity,)
        choices = [key, (role,)] if role == entity else [(role,), key]
        shared = any(owner.source == part.source for owner in owners[entity])
        usable = [
            names for names in choices if part.sheet.has(names) and (shared or names != part.section.key)
        ]
        found.append((entity, _Mention(part, role, form, form.column or next(iter(usable), ()))))
    for _, mention in found:
        sharing = [other for _, other in found if other.columns == mention.columns]
        if mention.columns and not mention.form.column and len(sharing) > 1:
            raise InputError(
                f"{part.sheet.name}: two participants of {part.item.name} would share the column "
                f"{mention.columns[0]!r}; give each its own, as in {_long_form(mention)}"
            )
    return found


def _long_form(mention: _Mention) -> str:
    return f'{mention.role} = {{ cardinality = "{mention.form.cardinality}", column = "..." }}'


def _match_keys(
    entity: Item, owners: list[Part], mentions: list[_Mention], findings: list[Finding]
) -> pa.Array:
    if not owners and not mentions:
        raise InputError(f"{entity.name} has no table and takes part in no relationship")
    own = [read_keys(part.sheet, part.key) for part in owners[:1]]
    own += [
        keys_as_in(owners[0], own[0].names, part, part.key, part.references, findings) for part in owners[1:]
    ]
    known = sorted_names(own)
    foreign = [_foreign_keys(entity, mention, owners, known, findings) for mention in mentions]
    unknown = sorted_names(
        key.rename(pc.if_else(pc.is_in(key.names, known), None, key.names)) for key in foreign
    )
    names = pa.concat_arrays([known, unknown])
    for mention, keys in zip(mentions, foreign, strict=True):
        codes = mention.part.members[mention.role] = keys.among(names)
        if owners and (strangers := codes[codes >= len(known)]).size:
            example = shown_key(names[int(strangers.min())].as_py())
            if len(strangers) == np.count_nonzero(codes >= 0) and len(known):
                raise mention.part.sheet.cells(mention.columns[0]).error(
                    f"none of its keys, such as {example}, is among those of {owners[0].sheet.name}, "
                    f"such as {shown_key(known[0].as_py())}"
                )
            example = f", such as {example}"
            message = (
                f"{share_of_rows(len(strangers), len(codes))} have a key that matches no {entity.name}"
                f"{example}; they stay, with that {entity.name}'s attributes missing"
            )
            findings.append(
                Finding("unmatched", f"{mention.part.item.name}.{mention.role}", message, example)
            )
    listed = known if owners else names
    if twins := len(listed) - len(pc.utf8_lower(listed).unique()):
        message = (
            f"{twins:,} of its keys differ from another only in letter case; each is an instance of its own"
        )
        findings.append(Finding("spelling", entity.name, message))
    for part, keys in zip(owners, own, strict=True):
        part.instance = keys.among(names)
        part.drop(part.instance < 0, "their key is blank", findings)
    return names


def _foreign_keys(
    entity: Item, mention: _Mention, owners: list[Part], known: pa.Array, findings: list[Finding]
) -> Coded:
    part, role, form, columns = mention
    if not columns:
        key = form.references or (owners[0].key if owners else (role,))
        raise InputError(
            f"{part.sheet.name}: no column {' and '.join(map(repr, key))} for the participant {role} "
            f"(name it with {_long_form(mention)}){suggest(key[0], part.sheet.header)}"
        )
    if owners:
        return keys_as_in(owners[0], known, part, columns, form.references, findings)
    if form.references:
        raise InputError(f"{role} references a column of {entity.name}, which has no table")
    return read_keys(part.sheet, columns)


def _stand_in_for_keys(entity: Item, owners: list[Part], mentions: list[_Mention]) -> None:
    """Without a key, a series is one instance. Else each row is one, which only its own table can link."""
    single = all(
        not (part.key or part.section.waves)
        and part.section.key is None
        and (part.time is not None or len(part.sheet) == 1)
        for part in owners
    )
    lacking = next(part for part in owners if not part.key)
    usable = single or len(owners) == 1
    for mention in mentions:
        if single and not mention.columns:
            mention.part.members[mention.role] = np.zeros(len(mention.part.sheet), np.int64)
        elif not single and mention.part.source == lacking.source and not mention.form.column:
            mention.part.members[mention.role] = mention.part.sheet.positions
        else:
            usable = False
    if not usable:
        raise InputError(
            f"{lacking.sheet.name}: no key column {entity.name!r}, which other tables need; "
            f"name it with `key`{suggest(entity.name, lacking.sheet.header)}"
        )
    for part in owners if single else ():
        part.instance = np.zeros(len(part.sheet), np.int64)


def _drop_empty_links(part: Part, findings: list[Finding]) -> None:
    named = np.sum([codes >= 0 for codes in part.members.values()], axis=0)
    part.drop(named < (1 if part.attributes else 2), "a blank key leaves them nothing to link", findings)


def _order_ends(part: Part, findings: list[Finding]) -> None:
    """Put the two ends of each tie in one order, so that both directions name the same instance."""
    part.drop(np.equal(*part.members.values()), "they tie an instance to itself", findings)
    part.members = dict(zip(sorted(part.members), np.sort([*part.members.values()], axis=0), strict=True))


def _content(part: Part, without: str | None = None) -> Integers:
    """A fingerprint of all that was read from each row, whatever the columns are called."""
    arrays: list[Any] = [column.values for column in part.columns.values()]
    arrays.sort(key=lambda values: values.view(np.int64).sum())
    arrays += [] if part.time is None else [part.time]
    arrays += [codes for role, codes in sorted(part.members.items()) if role != without]
    return fingerprint(arrays, len(part.sheet))


def _in_order(content: Integers) -> Integers:
    """A code of its own for each row, which does not depend on the order of the rows."""
    return np.argsort(np.argsort(content))


def _number_rows(part: Part, mentions: list[_Mention]) -> None:
    """Make each row an instance, in the entity and in the relationships that share its table."""
    size = 1 + max(int(user.sheet.positions.max(initial=0)) for user in [part, *(m.part for m in mentions)])
    content = np.zeros(size, np.int64)
    np.add.at(content, part.sheet.positions, _content(part))  # with waves, a row comes several times
    for mention in mentions:
        rows = mention.part.sheet.positions
        content[rows] = fingerprint([content[rows], _content(mention.part, without=mention.role)], len(rows))
    codes = _in_order(content)
    part.instance = codes[part.sheet.positions]
    for mention in mentions:
        mention.part.members[mention.role] = codes[mention.part.sheet.positions]


def _link_instances(part: Part) -> Integers:
    """Its own key, else its participants. A row that lacks some of either is an instance by itself."""
    if part.key:
        keys = read_keys(part.sheet, part.key)
        codes = keys.among(sorted_names([keys]))
    elif part.section.key is None:
        members = [codes for _, codes in sorted(part.members.items())]
        codes = np.where(np.min(members, axis=0) < 0, -1, ranks(*members))
    else:
        codes = np.full(len(part.sheet), -1)
    if (alone := codes < 0).any():
        codes[alone] = codes.max() + 1 + _in_order(_content(part)[alone])
    return codes
