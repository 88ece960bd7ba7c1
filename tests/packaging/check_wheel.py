"""Installs the wheel into a new environment, and runs it with the checkout out of reach.

python3 packaging/bootstrap.py test tests/packaging/check_wheel.py
"""

import subprocess
import sys
import zipfile

import pytest

from inspector import __version__
from tests.packaging.installed import Installed
from tests.support import BUNDLED, ROOT, bare_library

TEXT = "A strawberry costs $1234.50. Grüße aus Köln 🍓\n"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source archive, as a release is."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "build", "-o", folder, ROOT], check=True, cwd=folder)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    venv = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    folder = venv / ("Scripts" if sys.platform == "win32" else "bin")
    pins = ROOT / "packaging" / "constraints.txt"
    subprocess.run([folder / "pip", "install", "--quiet", "-c", pins, wheel], check=True)
    return folder


@pytest.fixture
def app(programs, tmp_path):
    return Installed(programs / "tokenizer-inspector", tmp_path)


def test_it_holds_every_module_and_resource(wheel):
    tracked = ["git", "ls-files", "-z", "inspector", "resources"]
    names = subprocess.check_output(tracked, cwd=ROOT, encoding="utf-8").split("\0")[:-1]
    expected = {"inspector/" + name.removeprefix("inspector/") for name in names}
    with zipfile.ZipFile(wheel) as archive:
        assert expected <= set(archive.namelist())


def test_version(app):
    assert app.run("--version").stdout == f"tokenizer-inspector {__version__}\n"


def test_every_bundled_tokenizer_counts(app):
    results = app.results("count", "--text", TEXT, *(f"-t{name}" for name in BUNDLED))
    assert [each["count"] for each in results] == [len(bare_library(n)(TEXT)) for n in BUNDLED]


def test_every_module_imports_without_the_development_libraries(programs, tmp_path):
    script = """if True:
        import importlib, pkgutil, inspector
        for module in pkgutil.walk_packages(inspector.__path__, "inspector."):
            importlib.import_module(module.name)
        print(inspector.storage.licences.notices()[0].text)
    """
    done = Installed(programs / "python", tmp_path).run("-c", script)
    assert (done.stderr, done.stdout) == ("", (ROOT / "LICENSE").read_text())


def test_the_window_counts_a_file(app, display):
    (app.home / "text.txt").write_bytes(TEXT.encode())
    with app.window(display, "text.txt", "-t", "gpt2") as window:
        window.expect_counts({"gpt2": len(bare_library("gpt2")(TEXT))})
        window.quit()
