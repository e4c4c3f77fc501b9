"""Every Python block of the manual runs, and so does every `trcd-asp` line of its shell blocks."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(os.environ.get("TRCD_MANUAL", Path(__file__).parent.parent))
"""benchmarks/old_manual.py points this at an earlier release."""
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!http)([^)#]+)")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs_and_its_links_resolve(page, cli, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    assert [link for link in LINK.findall(text) if not (page.parent / link).exists()] == []

    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    if "tables/" in text and "example university tables" not in text:
        cli("example", "university", "tables")
    namespace = {}
    for language, code in BLOCK.findall(text):
        if language == "python":
            exec(compile(code, page.name, "exec"), namespace)
            continue
        for line in re.findall(r"^trcd-asp (.*)", code.replace("\\\n", ""), re.MULTILINE):
            command, _, target = line.partition(" > ")
            status, output, messages = cli(*shlex.split(command, comments=True))
            assert status == 0, f"{line}\n{messages}"
            if target:
                Path(target.split()[0]).write_text(output, encoding="utf-8")
