"""Seeded damage to the input of each of our parsers gives a result or one of our own errors.

For a long run: FUZZ_CASES=5000 pytest tests/test_fuzz.py
"""

import json
import os
import re
from random import Random

import pytest

import trcd_asp as trcd
from trcd_asp.model.statements import read_statements

CASES = int(os.environ.get("FUZZ_CASES", "40"))

TABLE = (
    "Sales\nday,shop,x_2019,x_2020,kind,price\n"
    '2024-01-30,a,1.5,7,"big, old",$3.50\n2024-01-30,b,-2,8,small,"$1,200"\n'
    "2024-01-31,a,NA,9,small,$(4)\n2024-01-31,b,4e2,7,small,$5\n"
)
SCHEMA = """time = "day"
period = "day"
timezone = "UTC"
missing = [-9]
dialect = { separator = ",", header = 2, quoted = true, encoding = "utf-8" }
[entities.Shop]
table = "t.csv"
key = "shop"
merge = "mean"
where = { day = { min = 2024-01-01 }, kind = { exclude = "x" } }
attributes = { x_2020 = { transform = "log" }, kind = "category", price = {}, n = "size" }
[entities.Kind]
[relationships.Is]
table = "Shop"
participants = { Shop = "one", Kind = { cardinality = "many", column = "kind" } }
[knowledge]
tiers = [["price"], ["x_2020"]]
forbidden = ["price -> x_2020"]
"""
PIECES = [
    *"\"'\\,;:|#.-+=%$(){}[]<>@ \t\n\r\0\x1f\ufeff\u0663\u00b2\u00df",
    *(
        "",
        "0",
        "-1",
        "1e999",
        "9" * 30,
        "nan",
        "inf",
        "true",
        "false",
        '""',
        "[]",
        "{}",
        "->",
        "(t-1)",
        "today",
    ),
]


def damaged(text, random):
    tokens = re.findall(r"\w+|\W", text)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(tokens))
        tokens[at : at + random.choice([0, 1, 1, 1, 5])] = [random.choice(random.choice([PIECES, tokens]))]
    return "".join(tokens)


def saved(path, text):
    path.write_text(text, encoding="utf-8", newline="")
    return path


def drafted(folder, text):
    saved(folder / "t.csv", text)
    trcd.load_data(saved(folder / "s.toml", trcd.draft_schema(folder, folder=folder).text))


def with_schema(folder, table, schema):
    saved(folder / "t.csv", table)
    trcd.load_data(saved(folder / "s.toml", schema))


PARSERS = {
    "flat table": (
        TABLE,
        lambda folder, text, _: trcd.load_data(saved(folder / "t.csv", text), time="day", key="shop"),
    ),
    "drafted table": (TABLE, lambda folder, text, _: drafted(folder, text)),
    "declared table": (TABLE, lambda folder, text, _: with_schema(folder, text, SCHEMA)),
    "schema file": (SCHEMA, lambda folder, text, _: with_schema(folder, TABLE, text)),
    "formula": (
        "-100 * growth(x_2020, 1) / (log('price') + diff(x_2019) - 2.5)",
        lambda folder, text, _: with_schema(
            folder, TABLE, SCHEMA.replace('n = "size"', f"n = {{ formula = {json.dumps(text)} }}")
        ),
    ),
    "notation": (
        "[Course, Course(t-1), Takes(t-1), Student(t-1)].gpa",
        lambda _, text, model: trcd.separated(model, text, "[Course].difficulty"),
    ),
    "plain DAG": ('A(t-1) -> B <- "c d"; B -> E <- F', lambda _, text, __: trcd.load_model(text)),
    "statements": ("A _||_ B, D | C\nA not _||_ C\n", lambda _, text, __: read_statements(text)),
    "dagitty": (
        'dag {\nbb="0,0,1,1"\nU [pos="1,2"]\n"X y" [exposure]\nU -> { "X y" Y } <- Z\nZ -> W\n}',
        lambda folder, text, _: trcd.load_model(saved(folder / "m.dagitty", text)),
    ),
}


@pytest.mark.parametrize("name", PARSERS)
def test_damaged_input_gives_only_our_own_errors(name, tmp_path, university):
    text, parse = PARSERS[name]
    parse(tmp_path, text, university)
    random, crashes = Random(0), {}
    for _ in range(CASES):
        case = damaged(text, random)
        try:
            parse(tmp_path, case, university)
        except trcd.TrcdError:
            pass
        except Exception as error:
            crashes.setdefault(repr(error)[:60], case)
    assert not crashes
