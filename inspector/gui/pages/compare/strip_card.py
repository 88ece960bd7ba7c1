"""The card around the aligned strip, which folds to its title."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from inspector.gui.pages.compare.strip import Strip
from inspector.gui.widgets.basics import (
    ElidedLabel,
    button,
    column,
    icon,
    row,
    scrolling,
    set_role,
)

_FOLDED_HEIGHT = 30


class StripCard(QFrame):
    folded = Signal()  # or unfolded

    def __init__(self, strip: Strip) -> None:
        super().__init__()
        set_role(self, "card")
        self.strip = strip
        self.fold = button("Aligned", lambda: self.set_open(not self.is_open), "link")
        self.subtitle = ElidedLabel("every tokenizer on one byte axis", "muted")
        self._area = scrolling(strip, "Aligned strip")
        self._area.setMinimumHeight(40)
        layout = column(row(self.fold, (self.subtitle, 1), spacing=4), (self._area, 1), spacing=0)
        layout.setContentsMargins(4, 2, 8, 2)
        self._area.setViewportMargins(7, 0, 0, 0)
        self.setLayout(layout)
        self.is_open = True

    @property
    def wanted_height(self) -> int:
        return _FOLDED_HEIGHT + (min(self.strip.height(), 230) + 4) * self.is_open

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self.fold.setIcon(icon("down" if is_open else "right"))
        self._area.setVisible(is_open)
        self.setMaximumHeight(_FOLDED_HEIGHT + (self.strip.height() + 4) * is_open)
        self.folded.emit()
