"""Naming and choosing the loaded tokenizers, each in its colour."""

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QComboBox, QWidget

from inspector.core.visible import printable
from inspector.gui.lane import Lane
from inspector.gui.session import Session
from inspector.gui.track import Track
from inspector.gui.widgets.basics import ElidedLabel, LabelRole, row


def paint_dot(painter: QPainter, centre: QPointF, color: QColor, radius: float = 4) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawEllipse(centre, radius, radius)
    painter.restore()


def dot_icon(color: QColor) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_dot(painter, QPointF(32, 32), color, 17)
    return QIcon(pixmap)


class Dot(QWidget):
    def __init__(self, track: Track) -> None:
        super().__init__()
        self._track = track
        self.setFixedSize(QSize(10, 10))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_dot(painter, QPointF(5, 5), self._track.color)


class LaneName(QWidget):
    """A tokenizer's dot and name."""

    def __init__(self, track: Track, role: LabelRole = "") -> None:
        super().__init__()
        self.setLayout(row(Dot(track), (ElidedLabel(printable(track.label), role), 1), spacing=5))


class LaneChooser(QComboBox):
    """One of the tokenizers that have loaded. It follows the session by itself."""

    chosen = Signal()

    def __init__(self, session: Session, name: str = "Tokenizer") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(240)
        self._session = session
        self._lanes: list[Lane] = []
        self._wanted: Lane | None = None
        self._refill()
        session.lanes_changed.connect(self._refill)
        session.settings_changed.connect(self._refill)
        self.currentIndexChanged.connect(self._changed)

    @property
    def lane(self) -> Lane | None:
        return self._lanes[self.currentIndex()] if self._lanes else None

    def set_lane(self, lane: Lane) -> None:
        """It may still be loading."""
        self._wanted = lane
        self._refill()

    def _changed(self) -> None:
        self._wanted = self.lane
        self.chosen.emit()

    def _refill(self) -> None:
        before = self.lane
        self._lanes = self._session.ready_lanes
        self.blockSignals(True)
        self.clear()
        for lane in self._lanes:
            self.addItem(dot_icon(lane.color), printable(lane.label))
        self.setCurrentIndex(self._lanes.index(self._wanted) if self._wanted in self._lanes else 0)
        self.blockSignals(False)
        if self.lane is not before:
            self.chosen.emit()
