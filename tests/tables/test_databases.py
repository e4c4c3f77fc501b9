"""Loading and drafting from SQLite, and from a PostgreSQL server that the tests start on loopback."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
import tomllib
import traceback
from glob import glob
from pathlib import Path, PureWindowsPath

import pandas as pd
import pytest
import sqlalchemy as sql
from packaging.requirements import Requirement

import trcd_asp as trcd
from tests.frames import contents, linked, values
from trcd_asp.tables.read.database import PASSWORD_VARIABLE, Database, sqlite_uri

PASSWORD = "open-sesame"

UNIVERSITY = [
    """CREATE TABLE "Student" (term integer, "Student" integer, gpa double precision,
        PRIMARY KEY ("Student", term))""",
    """CREATE TABLE "Course" (term integer, "Course" integer, difficulty double precision,
        PRIMARY KEY ("Course", term))""",
    """CREATE TABLE "Takes" (term integer, "Student" integer, "Course" integer,
        PRIMARY KEY ("Student", "Course", term),
        FOREIGN KEY ("Student", term) REFERENCES "Student" ("Student", term),
        FOREIGN KEY ("Course", term) REFERENCES "Course" ("Course", term))""",
]


@pytest.fixture(scope="module")
def server():
    """The URL of a new PostgreSQL server."""
    found = sorted(glob("/usr/lib/postgresql/*/bin/initdb")) or [shutil.which("initdb")]
    if not found[-1]:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("PostgreSQL is not installed")
    user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [Path(found[-1]).with_name(program), "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL, timeout=120)

        Path(folder, "password").write_text(PASSWORD)
        for path in (folder, Path(folder, "password")) if user else ():
            shutil.chown(path, user)
        run(
            "initdb",
            "--username=owner",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--no-sync",
            "-EUTF8",
            "--no-locale",
        )
        options = f"-p {port} -h 127.0.0.1 -k '' -F -c timezone=Asia/Tokyo"
        run("pg_ctl", "start", "--wait", "--log=log", "-o", options)
        try:
            yield f"postgresql+psycopg://owner:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture
def postgres(server):
    execute(server, "DROP SCHEMA public CASCADE", "CREATE SCHEMA public")
    return server


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    """An empty database."""
    return (
        f"sqlite:///{tmp_path}/my data #1.db"
        if request.param == "sqlite"
        else request.getfixturevalue("postgres")
    )


def engine(url):
    return sql.create_engine(url, poolclass=sql.NullPool)


def execute(url, *statements):
    with engine(url).begin() as connection:
        for statement in statements:
            connection.execute(sql.text(statement))


def one_table(url, table, attributes, **top):
    return {"database": url, "entities": {"A": {"table": table, "attributes": attributes}}} | top


@pytest.mark.parametrize("declared", [UNIVERSITY, []], ids=["with keys", "without"])
def test_init_then_learn_gives_the_result_of_the_csv_files(url, declared, tmp_path, cli, monkeypatch):
    files = trcd.write_example("university", tmp_path / "tables")
    execute(url, *declared)
    for name in ("Student", "Course", "Takes"):
        frame = pd.read_csv(files.with_name(f"{name}.csv"), engine="pyarrow")
        frame.to_sql(name, engine(url), if_exists="append", index=False)
    drafted = tmp_path / "elsewhere" / "schema.toml"
    drafting = cli("init", url, "--output", drafted, "--json")
    monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
    assert contents(trcd.load_data(drafted)) == contents(trcd.load_data(files))
    learning = cli("learn", drafted, "--json")
    assert (drafting[0], learning[0]) == (0, 0)
    from_files = re.sub(r'"(\w+)\.csv"', r'''"the table '\1'"''', cli("learn", files, "--json")[1])
    assert learning[1] == from_files
    assert PASSWORD not in str([drafting, learning, drafted.read_text()])


def test_declared_keys_are_no_guesses(url, tmp_path, monkeypatch):
    execute(
        url,
        "CREATE TABLE site (n integer PRIMARY KEY, tag text UNIQUE, area real)",
        """CREATE TABLE person (n integer PRIMARY KEY, pay real,
            boss integer REFERENCES person (n), works_at text REFERENCES site (tag))""",
        "INSERT INTO site VALUES (1, 'b', 10), (2, 'a', 20)",
        "INSERT INTO person VALUES (1, 9, NULL, 'a'), (2, 5, 1, 'a'), (3, 4, 1, 'b')",
    )
    draft = trcd.draft_schema(url, time=False, folder=tmp_path)
    (tmp_path / "schema.toml").write_text(draft.text)
    monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
    data = trcd.load_data(tmp_path / "schema.toml")
    assert not draft.guesses
    assert linked(data, "person_boss", "boss", "pay") == [9, 9]
    assert linked(data, "person_works_at", "site", "area") == [20, 20, 10]


def test_types_and_odd_identifiers(url):
    execute(
        url,
        """CREATE TABLE "a ""b""; --" ("order" numeric, "50% off" boolean, day date)""",
        """INSERT INTO "a ""b""; --" VALUES (0.1, true, '2024-01-01'), (NULL, false, '2024-01-02')""",
        '''CREATE VIEW seen AS SELECT * FROM "a ""b""; --"''',
    )
    for table in ('a "b"; --', "SEEN"):
        data = trcd.load_data(one_table(url, table, ["order", "50% off"], time="day"))
        assert contents(data)["A"][3] == {
            "order": ([0.1, None], (), "mean"),
            "50% off": ([1, 0], ("false", "true"), "mean"),
        }
    with pytest.raises(trcd.InputError, match="found no table 'absent'"):
        trcd.load_data(one_table(url, "absent", []))


def drafted(url, folder, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
    draft = trcd.draft_schema(url, folder=folder)
    (folder / "schema.toml").write_text(draft.text)
    return trcd.load_data(folder), draft


@pytest.mark.parametrize("target", ["dept", "DEPT (N)"])
def test_a_foreign_key_in_another_letter_case_is_a_link(url, target, tmp_path, monkeypatch):
    execute(
        url,
        "CREATE TABLE Dept (n integer PRIMARY KEY, budget real)",
        f"CREATE TABLE person (n int PRIMARY KEY, Works int, FOREIGN KEY (works) REFERENCES {target})",
        "INSERT INTO Dept VALUES (1, 10), (2, 20)",
        "INSERT INTO person VALUES (1, 2), (2, 2), (3, 1)",
    )
    data, _ = drafted(url, tmp_path, monkeypatch)
    (link,) = data.schema.relationships
    assert linked(data, link.name, link.participants[0].role, "budget") == [10, 20, 20]
    assert data.schema["person"].attributes == ()


def test_a_code_for_missing_in_a_sqlite_boolean(tmp_path):
    url = f"sqlite:///{tmp_path}/a.db"
    execute(url, "CREATE TABLE t (A integer, x boolean)", "INSERT INTO t VALUES (1, 1), (2, -9), (3, 0)")
    assert values(trcd.load_data(one_table(url, "t", "x", missing=-9)), "A", "x") == [1, None, 0]


def test_a_key_to_another_schema_and_to_partitions(postgres, tmp_path, monkeypatch):
    execute(
        postgres,
        "CREATE SCHEMA staff",
        "CREATE TABLE staff.dept (n integer PRIMARY KEY, budget real) PARTITION BY RANGE (n)",
        "CREATE TABLE staff.dept_all PARTITION OF staff.dept DEFAULT",
        "CREATE TABLE person (n integer PRIMARY KEY, d integer REFERENCES staff.dept) PARTITION BY RANGE (n)",
        'CREATE TABLE "Early" PARTITION OF person FOR VALUES FROM (0) TO (3)',
        "CREATE TABLE late PARTITION OF person DEFAULT",
        "INSERT INTO staff.dept VALUES (1, 10), (2, 20)",
        "INSERT INTO person VALUES (1, 2), (2, 2), (3, 1)",
    )
    data, _ = drafted(postgres, tmp_path, monkeypatch)
    assert list(data.tables) == ["dept", "person", "person_d"]
    assert linked(data, "person_d", "dept", "budget") == [10, 20, 20]


def test_a_table_without_a_grant_is_skipped_and_the_user_may_be_in_pguser(postgres, tmp_path, monkeypatch):
    execute(
        postgres,
        "CREATE TABLE open AS SELECT 1.5 AS x",
        "CREATE TABLE closed AS SELECT 2.5 AS x",
        f"CREATE ROLE reader LOGIN PASSWORD '{PASSWORD}'",
        "GRANT USAGE ON SCHEMA public TO reader",
        "GRANT SELECT ON open TO reader",
    )
    monkeypatch.setenv("PGUSER", "reader")
    data, draft = drafted(postgres.replace(f"owner:{PASSWORD}@", ""), tmp_path, monkeypatch)
    assert list(data.tables) == ["open"]
    assert any("'closed' is skipped" in line and "permission denied" in line for line in draft.guesses)


def test_the_connection_cannot_write(url):
    execute(url, "CREATE TABLE t (x integer)")
    with (
        Database(url, Path())._engine.connect() as connection,
        pytest.raises(sql.exc.DBAPIError, match=r"read-?only"),
    ):
        connection.execute(sql.text("INSERT INTO t VALUES (1)"))


def test_a_missing_sqlite_file_is_not_created(tmp_path):
    with pytest.raises(trcd.InputError, match="there is no file"):
        trcd.draft_schema(f"sqlite:///{tmp_path}/absent.db")
    assert not list(tmp_path.iterdir())


def test_another_schema_and_the_time_zone_of_the_server(postgres):
    execute(
        postgres,
        "CREATE SCHEMA sales",
        "CREATE TABLE sales.t (at timestamptz, x integer)",
        "INSERT INTO sales.t VALUES ('2024-01-01 20:00Z', 1), ('2024-01-02 02:00Z', 2)",
    )
    data = trcd.load_data(one_table(postgres, "sales.t", "x", time="at", period="day"))
    assert values(data, "A", "x") == [1, 2]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda url: url.replace(PASSWORD, f"{PASSWORD}-not"), "authentication failed"),
        (lambda url: url.replace(f":{PASSWORD}", ""), PASSWORD_VARIABLE),
        (lambda url: url.replace(f":{PASSWORD}", "") + f"x?password={PASSWORD}", "does not exist"),
        (lambda url: url.replace(PASSWORD, f"x@{PASSWORD}"), "%40"),
        (lambda url: url.replace("@", "/"), "must be a URL"),
        (lambda url: url.replace("://", ":/"), "URL"),
        (lambda url: url.replace("postgresql+psycopg", "postgress"), "postgress"),
    ],
)
def test_no_error_shows_the_password(server, spoil, message, monkeypatch):
    monkeypatch.delenv(PASSWORD_VARIABLE, raising=False)
    for attempt in (trcd.draft_schema, lambda url: trcd.load_data(one_table(url, "t", "x"))):
        with pytest.raises(trcd.InputError, match=message) as caught:
            attempt(spoil(server))
        assert PASSWORD not in "".join(traceback.format_exception(caught.value))


def test_no_sqlalchemy_is_allowed_that_crashes_on_a_url_with_a_secret_option(request):
    project = tomllib.loads((request.config.rootpath / "pyproject.toml").read_text())["project"]
    allowed = {
        each.name: each.specifier for each in map(Requirement, project["optional-dependencies"]["sql"])
    }
    assert [*allowed["sqlalchemy"].filter(["2.0.0", "2.0.10", "2.0.15"])] == ["2.0.15"]


def test_a_mistyped_duckdb_file_is_not_created(tmp_path):
    with pytest.raises(trcd.InputError, match="there is no file"):
        trcd.draft_schema(f"duckdb:///{tmp_path}/absent.duckdb")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("path", "uri"),
    [(r"\\server\share\a #1.db", "file:////server/share/a%20%231.db"), (r"C:\a.db", "file:///C:/a.db")],
)
def test_a_file_of_windows_has_no_host_in_its_uri(path, uri):
    assert sqlite_uri(PureWindowsPath(path)) == uri


def test_an_index_of_full_text_is_passed_over(tmp_path):
    execute(
        url := f"sqlite:///{tmp_path}/a.db",
        "CREATE TABLE notes_data (x real)",
        "INSERT INTO notes_data VALUES (1.5), (2.5)",
        "CREATE VIRTUAL TABLE search USING fts5(body)",
        "INSERT INTO search VALUES ('some words')",
    )
    text = trcd.draft_schema(url).text
    assert list(tomllib.loads(text)["entities"]) == ["notes_data"] and "search" not in text


def test_a_foreign_table_is_read(postgres):
    execute(
        postgres,
        "CREATE EXTENSION file_fdw",
        "CREATE SERVER files FOREIGN DATA WRAPPER file_fdw",
        "CREATE FOREIGN TABLE far (x real) SERVER files OPTIONS (program 'seq 3')",
    )
    assert list(tomllib.loads(trcd.draft_schema(postgres).text)["entities"]) == ["far"]
    assert sorted(values(trcd.load_data(one_table(postgres, "far", ["x"])), "A", "x")) == [1, 2, 3]


@pytest.mark.parametrize("kind", ["date", "timestamp", "timestamptz"])
def test_an_infinite_date_is_past_every_bound_and_in_no_period(postgres, kind):
    rows = "('2024-01-01', 1), ('2024-01-02', 2), ('infinity', 3), ('-infinity', 4), (NULL, 5)"
    execute(postgres, f"CREATE TABLE a (until {kind}, x real)", f"INSERT INTO a VALUES {rows}")
    assert "holds dates" in trcd.draft_schema(postgres, time=False).text
    schema = one_table(postgres, "a", ["x"])
    assert values(trcd.load_data(schema | {"time": "until"}), "A", "x") == [1, 2]
    schema["entities"]["A"]["where"] = {"until": {"min": "2025-01-01"}}
    assert values(trcd.load_data(schema), "A", "x") == [3]
