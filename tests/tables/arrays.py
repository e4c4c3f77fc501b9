"""Reference skeletons as the product's arrays."""

import numpy as np

from trcd_asp.tables.dataset import Data, Table


def as_data(skeleton, instances=None):
    """The data, and for each item the instance on each row. `instances` may leave some out."""
    instances = skeleton.instances if instances is None else instances
    first = min(time for _, _, time in instances)
    ordered = sorted(instances, key=lambda found: (found[2], skeleton.identity(found)))
    listed = {name: [found for found in ordered if found[0] == name] for name in skeleton.schema.items}
    row = {instance: number for rows in listed.values() for number, instance in enumerate(rows)}
    tables = {}
    for name, rows in listed.items():
        keys = sorted(set(map(skeleton.identity, rows)))
        members = [dict(skeleton.members(instance)) for instance in rows]
        tables[name] = Table(
            np.array([keys.index(skeleton.identity(instance)) for instance in rows], int),
            np.array([time - first for _, _, time in rows], int),
            {
                role: np.array([row[linked[role]] for linked in members], int)
                for role, _, _ in skeleton.schema[name].participants
            },
        )
    return Data(skeleton.schema, tables, True), listed
