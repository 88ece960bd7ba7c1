"""Tokens on held-out text against vocabulary size, with the loaded tokenizers as marks."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout

from inspector.analysis.train.corpus import Source
from inspector.analysis.train.curve import Curve, Point, measure_all, size_curve
from inspector.backends.training.recipe import Recipe
from inspector.core.errors import InspectorError
from inspector.core.locations import user_folder
from inspector.core.visible import counted, printable
from inspector.gui.jobs import Job
from inspector.gui.lane import Lane
from inspector.gui.session import Session
from inspector.gui.widgets import basics, dialogs
from inspector.gui.widgets.basics import STRETCH, ElidedLabel, column, label, row, tooltip
from inspector.gui.widgets.charts import FIGURE_FILTERS, Line, LineChart, Mark, figure_bytes
from inspector.gui.widgets.feedback import Notice, ProgressLine

_KEPT_CURVES = 4
_TITLE = "Tokens on held-out text"
_LOSSY = "Lossy: unknown tokens or dropped line ends make this count look better than it is."


@dataclass
class _Run:
    name: str
    color: int
    size: int
    curve: Curve | None = None


class ComparisonCard(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        basics.set_role(self, "card")
        self._session = session
        self._runs: list[_Run] = []  # on the same text; the newest is last
        self._lanes: list[Lane] = []
        self._marks: list[tuple[str, int, Point]] = []
        self._curve_job = Job(session, self, self._finish, self._refuse, self._take_curve)
        self._marks_job = Job(session, self, self._take_marks, self._refuse)
        self._about = ElidedLabel(role="muted")
        self.chart = LineChart("Tokens against vocabulary size")
        self._table = QGridLayout()
        self._table.setHorizontalSpacing(12)
        self._footnote = label(role="small", wrap=True)
        self._progress, self._notice = ProgressLine(self.cancel), Notice()
        self._export, menu = basics.menu_button("Export")
        for suffix in FIGURE_FILTERS:
            menu.addAction(f"Chart as {suffix[1:].upper()}…", partial(self._export_chart, suffix))
        side = basics.holder(column(self._table, self._footnote, STRETCH))
        side.setFixedWidth(300)
        self._results = basics.holder(row((self.chart, 1), side, spacing=16))
        top = row(label(_TITLE, "heading"), (self._about, 1), self._export)
        self.setLayout(
            column(top, self._notice, (self._results, 99), STRETCH, self._progress, margin=12)
        )

    def start(self, source: Source, recipe: Recipe, name: str, color: int) -> None:
        self._runs = [run for run in self._runs if run.curve][1 - _KEPT_CURVES :]
        self._runs.append(_Run(name, color, recipe.size))
        self._notice.say("")
        self._results.hide()
        self._export.setEnabled(False)
        self._progress.advance("Training again at other sizes…")
        self._curve_job.run(size_curve, source, recipe)

    def cancel(self) -> None:
        self._curve_job.cancel()
        self._progress.finish()

    def measure_lanes(self) -> None:
        """A tokenizer that was trained here may have seen the held-out text, so it gets no mark."""
        curve = self._runs[-1].curve if self._runs else None
        lanes = [
            x for x in self._session.ready_lanes if Path(x.name).parent != user_folder("trained")
        ]
        self._lanes = [lane for lane in lanes if lane.vocabulary and lane.vocabulary.has_ids]
        if curve:
            self._marks_job.run(measure_all, [lane.spec for lane in self._lanes], curve.held_out)

    def _take_curve(self, curve: Curve) -> None:
        is_first = self._runs[-1].curve is None
        self._runs[-1].curve = curve
        if is_first:
            self._runs = [r for r in self._runs if r.curve and r.curve.held_out == curve.held_out]
            self._marks = []
            self.measure_lanes()
        self._show()

    def _finish(self, curve: Curve) -> None:
        self._take_curve(curve)
        self._progress.finish()

    def _refuse(self, error: InspectorError) -> None:
        self._progress.finish()
        self._notice.say(str(error), "warn")

    def _take_marks(self, points: list[Point]) -> None:
        pairs = zip(self._lanes, points, strict=False)
        self._marks = [(lane.label, lane.color_index, point) for lane, point in pairs]
        self._show()

    def _show(self) -> None:
        curves = [(run, run.curve) for run in self._runs if run.curve]
        if not curves or self._runs[-1].curve is None:
            return
        size = counted(len(curves[-1][1].held_out), "byte")
        self._about.setText(f"{size} that were kept out of training. Fewer is better.")
        self.chart.set_data(
            [Line(r.name, [(p.size, p.tokens) for p in c.points], r.color) for r, c in curves],
            x_title="Vocabulary size",
            y_title="Tokens",
            log_x=True,
            marks=[
                Mark(printable(name), p.size, p.tokens, color) for name, color, p in self._marks
            ],
        )
        own = [(run.name, curve.nearest(run.size)) for run, curve in reversed(curves)]
        self._fill_table(own + [(name, point) for name, _, point in self._marks])
        self._results.show()
        self._export.setEnabled(True)

    def _fill_table(self, rows: list[tuple[str, Point]]) -> None:
        basics.clear(self._table)
        right, first = Qt.AlignmentFlag.AlignRight, rows[0][1]
        for place, heading in enumerate(("Size", "Tokens"), 1):
            self._table.addWidget(label(heading, "small"), 0, place, right)
        for number, (name, point) in enumerate(rows, 1):
            count = label(f"{point.tokens:,}")
            count.setAccessibleName(f"{name} held-out tokens")
            change = f"{point.tokens / (first.tokens or 1) - 1:+.0%}".replace("-", "−")
            title = ElidedLabel(
                printable(name) + "*" * point.lossy, "" if number > 1 else "heading"
            )
            count.setToolTip(tooltip(counted(point.unknown, "unknown token") * bool(point.unknown)))
            self._table.addWidget(title, number, 0)
            self._table.addWidget(label(f"{point.size:,}", "muted"), number, 1, right)
            self._table.addWidget(count, number, 2, right)
            self._table.addWidget(label(change * (number > 1), "muted"), number, 3, right)
        self._table.setColumnStretch(0, 1)
        self._footnote.setText(f"* {_LOSSY}" * any(point.lossy for _, point in rows))

    def _export_chart(self, suffix: str) -> None:
        figure = figure_bytes(self.chart, suffix, _TITLE, self._about.text())
        dialogs.export(self._session, self, f"vocabulary-size{suffix}", lambda: figure)
