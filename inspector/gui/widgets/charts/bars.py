"""Horizontal bars, in groups."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF, QSize

from inspector.gui.theme import ui_font
from inspector.gui.widgets.charts.axes import Axis, Format, plain
from inspector.gui.widgets.charts.canvas import (
    CENTER,
    LINE,
    RIGHT,
    Canvas,
    Swatch,
    legend_height,
    text_width,
)
from inspector.gui.widgets.charts.chart import Chart, Item

LOSSY_LABEL = "unknown or dropped text"
_GROUP_GAP = 8
_TOLD_BY_COLOR = 4  # with more series than this, each bar gets its name


@dataclass(frozen=True)
class Bars:
    """One bar in each group. No value is negative; None leaves the bar out."""

    name: str
    values: Sequence[float | None]
    color: int | Sequence[int] = 0  # in the theme's tokenizer colours: for all bars, or for each
    lossy: Sequence[bool] = ()  # these are hatched

    def is_lossy(self, group: int) -> bool:
        return bool(self.lossy) and self.lossy[group]

    def color_of(self, group: int) -> int:
        return self.color if isinstance(self.color, int) else self.color[group]


class BarChart(Chart):
    """An item is (group, series). The chart is as high as its bars need."""

    _groups: Sequence[str] = ()
    _series: Sequence[Bars] = ()
    _title = ""

    def set_data(
        self,
        groups: Sequence[str],
        series: Sequence[Bars],
        *,
        title: str = "",
        value_format: Format = plain,
        reference: float | None = None,
        lossy_label: str = LOSSY_LABEL,
    ) -> None:
        """`title` names the axis, and `reference` is a dashed line across it."""
        self._groups, self._series, self._title = groups, series, title
        self._format, self._reference, self._lossy_label = value_format, reference, lossy_label
        self.data_changed()

    def describe(self, item: Item) -> str:
        group, bars = item[0], self._series[item[1]]
        lines = [self._groups[group], f"{bars.name}: {self._label(bars.values[group])}"]
        return "\n".join(lines + [self._lossy_label] * bars.is_lossy(group))

    def neighbour(self, item: Item, step: Item) -> Item:
        return divmod(item[0] * len(self._series) + item[1] + sum(step), len(self._series))

    def needed_height(self, width: float) -> float:
        axis = LINE * (1 + bool(self._title))
        return legend_height(self._legend(), width) + len(self._groups) * self._pitch + axis

    def figure_size(self) -> QSize:
        return QSize(720, round(self.needed_height(720)))

    def draw(self, canvas: Canvas) -> dict[Item, QRectF]:
        if not (self._groups and self._series):
            return {}
        named = [Swatch(b.name, canvas.series_color(b.color_of(0))) for b in self._series]
        hatched = [Swatch(self._lossy_label, canvas.colors.muted, True)] * self._any_lossy
        top = canvas.legend(named * (1 < len(named) <= _TOLD_BY_COLOR) + hatched)
        values = [value for bars in self._series for value in bars.values if value is not None]
        largest = max([0, *values, self._reference or 0])
        axis = Axis.linear(0, largest, whole=all(v == round(v) for v in values), widen=False)
        longest = min(max(text_width(bars.name) for bars in self._series), canvas.width * 0.2)
        names = (longest + 8) * (len(self._series) > _TOLD_BY_COLOR)
        left = min(max(map(text_width, self._groups)) + 10 + names, canvas.width * 0.4)
        width = canvas.width - left - text_width(self._label(largest)) - 10
        area = QRectF(left, top, width, len(self._groups) * self._pitch)
        self._draw_axis(canvas, area, axis)
        boxes = {}
        for group, name in enumerate(self._groups):
            band = QRectF(0, top + group * self._pitch, left - names - 8, self._pitch)
            canvas.text(band, name, RIGHT, canvas.colors.text)
            for number, bars in enumerate(self._series):
                y = band.top() + _GROUP_GAP / 2 + number * self._thickness
                boxes[group, number] = QRectF(left, y, canvas.width - left - 1, self._thickness)
                if boxes[group, number].intersects(canvas.exposed):
                    value = bars.values[group]
                    bar = QRectF(left, y + 1, axis.share(value or 0) * width, self._thickness - 2)
                    color = canvas.series_color(bars.color_of(group))
                    canvas.box(bar, color, hatched=bars.is_lossy(group))
                    after = QRectF(bar.right() + 4, y, canvas.width - bar.right(), self._thickness)
                    if names:
                        before = QRectF(left - names, y, names - 6, self._thickness)
                        canvas.text(before, bars.name, RIGHT, font=ui_font(11))
                    after.setWidth(text_width(self._label(value), ui_font(11)))
                    canvas.painter.fillRect(after, canvas.colors.card)  # no grid line through it
                    canvas.text(after, self._label(value), font=ui_font(11))
        return boxes

    def _draw_axis(self, canvas: Canvas, area: QRectF, axis: Axis) -> None:
        taken = 0.0
        for tick in axis.ticks:
            x, size = area.left() + axis.share(tick) * area.width(), text_width(self._format(tick))
            canvas.line(QLineF(x, area.top(), x, area.bottom()), canvas.colors.border)
            if x - size / 2 >= taken:
                below = QRectF(x - size / 2, area.bottom(), size, LINE)
                canvas.text(below, self._format(tick), CENTER)
                taken = below.right() + 6
        if self._reference is not None:
            x = area.left() + axis.share(self._reference) * area.width()
            canvas.line(QLineF(x, area.top(), x, area.bottom()), canvas.colors.muted, dashed=True)
        canvas.text(
            QRectF(area.left(), area.bottom() + LINE, area.width(), LINE), self._title, CENTER
        )

    def _label(self, value: float | None) -> str:
        return "–" if value is None else self._format(value)

    def _legend(self) -> list[str]:
        names = [bars.name for bars in self._series]
        names *= 1 < len(names) <= _TOLD_BY_COLOR
        return [*names, self._lossy_label] if self._any_lossy else names

    @property
    def _any_lossy(self) -> bool:
        return any(any(bars.lossy) for bars in self._series)

    @property
    def _thickness(self) -> int:
        return 18 if len(self._series) == 1 else 14

    @property
    def _pitch(self) -> int:
        return len(self._series) * self._thickness + _GROUP_GAP
