"""Round tick values, and the frame of a chart with two axes."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF

from inspector.gui.widgets.charts.canvas import CENTER, LINE, RIGHT, Canvas, text_width

Format = Callable[[float], str]


def plain(value: float) -> str:
    """`1,200`, `2.35`, `0.004`."""
    if value == round(value) or abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.3g}"


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: tuple[float, ...]
    log: bool = False

    @classmethod
    def linear(cls, low: float, high: float, *, whole: bool = False, widen: bool = True) -> "Axis":
        """`whole` keeps ticks off fractions; `widen` ends the axis on ticks."""
        high = high if high > low else low + 1
        rough = (high - low) / 6
        power = 10.0 ** math.floor(math.log10(rough))
        step = max(next(power * n for n in (1, 2, 5, 10) if power * n >= rough), whole)
        if widen:
            low, high = math.floor(low / step) * step, math.ceil(high / step - 1e-9) * step
        numbers = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return cls(low, high, tuple(round(number * step, 12) for number in numbers))

    @classmethod
    def logarithmic(cls, low: float, high: float) -> "Axis":
        high = high if high > low else low * 10
        factors = (1,) if high / low > 300 else (1, 2, 5)
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        ticks = [n * 10.0**p for p in powers for n in factors if low <= n * 10.0**p <= high]
        return cls(low, high, tuple(ticks) if len(ticks) > 1 else (low, high), log=True)

    def share(self, value: float) -> float:
        """How far along the axis this value lies, from 0 to 1."""
        if self.log:
            return math.log(max(value, self.low) / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Frame:
    area: QRectF
    x: Axis
    y: Axis

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(
            self.area.left() + self.x.share(x) * self.area.width(),
            self.area.bottom() - self.y.share(y) * self.area.height(),
        )


def draw_frame(
    canvas: Canvas,
    top: float,
    axes: tuple[Axis, Axis],
    titles: tuple[str, str],
    formats: tuple[Format, Format] = (plain, plain),
) -> Frame:
    """Grid lines, tick labels and titles, in all the room below `top`."""
    (x, y), (x_title, y_title), (x_format, y_format) = axes, titles, formats
    if y_title:
        canvas.text(QRectF(0, top, canvas.width, LINE), y_title)
    top += LINE * bool(y_title) + LINE / 2
    left = max(text_width(y_format(tick)) for tick in y.ticks) + 8
    right = text_width(x_format(x.ticks[-1])) / 2 + 4 if x.ticks else 4
    bottom = canvas.height - LINE * (1 + bool(x_title))
    frame = Frame(QRectF(left, top, canvas.width - left - right, max(bottom - top, 1)), x, y)
    taken = math.inf
    for tick in y.ticks:
        level = frame.point(x.low, tick).y()
        canvas.line(QLineF(left, level, frame.area.right(), level), canvas.colors.border)
        if taken - level >= 13:
            canvas.text(QRectF(0, level - LINE / 2, left - 6, LINE), y_format(tick), RIGHT)
            taken = level
    taken = -math.inf
    for tick in x.ticks:
        middle, size = frame.point(tick, y.low).x(), text_width(x_format(tick))
        if middle - size / 2 > taken + 6:
            canvas.line(QLineF(middle, bottom, middle, bottom + 3), canvas.colors.faint)
            canvas.text(QRectF(middle - size / 2, bottom + 2, size, LINE), x_format(tick), CENTER)
            taken = middle + size / 2
    canvas.text(QRectF(left, bottom + LINE, frame.area.width(), LINE), x_title, CENTER)
    return frame
