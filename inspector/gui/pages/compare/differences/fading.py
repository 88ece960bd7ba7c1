"""Veils the text on which the panes agree."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor, QPainter

from inspector.analysis.diff.stretches import Comparison
from inspector.gui import theme
from inspector.gui.text_view.flow import Line
from inspector.gui.text_view.painting import LEFT, TOP
from inspector.gui.text_view.rows import Type

_VEIL = 0.8


@dataclass(frozen=True)
class Agreed:
    """The ranges of bytes between the differences."""

    starts: list[int]
    ends: list[int]
    text_length: int

    @classmethod
    def within(cls, comparison: Comparison, start: int, end: int) -> "Agreed":
        found = comparison.around(start, end)
        edges = np.flatnonzero(np.diff(~found.differs, prepend=False, append=False))
        starts, ends = found.starts[edges[::2]], found.ends[edges[1::2] - 1]
        return cls(starts.tolist(), ends.tolist(), comparison.length)

    def fade(self, painter: QPainter, lines: list[Line], face: Type) -> None:
        veil = QColor(theme.colors().card)
        veil.setAlphaF(_VEIL)
        for number, line in enumerate(lines):
            y = TOP + number * face.height
            for left, right in self._places(line):
                painter.fillRect(
                    LEFT + round(left), y, round(right) - round(left), face.height, veil
                )

    def _places(self, line: Line) -> Iterator[tuple[float, float]]:
        """The left and right edges of the ranges in one line."""
        if line.row:
            near = slice(bisect_right(self.ends, line.start), bisect_left(self.starts, line.end))
            for start, end in zip(self.starts[near], self.ends[near], strict=True):
                yield from line.stretches(start, end)
            return
        for box in line.boxes:
            owner = min(box.end - (box.end > box.start), self.text_length - 1)
            if bisect_right(self.starts, owner) > bisect_right(self.ends, owner):
                yield box.left, box.right
