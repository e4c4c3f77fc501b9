import re
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.speed import designs, features, large_dag, large_data, oracle_runs, races

ROOT = Path(__file__).parent.parent


def test_the_page_has_one_line_for_each_row():
    page = (ROOT / "docs" / "evaluation.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `(\S+)` \|", page, re.MULTILINE) == [
        *races.ROWS,
        *large_data.ROWS,
        *oracle_runs.ROWS,
        *large_dag.ROWS,
        *features.ROWS,
        *designs.ROWS,
    ]


def test_an_update_rewrites_the_rows_that_ran_and_no_others(tmp_path):
    shutil.copytree(ROOT / "benchmarks", tmp_path / "benchmarks")
    page = tmp_path / "docs" / "evaluation.md"
    page.parent.mkdir()
    page.write_text("Measured on nothing.\n| `rows` | old |\n| `query-command` | old |\n")
    command = [sys.executable, "-m", "benchmarks", "query-command", "--seed", "1", "--update"]
    printed = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert page.read_text().splitlines() == [printed[0], "| `rows` | old |", printed[-1]]
