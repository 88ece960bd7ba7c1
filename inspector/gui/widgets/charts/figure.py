"""Charts as a figure for print: always dark on white, with a title and a caption."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QFontInfo,
    QFontMetrics,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator

from inspector.core.visible import printable
from inspector.gui.theme import LIGHT, mono_font, ui_font
from inspector.gui.widgets.charts.canvas import Canvas
from inspector.gui.widgets.charts.chart import Chart

FIGURE_ACTIONS = {".png": "Figure as PNG…", ".svg": "Figure as SVG…", ".pdf": "Figure as PDF…"}
_MARGIN = 16
_TITLE = 30
_SCREEN_DPI = 96
_PRINT_DPI = 300
_MAX_PIXELS = 50_000_000
_WRAPPED = Qt.TextFlag.TextWordWrap.value


def figure_bytes(
    charts: Chart | Sequence[tuple[str, Chart]], suffix: str, title: str = "", caption: str = ""
) -> bytes:
    """One chart, or several with their headings, as `.png` (300 dpi), `.svg` or `.pdf`."""
    figure = _Figure([("", charts)] if isinstance(charts, Chart) else charts, title, caption)
    buffer, size = QBuffer(), figure.size
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if suffix == ".svg":
        svg = QSvgGenerator()
        svg.setOutputDevice(buffer)
        svg.setResolution(_SCREEN_DPI)
        svg.setSize(size)
        svg.setViewBox(QRect(0, 0, size.width(), size.height()))
        svg.setTitle(printable(title))
        svg.setDescription(printable(caption))
        figure.paint(svg)
        return _with_fallback_fonts(bytes(buffer.data().data()))
    if suffix == ".pdf":
        pdf = QPdfWriter(buffer)
        pdf.setResolution(_SCREEN_DPI)
        points = size.toSizeF() * 72 / _SCREEN_DPI
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exact))
        pdf.setPageMargins(QMarginsF())
        figure.paint(pdf)
    else:
        scale = min(_PRINT_DPI / _SCREEN_DPI, (_MAX_PIXELS / size.width() / size.height()) ** 0.5)
        image = QImage(size * scale, QImage.Format.Format_RGB32)
        image.fill(LIGHT.card)
        image.setDevicePixelRatio(scale)
        figure.paint(image)
        image.setDotsPerMeterX(round(scale * _SCREEN_DPI / 0.0254))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        image.save(buffer, "PNG")  # type: ignore[call-overload]  # the stubs ask for bytes
    return bytes(buffer.data().data())


def _with_fallback_fonts(svg: bytes) -> bytes:
    """Qt names fonts such as "Sans Serif", which a browser does not know and sets in Times."""
    for font, generic in ((ui_font(), "sans-serif"), (mono_font(), "monospace")):
        families = f"'{html.escape(QFontInfo(font).family())}', {generic}"
        svg = svg.replace(
            f' font-family="{font.family()}"'.encode(), f' font-family="{families}"'.encode()
        )
    return svg


class _Figure:
    def __init__(self, charts: Sequence[tuple[str, Chart]], title: str, caption: str) -> None:
        self._charts, self._title, self._caption = charts, title, printable(caption)
        self._places: list[QRect] = []
        across = 2 if all(chart.figure_size().width() < 600 for _, chart in charts) else 1
        x, y, bottom = _MARGIN, _MARGIN + _TITLE * bool(title), 0
        for number, (heading, chart) in enumerate(charts):
            if number and number % across == 0:
                x, y = _MARGIN, bottom
            size = chart.figure_size()
            self._places.append(QRect(x, y + _TITLE * bool(heading), size.width(), size.height()))
            x += size.width() + 2 * _MARGIN
            bottom = max(bottom, self._places[-1].bottom() + _MARGIN)
        heading_width = QFontMetrics(ui_font(15, bold=True)).horizontalAdvance(title)
        width = max(min(heading_width + 2, 1200), *(p.right() - _MARGIN for p in self._places))
        room = QRect(_MARGIN, bottom - 6, width, 0)
        height = QFontMetrics(ui_font(11)).boundingRect(room, _WRAPPED, self._caption).height()
        self._caption_box = room.adjusted(0, 0, 0, height + 4)
        self.size = QSize(width + 2 * _MARGIN, bottom + (height + 10) * bool(caption))

    def paint(self, device: QPaintDevice) -> None:
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            whole = QRectF(0, 0, self.size.width(), self.size.height())
            painter.fillRect(whole, LIGHT.card)
            page = Canvas(painter, whole.width(), whole.height(), LIGHT, whole)
            line = QRectF(_MARGIN, _MARGIN - 6, whole.width() - 2 * _MARGIN, _TITLE)
            page.text(line, self._title, color=LIGHT.text, font=ui_font(15, bold=True))
            for (heading, chart), place in zip(self._charts, self._places, strict=True):
                line = QRectF(place.left(), place.top() - _TITLE, place.width(), _TITLE)
                page.text(line, heading, color=LIGHT.text, font=ui_font(bold=True))
                painter.save()
                painter.translate(place.topLeft())
                chart.draw(Canvas(painter, place.width(), place.height(), LIGHT, whole))
                painter.restore()
            painter.setFont(ui_font(11))
            painter.setPen(LIGHT.muted)
            painter.drawText(self._caption_box, _WRAPPED, self._caption)
