import importlib
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import ROOT


@pytest.fixture
def bootstrap(scripts):
    return importlib.import_module("bootstrap")


def test_every_requirement_has_a_pin_that_it_allows():
    lines = (ROOT / "packaging" / "constraints.txt").read_text().splitlines()
    pinned = [re.fullmatch(r"([\w.-]+)==([\w.]+)", line) for line in lines if line[0] != "#"]
    pins = {canonicalize_name(pin[1]): pin[2] for pin in pinned}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for needed in map(Requirement, group):
            assert pins[canonicalize_name(needed.name)] in needed.specifier


def test_the_folder_does_not_shadow_the_library():
    assert not (ROOT / "packaging" / "__init__.py").exists()


def test_an_unknown_command_gets_the_usage():
    command = [sys.executable, "-S", ROOT / "packaging" / "bootstrap.py", "start"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "usage: python3 packaging/bootstrap.py COMMAND" in done.stderr


def test_pip_runs_only_when_something_has_changed(bootstrap, monkeypatch, tmp_path):
    python, pins, steps = tmp_path / "python", tmp_path / "pins.txt", []
    python.touch()
    pins.write_text("a==1")
    for name, value in {"VENV": tmp_path, "PYTHON": python, "CONSTRAINTS": pins}.items():
        monkeypatch.setattr(bootstrap, name, value)
    monkeypatch.setattr(bootstrap, "step", lambda *command: steps.append(command))

    def installs(extra):
        steps.clear()
        bootstrap.install_environment(extra)
        return any("pip" in command for command in steps)

    assert [installs(extra) for extra in ("", "", "dev", "dev", "")] == [1, 0, 1, 0, 0]
    pins.write_text("a==2")
    assert [installs(extra) for extra in ("dev", "")] == [1, 0]


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="needs Debian or Ubuntu")
def test_a_user_is_offered_one_command_for_what_is_missing(bootstrap, monkeypatch, capsys):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(bootstrap, "agrees", lambda question: False)
    bootstrap.install_system_packages(["dpkg", "no-such-package"])
    assert "--no-install-recommends no-such-package'\n" in capsys.readouterr().err
