"""Rows against columns with headings. Subclasses say what is in a cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QLineF, QRectF, QSize
from PySide6.QtGui import QFont

from inspector.gui.theme import mono_font, ui_font
from inspector.gui.widgets.charts.canvas import LINE, Canvas, text_width
from inspector.gui.widgets.charts.chart import HEADER, Chart, Item

PADDING = 6
_DOT = 14
_FIGURE_COLUMN = 220


@dataclass(frozen=True)
class Heading:
    label: str
    note: str = ""
    color: int | None = None  # a tokenizer's, for its dot
    mono: bool = False

    @property
    def font(self) -> QFont:
        return mono_font() if self.mono else ui_font(bold=self.color is not None)

    @property
    def width(self) -> float:
        dot = _DOT * (self.color is not None)
        return dot + max(text_width(self.label, self.font), text_width(self.note))

    @property
    def height(self) -> float:
        return LINE + 16 * bool(self.note)


class Grid(Chart):
    ruled = True
    rows: Sequence[Heading] = ()
    columns: Sequence[Heading] = ()

    def cell_height(self, item: Item, width: float) -> float:
        raise NotImplementedError

    def draw_cell(self, canvas: Canvas, item: Item, box: QRectF) -> None:
        raise NotImplementedError

    def set_headings(self, rows: Sequence[Heading], columns: Sequence[Heading]) -> None:
        """Call this last, when the cells are in place."""
        self.rows, self.columns = rows, columns
        self._edges: dict[float, list[float]] = {}
        self._widest = max((heading.width for heading in rows), default=0) + 2 * PADDING
        if self.selected and (self.selected[0] >= len(rows) or self.selected[1] >= len(columns)):
            self.selected = None
        self.data_changed()

    def needed_height(self, width: float) -> float:
        return self._row_edges(width)[-1] + 1 if self.rows and self.columns else 0

    def figure_size(self) -> QSize:
        width = max(720, round(min(self._widest, 300) + _FIGURE_COLUMN * len(self.columns)))
        return QSize(width, round(self.needed_height(width)))

    def draw(self, canvas: Canvas) -> dict[Item, QRectF]:
        if not (self.rows and self.columns):
            return {}
        edges, (left, pitch) = self._row_edges(canvas.width), self._across(canvas.width)
        boxes = {}
        for row, heading in enumerate(self.rows):
            band = QRectF(0, edges[row], canvas.width, edges[row + 1] - edges[row])
            for column in range(len(self.columns)):
                boxes[row, column] = QRectF(left + column * pitch, band.top(), pitch, band.height())
            if not band.intersects(canvas.exposed):
                continue
            if self.ruled:
                canvas.line(QLineF(band.bottomLeft(), band.bottomRight()), canvas.colors.inset)
            _draw_heading(
                canvas, heading, 0, band.center().y() - heading.height / 2, left - PADDING
            )
            for column in range(len(self.columns)):
                inside = boxes[row, column].adjusted(PADDING, PADDING, -PADDING, -PADDING)
                self.draw_cell(canvas, (row, column), inside)
        header = boxes[HEADER] = QRectF(0, canvas.scrolled, canvas.width, edges[0])
        canvas.painter.fillRect(header, canvas.colors.card)
        for column, heading in enumerate(self.columns):
            x = left + column * pitch + PADDING
            _draw_heading(canvas, heading, x, header.top(), pitch - PADDING)
        canvas.line(QLineF(header.bottomLeft(), header.bottomRight()), canvas.colors.border)
        return boxes

    def _across(self, width: float) -> tuple[float, float]:
        """The width of the rows' headings, and that of a column."""
        left = min(self._widest, width * 0.27)
        return left, max((width - left - 1) // len(self.columns), 4 * PADDING)

    def _row_edges(self, width: float) -> list[float]:
        if width not in self._edges:
            inside, columns = self._across(width)[1] - 2 * PADDING, range(len(self.columns))
            heights = (
                max(heading.height, *(self.cell_height((row, c), inside) for c in columns))
                + 2 * PADDING
                for row, heading in enumerate(self.rows)
            )
            header = max(heading.height for heading in self.columns) + PADDING
            self._edges = {width: list(accumulate(heights, initial=header))}
        return self._edges[width]


def _draw_heading(canvas: Canvas, heading: Heading, x: float, y: float, width: float) -> None:
    if heading.color is not None:
        canvas.box(QRectF(x, y + LINE / 2 - 4, 8, 8), canvas.series_color(heading.color), 4)
        x, width = x + _DOT, width - _DOT
    line = QRectF(x, y, width, LINE)
    canvas.text(line, heading.label, color=canvas.colors.text, font=heading.font)
    canvas.text(line.translated(0, 16), heading.note)
