"""The tools above the panes: a group at the left and one at the right."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from inspector.gui.widgets.basics import STRETCH, row

_SPACING = 6


class ToolBar(QWidget):
    """In a narrow window the groups take a line each."""

    def __init__(self) -> None:
        super().__init__()
        self.left, self.right = row(spacing=_SPACING), row(spacing=_SPACING)
        groups = row(self.left, STRETCH, spacing=0), row(STRETCH, self.right, spacing=0)
        self._lines = row(*groups, spacing=_SPACING)
        self.setLayout(self._lines)
        self.setMinimumWidth(1)  # until the tools are there

    def resizeEvent(self, event: QResizeEvent) -> None:
        widths = [group.minimumSize().width() for group in (self.left, self.right)]
        self.setMinimumWidth(max(widths))  # in place of the layout's, which is their sum
        fits, directions = sum(widths) + _SPACING <= self.width(), QBoxLayout.Direction
        self._lines.setDirection(directions.LeftToRight if fits else directions.TopToBottom)
