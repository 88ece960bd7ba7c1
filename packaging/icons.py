"""Renders resources/icons/app.svg in the forms that each system wants."""

import shutil
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from inspector import COMMAND
from inspector.core.locations import resource

SOURCE = resource("icons", "app.svg")
SIZES = (16, 24, 32, 48, 64, 128, 256)


def render(size: int) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(SOURCE)).render(painter)
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))


def write_windows_icon(path: Path) -> None:
    *smaller, largest = map(render, SIZES)
    largest.save(path, sizes=[(size, size) for size in SIZES], append_images=smaller)


def write_macos_icon(path: Path) -> None:
    # The Dock's own icons leave about a tenth free on each side.
    canvas = Image.new("RGBA", (1024, 1024))
    canvas.paste(render(880), (72, 72))
    canvas.save(path)


def write_icon_theme(hicolor: Path) -> None:
    for size in SIZES:
        folder = hicolor / f"{size}x{size}" / "apps"
        folder.mkdir(parents=True)
        render(size).save(folder / f"{COMMAND}.png")
    scalable = hicolor / "scalable" / "apps"
    scalable.mkdir(parents=True)
    shutil.copyfile(SOURCE, scalable / f"{COMMAND}.svg")
