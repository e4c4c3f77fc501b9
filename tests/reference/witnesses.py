"""An independent check of a witness, from its `to_dict()` alone."""

from tests.reference.ground import GroundGraph
from tests.reference.skeletons import Skeleton


def read_instance(schema, item, row):
    parts = schema[item].participants
    assert type(row["time"]) is int, row
    assert row["time"] <= 0 or any(each.final for each in schema.items.values()), row
    own = (row[item],) if schema[item].keyed else ()
    keys = [row[part.role] for part in parts]
    return (
        item,
        (*(sorted(keys) if schema[item].symmetric else keys), *own) if parts else row[item],
        row["time"],
    )


def check_witness(model, x, y, given, witness):
    """Assert that the tables are a valid skeleton, whose ground graph d-connects the query from the base."""
    schema = model.schema
    rows = [read_instance(schema, item, row) for item, table in witness["tables"].items() for row in table]
    skeleton = Skeleton(schema, rows)
    base = read_instance(schema, y[0].path.base, witness["base"])
    assert len(set(rows)) == len(rows), "a row is repeated"
    assert not skeleton.problems(), skeleton.problems()
    assert base in rows and base[2] == 0, f"{base} is no instance of the present"
    ground = GroundGraph(model, skeleton)
    assert ground.connects(base, x, y, given), "the ground graph separates the query"
    return ground
