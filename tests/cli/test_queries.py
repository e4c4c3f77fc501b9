import json
import subprocess
import sys

from tests.conftest import EXAMPLES

DIAMOND = "A -> B -> D; A -> C -> D; D -> E"


def test_separated_searches_for_a_witness_by_default(cli):
    code, output, _ = cli("separated", DIAMOND, "B", "C", "--also-y", "E", "--given", "A", "--json")
    answer = json.loads(output)
    assert (code, answer["verdict"], len(answer["y"])) == (0, "dependent", 2)
    assert "independent: proved" in cli("separated", DIAMOND, "B", "C", "--given", "A")[1]


def test_lists_come_one_statement_a_line(cli):
    assert cli("separators", DIAMOND, "A", "E", "--smallest", "--exclude", "D")[1] == "A _||_ E | B, C\n"
    assert cli("independent", DIAMOND, "B", "--given", "A")[1] == "C _||_ B | A\n"
    assert len(json.loads(cli("separators", DIAMOND, "A", "E", "--json")[1])["independencies"]) == 2


def test_an_exported_search_runs_with_the_command_on_its_first_line(cli, tmp_path):
    file = tmp_path / "sets.lp"
    cli("separators", DIAMOND, "A", "E", "--export", file)
    command = file.read_text(encoding="utf-8").splitlines()[0].split()[1:]
    run = subprocess.run([sys.executable, "-m", *command, file, "--outf=2"], capture_output=True, check=False)
    assert sorted(len(found["Value"]) for found in json.loads(run.stdout)["Call"][0]["Witnesses"]) == [1, 2]


def test_an_export_never_replaces_the_model(cli, tmp_path):
    file = tmp_path / "model.toml"
    file.write_text('[entities.A]\nattributes = ["x", "y"]\n')
    code, _, message = cli("separated", file, "x", "y", "--export", file)
    assert (code, "no earlier export" in message, file.read_text()[:12]) == (2, True, "[entities.A]")


def test_tagg_lists_each_edge_with_its_dependencies(cli):
    graph = json.loads(cli("tagg", EXAMPLES / "university.toml", "Course", "--hops", 2, "--json")[1])
    assert graph["edges"][0]["dependencies"] == ["[Course, Takes, Student].gpa -> [Course].difficulty"]
