"""The manual's commands run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def commands(page):
    blocks = re.findall(r"```console\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    return re.findall(r"^\$ ((?:.*\\\n)*.*)", "".join(blocks), re.MULTILINE)


@pytest.mark.skipif(not shutil.which("bash") or os.name == "nt", reason="the examples are for bash")
@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_the_commands_run(page, tmp_path):
    for name in ("README.md", "LICENSE", "main.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    for name in ("docs", "inspector", "resources", "tests"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    function = f'tokenizer-inspector() {{ "{sys.executable}" "{ROOT / "main.py"}" "$@"; }}\n'
    for command in commands(page):
        done = subprocess.run(["bash", "-c", function + command], cwd=tmp_path, capture_output=True)
        is_check = " diff " in command or "--max-tokens" in command
        assert done.returncode in ((0, 1) if is_check else (0,)), (command, done.stderr)
        assert b"Traceback" not in done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
