"""Nothing is replaced but our own earlier export, and no trouble with the output loses a file."""

import os
import shutil
import subprocess
import sys
from functools import wraps
from pathlib import Path

import pytest

import trcd_asp as trcd

ENDINGS = ["json", "toml", "csv", "dot", "lp", "dagitty", "html", "svg", "png", "pdf"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_kept(file, content):
    file.write_bytes(content)
    with pytest.raises(trcd.InputError, match="no earlier export"):
        trcd.save(trcd.learn("A -> B"), file)
    assert file.read_bytes() == content


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_export_is_replaced_until_it_is_edited(ending):
    file = Path(f"out.{ending}")
    trcd.save(trcd.learn("A -> B <- C; D -> E"), file)
    first = file.read_bytes()
    trcd.save(trcd.learn("A -> Z"), file)
    assert file.read_bytes() != first
    assert_kept(file, first + b"my note\n")
    assert_kept(file, first.replace(b"\n", b"\n ", 1))
    assert_kept(file, b"mine\n")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("my.dagitty", "dag {\nA\nB\nA -> B\n}\n"),
        ("my.json", '{\n "format": 1\n}\n'),
        ("my.lp", 'entity("A").\n'),
    ],
)
def test_a_file_that_only_looks_like_ours_is_kept(name, text):
    assert_kept(Path(name), text.encode())


@pytest.mark.parametrize("ending", ["toml", "dot", "lp", "svg"])
def test_an_export_without_its_checksum_is_kept(ending):
    file = Path(f"out.{ending}")
    trcd.save("A -> B", file)
    lines = file.read_bytes().splitlines(keepends=True)
    assert_kept(file, b"".join(line for line in lines if b"trcd-asp export" not in line))


def test_a_result_in_an_earlier_format_is_replaced(request):
    file = Path(shutil.copy(request.path.with_name("format_1.json"), "."))
    result = trcd.learn("A -> B")
    trcd.save(result, file)
    assert trcd.load_result(file) == result


def test_a_dot_file_without_a_schema_is_not_misread():
    Path("old.dot").write_text(
        'digraph { graph [fontname="DejaVu Sans,Verdana", pad="0.2"]; n0 [label="A"] }'
    )
    with pytest.raises(trcd.InputError, match="export it again"):
        trcd.load_model("old.dot")


@pytest.mark.parametrize("ending", ["toml", "dot", "dagitty"])
def test_a_checksum_does_not_change_the_model(ending):
    trcd.save("A -> B", f"model.{ending}")
    assert trcd.load_model(f"model.{ending}") == trcd.load_model("A -> B")


def test_a_png_with_a_checksum_is_valid():
    from PIL import Image

    trcd.save("A -> B", "model.png")
    with Image.open("model.png") as image:
        assert image.text["Comment"].startswith("trcd-asp export")


@pytest.mark.parametrize(
    ("line", "work"),
    [
        ("separated A->B A B --export data.csv", "separated"),
        ("separators A->B A B --export data.csv", "separating_sets"),
        ("independent A->B A --export data.csv", "independent_of"),
        ("ask A->B #show. --export data.csv", "export_question"),
        ("tagg A->B Unit --picture data.svg", "tagg"),
        ("learn A->B --save data.svg", "learn"),
        ("learn A->B --save absent/new.json", "learn"),
        ("init . --output data.csv", "draft_schema"),
        ("simulate A->B .", "simulate"),
        ("simulate A->B data.csv/tables", "simulate"),
    ],
)
def test_a_target_is_refused_before_the_work(line, work, cli, monkeypatch):
    files = [*map(Path, ["data.csv", "data.svg", "schema.toml"])]
    for file in files:
        file.write_text("mine")
    monkeypatch.setattr(trcd, work, wraps(getattr(trcd, work))(lambda *_, **__: pytest.fail("it began")))
    assert cli(*line.split())[0] == 2
    assert {file.read_text() for file in files} == {"mine"}


def test_a_program_replaces_an_earlier_program_but_no_exported_model(cli):
    trcd.save("A -> B", "model.toml")
    codes = [
        cli("separated", "A -> B", "A", "B", "--export", name)[0] for name in ("p.lp", "p.lp", "model.toml")
    ]
    assert codes == [0, 0, 2]


def test_one_failed_file_loses_neither_the_others_nor_the_output(cli):
    code, output, message = cli("learn", "A(t-1) -> B", "--save", "r.dagitty", "--save", "r.json")
    assert (code, "only plain DAGs" in message) == (2, True)
    assert output == f"{trcd.load_result('r.json')}\n"


def learn_into(output):
    script = "import sys; from trcd_asp.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-uc", script, "learn", "A -> B", "--json", "--save", "r.json"]
    environment = os.environ | {"PYTHONPATH": str(Path(trcd.__file__).parent.parent)}
    with open(output, "wb") as file:
        run = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, text=True, env=environment)
    assert trcd.load_result("r.json") == trcd.learn("A -> B")
    return run.returncode, run.stderr


def test_a_closed_pipe_loses_no_file():
    reading, writing = os.pipe()
    os.close(reading)
    assert learn_into(writing) == (0, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_output_loses_no_file():
    assert learn_into("/dev/full") == (1, "trcd-asp: cannot write the output: No space left on device\n")
