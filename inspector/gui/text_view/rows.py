"""Rows of text, and where each byte lies in them. Bytes count from the start of the segment."""

import unicodedata
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QStaticText

from inspector.core.visible import SPACE_SIGNS
from inspector.gui import theme

TAB_COLUMNS = 4


@dataclass(frozen=True, eq=False)
class Type:
    """One size of the fixed-pitch font."""

    font: QFont
    metrics: QFontMetricsF
    advance: float
    height: int
    baseline: int


@cache
def type_of(pixels: int) -> Type:
    font = theme.mono_font(pixels)
    metrics, height = QFontMetricsF(font), round(pixels * 1.67)
    baseline = round((height - metrics.height()) / 2 + metrics.ascent())
    return Type(font, metrics, metrics.horizontalAdvance("M" * 64) / 64, height, baseline)


@dataclass(frozen=True)
class Run:
    """A stretch in one direction: byte `offsets[i]` begins at `xs[i]`, and cells divide evenly."""

    offsets: Sequence[float]
    xs: Sequence[float]

    def place(self, byte: float) -> tuple[float, bool]:
        """The x of a byte, kept within the run, and whether that is inside a cell."""
        cell = bisect_right(self.offsets, byte, 1) - 1
        if byte <= self.offsets[cell] or cell == len(self.offsets) - 1:
            return self.xs[cell], False
        share = (byte - self.offsets[cell]) / (self.offsets[cell + 1] - self.offsets[cell])
        return self.xs[cell] + share * (self.xs[cell + 1] - self.xs[cell]), True


class TextRow(ABC):
    start: int
    end: int

    @property
    @abstractmethod
    def runs(self) -> list[Run]: ...

    @property
    @abstractmethod
    def signs(self) -> list[tuple[float, float, str]]:
        """The cell and the sign of each invisible character that `draw_spaces` leaves out."""

    @abstractmethod
    def draw(self, painter: QPainter, x: float, y: float) -> None: ...

    def draw_spaces(self, painter: QPainter, x: float, y: float) -> None:  # noqa: B027
        """Rows that can do so draw all their space dots in one call."""

    def stretches(self, start: float, end: float) -> list[tuple[float, float]]:
        """The left and right edges of a range of bytes: several where the direction changes."""
        found = []
        for run in self.runs:
            if start < run.offsets[-1] and end > run.offsets[0]:
                left, right = sorted((run.place(start)[0], run.place(end)[0]))
                found.append((left, right))
        return found

    def byte_at(self, x: float) -> float:
        if not self.runs:
            return self.start
        run = min(self.runs, key=lambda r: max(min(r.xs) - x, x - max(r.xs)))
        order = slice(None, None, 1 if run.xs[0] <= run.xs[-1] else -1)
        return float(np.interp(x, run.xs[order], run.offsets[order]))


@lru_cache(4096)
def static_text(text: str, face: Type) -> QStaticText:
    prepared = QStaticText(text)
    prepared.setTextFormat(Qt.TextFormat.PlainText)
    prepared.prepare(font=face.font)
    return prepared


@cache
def fills_one_cell(character: str, face: Type) -> bool:
    """Whether plain arithmetic places this character, which saves shaping."""
    if character.isascii():
        return character.isprintable() or character in "\t\r\n"
    simple = character < "\u0530" or "\u2010" <= character <= "\u27bf"
    return (
        simple
        and unicodedata.category(character)[0] in "LNPS"
        and unicodedata.east_asian_width(character) != "W"
        and face.metrics.inFontUcs4(ord(character))
        and abs(face.metrics.horizontalAdvance(character) - face.advance) < 0.02
    )


_BLANKED = str.maketrans({"\t": " " * TAB_COLUMNS, "\r": " ", "\n": " "})


@cache
def _edges(cells: int, advance: float) -> list[float]:
    return [cell * advance for cell in range(cells + 1)]


class PlainRow(TextRow):
    def __init__(self, text: str, start: int, face: Type) -> None:
        self._text, self._face = text, face
        self.start, self.end = start, start + len(text.encode())

    @cached_property
    def runs(self) -> list[Run]:
        if not self._text:
            return []
        advance = self._face.advance
        if self._text.isascii() and "\t" not in self._text:
            xs = _edges(len(self._text), advance)
            return [Run(range(self.start, self.end + 1), xs)]
        widths = (advance * TAB_COLUMNS if c == "\t" else advance for c in self._text)
        offsets = accumulate(map(len, map(str.encode, self._text)), initial=self.start)
        return [Run(list(offsets), list(accumulate(widths, initial=0.0)))]

    @cached_property
    def signs(self) -> list[tuple[float, float, str]]:
        special = [(i, c) for i, c in enumerate(self._text) if c < " "]
        return [(self.runs[0].xs[i], self.runs[0].xs[i + 1], SPACE_SIGNS[c]) for i, c in special]

    @cached_property
    def _letters(self) -> QStaticText:
        return static_text(self._text.translate(_BLANKED), self._face)

    @cached_property
    def _dots(self) -> QStaticText:
        dots = "".join("·" if c == " " else c if c < " " else " " for c in self._text)
        return static_text(dots.translate(_BLANKED), self._face)

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        draw_static(painter, x, y, self._letters, self._face)

    def draw_spaces(self, painter: QPainter, x: float, y: float) -> None:
        draw_static(painter, x, y, self._dots, self._face)


def draw_static(painter: QPainter, x: float, y: float, text: QStaticText, face: Type) -> None:
    painter.drawStaticText(QPointF(x, y + face.baseline - face.metrics.ascent()), text)


def plain_rows(text: str, columns: int, face: Type) -> list[TextRow]:
    """Wrap before a space, which most tokenizers give to the word after it."""
    rows: list[TextRow] = []
    position = byte = 0
    while position < len(text) or not rows:
        fits = columns
        while (extra := text.count("\t", position, position + fits)) and fits > 1:
            if fits + extra * (TAB_COLUMNS - 1) <= columns:
                break
            fits -= 1
        stop = position + fits
        if text[stop : stop + 1] == "\n":
            stop += 1  # there is room for this sign in the margin
        elif stop < len(text):
            space = text.rfind(" ", position + fits // 3, stop + 1)
            stop = space if space > position else stop
        rows.append(PlainRow(text[position:stop], byte, face))
        position, byte = stop, rows[-1].end
    return rows
