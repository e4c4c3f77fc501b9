"""Small tables, and ways to compare what was loaded from them."""

import numpy as np
import pandas as pd

import trcd_asp as trcd

NAN = float("nan")


def school(**changes):
    """A schema. A keyword adds to the section of its name, or else sets a top-level key."""
    schema = {
        "time": "term",
        "entities": {
            "Student": {"key": "student", "attributes": ["gpa"]},
            "Course": {"key": "course", "attributes": ["difficulty"]},
        },
        "relationships": {"Takes": {"participants": {"Student": "many", "Course": "many"}}},
    }
    sections = schema["entities"] | schema["relationships"]
    for name, change in changes.items():
        sections[name].update(change) if name in sections else schema.update({name: change})
    return schema


def school_frames(**changes):
    tables = {
        "Student": {"term": [1, 1, 2, 2], "student": ["ann", "bob"] * 2, "gpa": [3.5, 2.25, 3.75, -2.5]},
        "Course": {"term": [1, 1, 2], "course": [7, 8, 7], "difficulty": [1.5, 2.0, 1250.5]},
        "Takes": {"term": [1, 1, 2], "student": ["ann", "bob", "bob"], "course": [7, 8, 7]},
    }
    return {name: pd.DataFrame(columns) for name, columns in (tables | changes).items()}


def load_school(tables=None, **changes):
    return trcd.load_data(school(**changes), school_frames(**(tables or {})))


def load_column(cells, **options):
    """One attribute's column, in the order of the cells."""
    frame = pd.DataFrame({"Unit": range(len(cells)), "x": cells})
    schema = {"entities": {"Unit": {"attributes": {"x": options}}}}
    return trcd.load_data(schema, {"Unit": frame}).tables["Unit"].columns["x"]


def drafted(folder, **tables):
    """The data that the draft for these tables gives."""
    for name, columns in tables.items():
        pd.DataFrame(columns).to_csv(folder / f"{name}.csv", index=False)
    (folder / "schema.toml").write_text(trcd.draft_schema(folder, folder=folder).text, encoding="utf-8")
    return trcd.load_data(folder)


def values(data, item, attribute):
    return plain(data.tables[item].columns[attribute].values)


def plain(array):
    return [None if np.isnan(value) else value for value in array.tolist()]


def linked(data, relationship, role, attribute):
    """An attribute of the participant of each link."""
    entity = next(each.entity for each in data.schema[relationship].participants if each.role == role)
    column = [*values(data, entity, attribute), "blank"]
    return [column[row] for row in data.tables[relationship].links[role]]


def contents(data):
    """All the arrays, as plain values."""
    return {
        name: (
            table.instance.tolist(),
            table.time.tolist(),
            {role: rows.tolist() for role, rows in table.links.items()},
            {key: (plain(each.values), each.labels, each.aggregate) for key, each in table.columns.items()},
        )
        for name, table in data.tables.items()
    }


def reported(data, kind):
    return {each.place: each.message for each in data.findings if each.kind == kind}
