"""Rows for any script. The text is shaped whole and without formats, so no letter breaks apart."""

import unicodedata
from functools import cached_property

import numpy as np
import regex
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGlyphRun, QPainter, QTextLayout, QTextLine, QTextOption

from inspector.core.visible import SPACE_SIGNS
from inspector.gui.text_view.rows import TAB_COLUMNS, Run, TextRow, Type

INVISIBLE_SIGN = "□"
# Joiners, tags and Arabic number signs take part in shaping, so they stay where a letter has them.
_NEEDS_CELL = regex.compile(
    r"[\p{Cc}\p{Z}\ufffc\ufffe\u115f\u1160\u3164\uffa0]"
    r"|(?![\u200c\u200d\U000e0020-\U000e007f\p{Prepended_Concatenation_Mark}])\p{Cf}"
    r"|(?<=^|\s)[\p{Cf}\p{Variation_Selector}]"
)
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}\p{Bidi_Class=AN}]")


class _Paragraph:
    def __init__(self, text: str, width: float, face: Type) -> None:
        shown = list(text)
        hidden = {}
        for match in _NEEDS_CELL.finditer(text):
            i, character = match.start(), match.group()
            hidden[i] = _sign(character)
            # A run of real spaces would hang over the edge instead of wrapping.
            breaks = character == " " and i > 0 and text[i - 1] != " "
            shown[i] = " " if breaks else "\xa0" * (TAB_COLUMNS if character == "\t" else 1)
        units = np.cumsum([0, *(len(s) + (s > "\uffff") for s in shown)])
        offsets = np.cumsum([0, *(len(character.encode()) for character in text)])
        self.byte_of_unit = np.interp(np.arange(units[-1] + 1), units, offsets)
        self.signs = [(int(offsets[i]), int(offsets[i + 1]), sign) for i, sign in hidden.items()]
        self.face = face
        self.mixed = bool(_RIGHT_TO_LEFT.search(text))
        strong = (unicodedata.bidirectional(c) for c in text) if self.mixed else iter(())
        self.right_to_left = next((b for b in strong if b in ("L", "R", "AL")), "L") != "L"
        self.layout = self._lay_out("".join(shown), width)

    def _lay_out(self, shown: str, width: float) -> QTextLayout:
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        directions = Qt.LayoutDirection
        option.setTextDirection(
            directions.RightToLeft if self.right_to_left else directions.LeftToRight
        )
        if self.right_to_left:
            option.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
        layout = QTextLayout(shown, self.face.font)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            # The space at a wrap gets a cell beyond the line's end, which here is on the left.
            line.setPosition(QPointF(self.face.advance * self.right_to_left, 0))
        layout.endLayout()
        return layout


def _sign(character: str) -> str:
    if character in SPACE_SIGNS:
        return SPACE_SIGNS[character]
    return chr(0x2400 + ord(character)) if character < " " else INVISIBLE_SIGN


class ShapedRow(TextRow):
    def __init__(self, paragraph: _Paragraph, line: QTextLine) -> None:
        self._paragraph, self._line = paragraph, line
        self._first, self._stop = line.textStart(), line.textStart() + line.textLength()
        self.start = round(paragraph.byte_of_unit[self._first])
        self.end = round(paragraph.byte_of_unit[self._stop])

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        top = y + self._paragraph.face.baseline - self._line.ascent()
        self._line.draw(painter, QPointF(x, top))

    @cached_property
    def signs(self) -> list[tuple[float, float, str]]:
        return [
            (left, right, sign)
            for start, end, sign in self._paragraph.signs
            if self.start <= start < self.end
            for left, right in self.stretches(start, end)
        ]

    @cached_property
    def runs(self) -> list[Run]:
        graphemes = [self._first]
        while graphemes[-1] < self._stop:
            following = self._paragraph.layout.nextCursorPosition(graphemes[-1])
            graphemes.append(min(max(following, graphemes[-1] + 1), self._stop))
        stretches = (
            self._by_glyphs(graphemes) if self._paragraph.mixed else self._by_cursor(graphemes)
        )
        return [Run(self._paragraph.byte_of_unit[units].tolist(), xs) for units, xs in stretches]

    def _by_cursor(self, graphemes: list[int]) -> list[tuple[list[int], list[float]]]:
        xs: list[float] = [self._line.cursorToX(unit)[0] for unit in graphemes]  # type: ignore[index]
        if len(xs) > 1 and xs[-1] - xs[-2] < 1:
            xs[-1] = xs[-2] + self._paragraph.face.advance
        return [(graphemes, xs)]

    def _by_glyphs(self, graphemes: list[int]) -> list[tuple[list[int], list[float]]]:
        """`cursorToX` is wrong where the direction changes."""
        stretches: list[tuple[list[int], list[float]]] = []
        start, was_backward = graphemes[0], None
        for end in graphemes[1:]:
            glyphs = self._line.glyphRuns(start, end - start)
            split = any(g.flags() & QGlyphRun.GlyphRunFlag.SplitLigature for g in glyphs)
            if split and end < self._stop:
                continue
            begin, finish, backward = self._cell(glyphs, is_last=end == self._stop)
            if begin is None or finish is None:
                continue  # no glyph: its bytes join the next cell
            if backward == was_backward and abs(stretches[-1][1][-1] - begin) < 3:
                stretches[-1][0].append(end)
                stretches[-1][1].append(finish)
            else:
                stretches.append(([start, end], [begin, finish]))
            start, was_backward = end, backward
        return stretches

    def _cell(
        self, glyphs: list[QGlyphRun], is_last: bool
    ) -> tuple[float | None, float | None, bool]:
        boxes = [box for glyph in glyphs if (box := glyph.boundingRect()).width() > 0]
        if boxes:
            left, right = min(box.left() for box in boxes), max(box.right() for box in boxes)
            backward = glyphs[0].isRightToLeft()
        elif is_last:  # the space at a wrap has no width
            text, advance = self._line.naturalTextRect(), self._paragraph.face.advance
            backward = self._paragraph.right_to_left
            left = text.left() - advance if backward else text.right()
            right = left + advance
        else:
            return None, None, False
        return (right, left, True) if backward else (left, right, False)


def shaped_rows(text: str, columns: int, face: Type) -> list[TextRow]:
    paragraph = _Paragraph(text, (columns - 0.5) * face.advance, face)
    lines = map(paragraph.layout.lineAt, range(paragraph.layout.lineCount()))
    return [ShapedRow(paragraph, line) for line in lines]
