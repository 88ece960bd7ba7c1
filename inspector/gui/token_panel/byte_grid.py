"""A token's bytes, each as a character, in hex and in binary."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from inspector.core.visible import visible
from inspector.gui import theme
from inspector.gui.widgets.token_chips import paint_chip

MAX_BYTES = 128
_WIDTH, _HEIGHT, _GAP = 26, 56, 2


class ByteGrid(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Bytes")
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._data = b""

    def set_bytes(self, data: bytes) -> None:
        self._data = data[:MAX_BYTES]
        self.setAccessibleDescription(", ".join(f"{byte:02X} {byte:08b}" for byte in self._data))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(_WIDTH, _HEIGHT)

    def heightForWidth(self, width: int) -> int:
        return -(-len(self._data) // self._columns(width)) * (_HEIGHT + _GAP)

    def _columns(self, width: int) -> int:
        return max(1, (width + _GAP) // (_WIDTH + _GAP))

    def paintEvent(self, event: QPaintEvent) -> None:
        colors = theme.colors()
        with QPainter(self) as painter:
            for number, byte in enumerate(self._data):
                line, place = divmod(number, self._columns(self.width()))
                x, y = place * (_WIDTH + _GAP), line * (_HEIGHT + _GAP)
                paint_chip(painter, QRectF(x, y, _WIDTH, _HEIGHT), colors.inset)
                for words, top, pixels, color in (
                    (visible(chr(byte)) if byte < 0x80 else "", 1, 13, colors.text),
                    (f"{byte:02X}", 16, 11, colors.text),
                    (f"{byte >> 4:04b}", 30, 9, colors.muted),
                    (f"{byte & 15:04b}", 40, 9, colors.muted),
                ):
                    painter.setFont(theme.mono_font(pixels))
                    painter.setPen(color)
                    painter.drawText(
                        QRectF(x, y + top, _WIDTH, 16), Qt.AlignmentFlag.AlignCenter, words
                    )
