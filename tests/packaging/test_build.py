import hashlib
import importlib
import os
import re
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from inspector.core.errors import InspectorError
from tests.support import ROOT

# As pinned in tiktoken_ext/openai_public.py.
OPENAI_FILES = {
    "cl100k_base.tiktoken": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
    "o200k_base.tiktoken": "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
}


@pytest.fixture
def freeze(scripts, qapp):
    return importlib.import_module("freeze")


@pytest.fixture
def mirror(openai_mirror, monkeypatch):
    monkeypatch.setenv("INSPECTOR_OPENAI_URL", openai_mirror.url)
    monkeypatch.setenv("SSL_CERT_FILE", str(openai_mirror.certificate))
    return openai_mirror


def test_the_openai_option_fetches_both_files(freeze, mirror, tmp_path):
    freeze.fetch_openai_files(tmp_path / "openai")
    files = (tmp_path / "openai").iterdir()
    assert {f.name: hashlib.sha256(f.read_bytes()).hexdigest() for f in files} == OPENAI_FILES


def test_a_damaged_download_stops_the_build(freeze, mirror, tmp_path):
    mirror.files["/o200k_base.tiktoken"] = (b"IQ== 0\n", {})
    with pytest.raises(InspectorError, match=r"o200k_base.*SHA-256"):
        freeze.fetch_openai_files(tmp_path / "openai")


def test_icons_for_windows_and_macos(freeze, tmp_path):
    freeze.icons.write_windows_icon(tmp_path / "app.ico")
    freeze.icons.write_macos_icon(tmp_path / "app.icns")
    with Image.open(tmp_path / "app.ico") as icon:
        assert {(16, 16), (32, 32), (48, 48), (256, 256)} <= icon.info["sizes"]
        assert icon.getpixel((0, 0))[3] == 0
        assert icon.getpixel((72, 70)) == (0x7C, 0xC4, 0xFF, 255)  # the first block
    with Image.open(tmp_path / "app.icns") as icon:
        assert (icon.format, icon.size) == ("ICNS", (1024, 1024))


@pytest.mark.parametrize(
    ("name", "unused"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", False),
        ("PySide6/Qt/plugins/platforms/libqwayland.so", False),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", False),
        ("PySide6\\plugins\\platforms\\qwindows.dll", False),
        ("PySide6\\plugins\\imageformats\\qsvg.dll", False),
        ("PySide6\\plugins\\imageformats\\qpdf.dll", True),
        ("PySide6\\opengl32sw.dll", True),
        ("PySide6/Qt/translations/qt_de.qm", True),
    ],
)
def test_each_system_keeps_its_qt_plugins(scripts, name, unused):
    assert importlib.import_module("contents").is_unused_qt(name) == unused


def test_the_app_imports_nothing_that_the_executable_leaves_out(scripts):
    unused = "|".join(map(re.escape, importlib.import_module("contents").UNUSED_MODULES.split()))
    importing = re.compile(rf"^ *(from|import) ({unused})\b", re.MULTILINE)
    sources = ROOT.glob("inspector/**/*.py")
    assert [path for path in sources if importing.search(path.read_text(encoding="utf-8"))] == []


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
def test_the_desktop_entry_is_installed_and_removed(freeze, tmp_path):
    staging, folder, data = tmp_path / "staging", tmp_path / "my $5 apps", tmp_path / "data"
    (staging / "dist" / "tokenizer-inspector").mkdir(parents=True)
    (staging / "LICENCES.txt").touch()
    freeze.assemble_folder(staging, folder)
    script, variables = folder / "install-desktop-entry.sh", os.environ | {"XDG_DATA_HOME": data}

    subprocess.run([script], env=variables, check=True)
    entry = data / "applications" / "tokenizer-inspector.desktop"
    assert f'Exec="{tmp_path}/my \\\\$5 apps/tokenizer-inspector" %F\n' in entry.read_text()
    assert (data / "icons/hicolor/48x48/apps/tokenizer-inspector.png").is_file()
    if shutil.which("desktop-file-validate"):
        assert subprocess.check_output(["desktop-file-validate", entry]) == b""

    subprocess.run([script, "--remove"], env=variables, check=True)
    assert not list(data.rglob("tokenizer-inspector*"))
