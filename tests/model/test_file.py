import pytest

import trcd_asp as trcd
from trcd_asp.model.formats.schema_file import read_schema_file


def entity(**section):
    return {"entities": {"A": section}}


def test_short_forms_stand_for_long_ones():
    short = entity(Key="id", Attributes={"x": "Category"}, where={"kind": "a"}, time=False)
    long = entity(
        key=["id"], attributes={"x": {"type": "category"}}, where={"kind": {"only": ["a"]}}, time=[]
    )
    assert read_schema_file(short) == read_schema_file(long)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (entity(atributes=["x"]), "entities.A: unknown key 'atributes'; did you mean 'attributes'"),
        (entity(attributes=[1]), "entities.A.attributes: expected a list of names"),
        (entity(attributes={"x": {"aggregate": "median"}}), r"attributes\.x\.aggregate: .* not 'median'"),
        (entity(key=True), r"entities\.A\.key"),
        (entity(where={"x": {"min": [1]}}), "expected a number, a text or a date"),
        (entity(attributes={"x": {"type": "size", "transform": "log"}}), "a size takes no other option"),
        (entity(attributes={"x": {"key": "id"}}), "go with a `table` of its own"),
        (entity() | {"relationships": {"R": {}}}, "relationships.R.participants is missing"),
        ({}, "entities is missing"),
    ],
)
def test_a_malformed_file_is_refused_with_the_key(content, message):
    with pytest.raises(trcd.InputError, match=message):
        read_schema_file(content)


def test_the_database_is_no_part_of_the_printed_form():
    assert "sesame" not in repr(
        read_schema_file(entity() | {"database": "postgresql://me:sesame@localhost/db"})
    )
