"""A few tokens as a row of coloured chips, for short texts and table cells."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from inspector.core.kind import Kind
from inspector.core.tokens import Token
from inspector.core.visible import visible
from inspector.gui import theme
from inspector.gui.widgets.basics import tooltip

KIND_WORDS = {
    Kind.ORDINARY: "ordinary",
    Kind.PARTIAL: "part of a character",
    Kind.SPECIAL: "special",
    Kind.UNKNOWN: "unknown",
}
_LABEL_CHARACTERS = 60
_GAP = 2


def chip_label(token: Token) -> str:
    """The token's text with white space shown, or its bytes if they are no whole characters."""
    data = token.data[: 4 * (_LABEL_CHARACTERS + 1)]  # one word can be megabytes long
    words = data.hex(" ").upper() if token.kind == Kind.PARTIAL else visible(data)
    return words if len(words) <= _LABEL_CHARACTERS else words[:_LABEL_CHARACTERS] + "…"


def token_tooltip(token: Token) -> str:
    lines = [chip_label(token), "" if token.id is None else f"ID {token.id}"]
    lines += [KIND_WORDS[token.kind]] * (token.kind != Kind.ORDINARY)
    lines += ["added by the tokenizer"] * (token.start == token.end)
    lines += ["the text here was changed"] * token.changed
    return tooltip("\n".join(filter(None, lines)))


def paint_chip(painter: QPainter, box: QRectF, fill: QColor, words: str = "") -> None:
    """In the painter's font."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(theme.colors().text)
    if words:
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, words)


def paint_outline(painter: QPainter, box: QRectF, color: QColor) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    pen = painter.pen()
    pen.setStyle(Qt.PenStyle.SolidLine)
    pen.setColor(color)
    pen.setWidthF(1.4)
    painter.save()
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, 3, 3)
    painter.restore()


class ChipLayout:
    """Where each chip goes. Without a width they stay on one line. Delegates can use it too."""

    def __init__(
        self, tokens: Sequence[Token], pixels: int, width: float | None = None, ids: bool = False
    ) -> None:
        self.tokens, self._ids = tokens, ids
        self._font, self._id_font = (
            theme.mono_font(pixels),
            theme.mono_font(max(9, pixels * 3 // 4)),
        )
        metrics, id_metrics = QFontMetricsF(self._font), QFontMetricsF(self._id_font)
        self._line = round(pixels * 1.65)
        height = self._line + (id_metrics.height() if ids else 0)
        self.boxes: list[QRectF] = []
        x = y = 0.0
        for token in tokens:
            needed = metrics.horizontalAdvance(chip_label(token))
            if ids and token.id is not None:
                needed = max(needed, id_metrics.horizontalAdvance(str(token.id)))
            needed = min(round(needed + pixels * 0.5), width or 1e9)
            if width and x and x + needed > width:
                x, y = 0, y + height + _GAP
            self.boxes.append(QRectF(x, y, needed, height))
            x += needed + _GAP
        right = max((box.right() for box in self.boxes), default=0)
        self.size = QSize(round(right), round(y + height))

    def index_at(self, point: QPointF) -> int | None:
        return next((i for i, box in enumerate(self.boxes) if box.contains(point)), None)

    def paint(self, painter: QPainter, origin: QPointF) -> None:
        colors = theme.colors()
        for token, place in zip(self.tokens, self.boxes, strict=True):
            box = place.translated(origin)
            paint_chip(painter, box, colors.token(token.index, token.kind))
            painter.setFont(self._font)
            line = QRectF(box.x(), box.y(), box.width(), self._line)
            words = painter.fontMetrics().elidedText(
                chip_label(token), Qt.TextElideMode.ElideRight, int(box.width())
            )
            painter.drawText(line, Qt.AlignmentFlag.AlignCenter, words)
            if self._ids and token.id is not None:
                painter.setFont(self._id_font)
                below = box.adjusted(0, self._line - 4, 0, 0)
                painter.drawText(below, Qt.AlignmentFlag.AlignCenter, str(token.id))


class TokenChips(QWidget):
    clicked = Signal(object)  # the Token

    def __init__(self, name: str, *, ids: bool = False, wrap: bool = True) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(wrap)
        self.setSizePolicy(policy)
        self.tokens: Sequence[Token] = ()
        self._pixels, self._ids, self._wrap = theme.TEXT_PIXELS, ids, wrap
        self._chosen = 0

    def set_tokens(self, tokens: Sequence[Token], pixels: int = theme.TEXT_PIXELS) -> None:
        self.tokens, self._pixels, self._chosen = tokens, pixels, 0
        self.setAccessibleDescription(" | ".join(map(chip_label, tokens)))
        self.updateGeometry()
        self.update()

    def _layout(self, width: int | None) -> ChipLayout:
        return ChipLayout(self.tokens, self._pixels, width if self._wrap else None, self._ids)

    def sizeHint(self) -> QSize:
        return self._layout(None).size

    def minimumSizeHint(self) -> QSize:
        return QSize(20, self.sizeHint().height()) if self._wrap else self.sizeHint()

    def heightForWidth(self, width: int) -> int:
        return self._layout(width).size.height()

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = self._layout(self.width())
        with QPainter(self) as painter:
            layout.paint(painter, QPointF())
            if self.hasFocus() and self.tokens:
                box = layout.boxes[self._chosen].adjusted(1, 1, -1, -1)
                paint_outline(painter, box, theme.colors().text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose(self._layout(self.width()).index_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Space: 0,
            Qt.Key.Key_Return: 0,
        }
        step = steps.get(Qt.Key(event.key()))
        if step is None or not self.tokens:
            super().keyPressEvent(event)
        else:
            self._choose((self._chosen + step) % len(self.tokens))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            index = self._layout(self.width()).index_at(QPointF(event.pos()))
            words = "" if index is None else token_tooltip(self.tokens[index])
            QToolTip.showText(event.globalPos(), words, self)
            return True
        return super().event(event)

    def _choose(self, index: int | None) -> None:
        if index is not None:
            self._chosen = index
            self.update()
            self.clicked.emit(self.tokens[index])
