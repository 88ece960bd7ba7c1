"""Veils the text on which the panes agree."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
from PySide6.QtGui import QColor, QPainter

from inspector.analysis.diff.stretches import Comparison
from inspector.core.tokens import Integers
from inspector.gui import theme
from inspector.gui.text_view.flow import Line
from inspector.gui.text_view.painting import LEFT, TOP
from inspector.gui.text_view.rows import Type

_VEIL = 0.8


@dataclass(frozen=True)
class Agreed:
    """The ranges of bytes between the differences."""

    starts: Integers
    ends: Integers
    text_length: int

    @classmethod
    def within(cls, comparison: Comparison, start: int, end: int) -> "Agreed":
        found = comparison.around(start, end)
        edges = np.flatnonzero(np.diff(~found.differs, prepend=False, append=False))
        return cls(found.starts[edges[::2]], found.ends[edges[1::2] - 1], comparison.length)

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
        starts, ends = self.starts, self.ends
        if line.row is None:
            last = self.text_length - 1
            owners = [min(box.end - (box.end > box.start), last) for box in line.boxes]
            inside = starts.searchsorted(owners, "right") > ends.searchsorted(owners, "right")
            yield from ((box.left, box.right) for box in compress(line.boxes, inside))
            return
        for run in line.row.runs:
            offsets = run.offsets + line.base
            near = slice(ends.searchsorted(offsets[0], "right"), starts.searchsorted(offsets[-1]))
            xs = np.sort(np.interp([starts[near], ends[near]], offsets, run.xs), axis=0)
            yield from zip(*xs.tolist(), strict=True)
