"""No route leads a password into a message."""

import json
import traceback
from functools import wraps
from pathlib import Path

import pandas as pd
import pytest

import trcd_asp as trcd
from trcd_asp.passwords import PASSWORD_VARIABLE, without_passwords

PASSWORDS = [
    f"sesame{odd}tahini" for odd in ["", "@", "/", ":", "#", " ", "%40", ";", "'", '"', ".", "?", "&", "{"]
]
FORMS = [
    "postgresql://me:{}@db/school",
    "postgresql+psycopg://me@corp:{}@db:5432/school",
    "postgresql://db/school?password={}&sslmode=require",
    "host=db password={} user=me",
    "Server=db;PWD={};User Id=me",
]
ADDRESSES = [form.format(password) for form in FORMS for password in PASSWORDS] + [
    "me:sesame@db/school",
    "postgresql//me:sesame@db/school",
    "postgresql://me:sesame/school",
    "redis://:sesame@db",
    "jdbc:postgresql://db/school?user=me&sslpassword=sesame",
    "host=db password='sesame x=tahini' user=me",
    "DRIVER={x};PWD={sesame;x=tahini}",
    "mssql+pyodbc:///?odbc_connect=PWD%3Dsesame%3B",
]


def leaks(text):
    return "sesame" in text or "tahini" in text


def refusal(attempt, *arguments, **options):
    """All that a traceback or a logger could show of the error."""
    with pytest.raises(trcd.TrcdError) as caught:
        attempt(*arguments, **options)
    error = caught.value
    return "".join(
        [repr(error), repr(error.__context__), *traceback.format_exception(type(error), error, None)]
    )


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "attempt", [trcd.learn, trcd.check, trcd.load_model, trcd.load_result, trcd.find_pattern]
)
def test_an_address_in_place_of_a_file(attempt):
    shown = [refusal(attempt, kind(address)) for address in ADDRESSES for kind in (str, Path)]
    assert [*filter(leaks, shown)] == []


def test_an_address_as_workers_or_as_a_target():
    shown = [refusal(trcd.learn, "A -> B", workers=each) for each in [*ADDRESSES, "tcp://me:sesame@db:8786"]]
    shown += [refusal(trcd.save, "A -> B", address) for address in ADDRESSES]
    assert [*filter(leaks, shown)] == []


@pytest.mark.parametrize(
    "line",
    [
        "database = {bare}",
        "database = [{quoted}]",
        "datbase = {quoted}",
        "[entities]\ndatbase = {quoted}",
        "dependencies = [{quoted}]",
    ],
)
def test_an_address_misplaced_in_a_schema_file(line):
    for address in ADDRESSES:
        text = line.format(bare=address, quoted=json.dumps(address))
        Path("schema.toml").write_text(f"{text}\n[entities.A]\nattributes = ['x']\n")
        assert not leaks(refusal(trcd.load_model, "schema.toml"))


@pytest.mark.parametrize(
    "line", ['database = { password = "sesame" }', "password = sesame", "password: sesame"]
)
def test_a_password_under_a_key_of_its_own(line):
    Path("schema.toml").write_text(f"{line}\n[entities.A]\n")
    assert not leaks(refusal(trcd.load_data, "schema.toml"))


@pytest.mark.parametrize(
    "line",
    [
        "postgresql://me:sesame@db/school",
        "learn schema.toml postgresql://me:sesame@db/school",
        "learn postgresql://me:sesame tahini@db/school",
        "learn schema.toml --hops postgresql://me:sesame@db/school",
        "init postgresql://me@db/school --password sesame",
        "init host=db password=sesame",
    ],
)
def test_a_stray_argument(line, cli, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli(*line.split())
    message = capsys.readouterr().err
    assert "***" in message
    assert not leaks(message)


def test_an_unforeseen_error_of_the_command(cli, monkeypatch):
    monkeypatch.setattr(trcd, "check", wraps(trcd.check)(lambda data: int(data)))
    code, _, message = cli("check", ADDRESSES[0])
    assert (code, "ValueError" in message, leaks(message)) == (1, True, False)


def test_the_variable_is_hidden_wherever_it_stands(monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, "sesame/tahini")
    assert str(trcd.InputError("no sesame/tahini, no sesame%2Ftahini")) == "no ***, no ***"


@pytest.mark.parametrize(
    "text",
    [
        "cannot reach a dask scheduler at tcp://host:8786: timed out",
        "a URL such as postgresql://user@host/name or sqlite:///file.db, with any @ written as %40",
        "orientation/rules.lp:3:5-9: error: unsafe variables in #minimize { 1@2 : p(X) }",
        'password authentication failed for user "me"',
        r"C:\data\passengers=3.csv: line 2 has 'me@example.org'",
    ],
)
def test_other_text_is_left_alone(text):
    assert without_passwords(text) == text


def test_the_rest_of_the_message_stays():
    assert refusal(trcd.check, ADDRESSES[0]).count("postgresql://me:***@db/school: this is an address") == 2
    assert without_passwords("x://a:b@c: no 'x://a:b@c'") == "x://a:***@c: no 'x://a:***@c'"


def test_a_finding_that_quotes_a_cell():
    schema = {
        "entities": {"A": {"key": "A", "attributes": ["x"]}, "B": {"key": "B"}},
        "relationships": {"R": {"participants": {"A": "many", "B": "many"}}},
    }
    tables = {
        "A": {"A": ["a", "b"], "x": [1, 2]},
        "B": {"B": ["c"]},
        "R": {"A": ["a", "b", ADDRESSES[0]], "B": "c"},
    }
    findings = str(
        trcd.load_data(schema, {name: pd.DataFrame(each) for name, each in tables.items()}).findings
    )
    assert ("me:***@db" in findings, leaks(findings)) == (True, False)
