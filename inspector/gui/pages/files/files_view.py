"""Files and folders: their totals, the costliest of them, and those that were left out."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QMenu, QStackedWidget, QWidget

from inspector.analysis.files import Counted, Reading
from inspector.analysis.folders import Skipped
from inspector.analysis.rewrites import TEXT_REWRITES
from inspector.core.locations import resource
from inspector.core.visible import counted
from inspector.gui.dispatch import single_shot
from inspector.gui.pages.files.survey import Survey
from inspector.gui.pages.files.table import Cell, Column, Table, size_text
from inspector.gui.pages.files.total_card import TotalCard
from inspector.gui.pages.files.tree import FileList, FileTree, Sheet
from inspector.gui.session import Session
from inspector.gui.widgets import dialogs
from inspector.gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    button,
    card,
    clear,
    column,
    label,
    literal,
    row,
)
from inspector.gui.widgets.feedback import Notice, ProgressLine
from inspector.gui.widgets.number_fields import whole_field
from inspector.gui.widgets.segmented import Segmented
from inspector.storage.tables import Row

_SORT_MS = 400  # rows that moved with every batch could not be read
_EXAMPLE = "An example: one declaration in many languages. Drop your own files or folders here."


class FilesView(QWidget):
    changed = Signal()
    paths_chosen = Signal()
    data_set_requested = Signal(object)

    def __init__(self, session: Session, survey: Survey) -> None:
        super().__init__()
        self._session, self._survey = session, survey
        self._paths: list[Path] = []
        self._window = whole_field("Context window", 128_000, 1)
        self._change = QComboBox(maxVisibleItems=20)
        self._change.setAccessibleName("What if")
        self._change.addItem("nothing changed", None)
        for name in TEXT_REWRITES:
            self._change.addItem(name, name)
        self._gitignore = QCheckBox("Follow .gitignore")
        self._gitignore.setChecked(True)
        self._gitignore.setAccessibleName("Follow .gitignore")
        self._notice, self._progress = Notice(closable=True), ProgressLine(survey.cancel)
        self._cards: list[TotalCard] = []
        self._card_row = row()
        self._summary = ElidedLabel(role="muted")
        self._summary.setAccessibleName("Files counted")
        self._sheet = Sheet(survey, self._window.value)
        self.tree, self.list = FileTree(self._sheet), FileList(self._sheet)
        self.skipped = Table("Skipped files")
        self._shown = Segmented("Show", {"tree": "Tree", "list": "All files", "skipped": "Skipped"})
        self._stack = QStackedWidget()
        self._sorter = single_shot(self, _SORT_MS, self._show_rows)
        self._lay_out()
        self._connect()

    def refresh(self, reading: Reading) -> None:
        paths = self._paths or [resource("udhr", "text")]
        self._survey.count(paths, reading, self._change.currentData(), self._gitignore.isChecked())
        self._show_totals()
        self._show_rows()

    def replace_paths(self, paths: list[Path]) -> None:
        earlier = sorted(set(self._paths) - set(paths))
        self._set_paths(paths)
        if earlier:
            keep = ("Count both", partial(self._set_paths, earlier + paths))
            self._notice.say("These replace the files that were here before.", "info", [keep])

    def save_state(self) -> dict[str, Any]:
        return {
            "paths": [str(path) for path in self._paths],
            "window": self._window.value(),
            "change": self._change.currentData(),
            "gitignore": self._gitignore.isChecked(),
            "shown": self._shown.value,
        }

    def restore_state(self, state: dict[str, Any]) -> None:
        self._paths = [Path(path) for path in state.get("paths", [])]
        self._window.setValue(state.get("window", self._window.value()))
        self._change.setCurrentIndex(max(self._change.findData(state.get("change")), 0))
        self._gitignore.setChecked(state.get("gitignore", True))
        self._shown.set_value(state.get("shown", ""))

    def _lay_out(self) -> None:
        for view in (self.tree, self.list, self.skipped):
            self._stack.addWidget(view)
        tools = row(
            button("Add a folder…", self._add_folder),
            button("Add files…", lambda: self._add(dialogs.choose_files(self, "Add files"))),
            self._gitignore,
            STRETCH,
            *(label("What if", "muted"), self._change, label("Window", "muted"), self._window),
        )
        top = row(
            self._shown,
            (self._summary, 1),
            self._progress,
            button("Count again", self._count_again, "link"),
            button("Export CSV…", self._export, "link"),
            button("Clear", lambda: self._set_paths([]), "link"),
        )
        results = card(top, (self._stack, 1), spacing=4, margin=8)
        self.setLayout(column(tools, self._notice, self._card_row, (results, 1)))

    def _connect(self) -> None:
        self._survey.started.connect(self._start_over)
        self._survey.grew.connect(self._add_counts)
        self._survey.ended.connect(self._finish)
        for signal in (
            self._window.valueChanged,
            self._change.currentIndexChanged,
            self._gitignore.toggled,
        ):
            signal.connect(self.changed)
        self._shown.changed.connect(self._show_rows)
        for view in (self.tree, self.list, self.skipped):
            view.opened.connect(self._open)
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(partial(self._show_menu, view))
        for header in (self.tree.header(), self.list.horizontalHeader()):
            header.setSectionsClickable(True)
            header.sectionClicked.connect(self._sort_by)

    def _set_paths(self, paths: list[Path]) -> None:
        paths = list(dict.fromkeys(path.absolute() for path in paths))
        chosen = set(paths)
        self._paths = [path for path in paths if chosen.isdisjoint(path.parents)]
        self._count_again()
        self.paths_chosen.emit()

    def _add(self, paths: list[Path]) -> None:
        if paths:
            self._set_paths(self._paths + paths)

    def _add_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Add a folder"):
            self._add([folder])

    def _count_again(self) -> None:
        self._notice.hide()
        self._survey.forget()
        self.changed.emit()

    def _start_over(self) -> None:
        clear(self._card_row)
        self._cards = [TotalCard(self._survey, i) for i in range(len(self._survey.lanes))]
        for total in self._cards:
            self._card_row.addWidget(total, 1)
        self._sheet.start_over()
        self.tree.start_over()
        self.list.fill([], [], lambda *_: Cell())
        self.skipped.fill([], [], lambda *_: Cell())

    def _add_counts(self, files: list[Counted]) -> None:
        self.tree.add(files)
        self._show_totals()
        if not self._sorter.isActive():
            self._sorter.start()

    def _finish(self) -> None:
        self._show_totals()
        self._show_rows()
        if self._survey.error:
            self._notice.report(self._survey.error)

    def _show_totals(self) -> None:
        survey = self._survey
        for total in self._cards:
            total.show_total(self._window.value())
        parts = [counted(len(survey.files), "file"), size_text(survey.size)]
        parts += [f"{len(survey.skipped):,} skipped"] * bool(survey.skipped)
        parts += ["stopped before the end"] * (not survey.running and not survey.complete)
        parts += [_EXAMPLE] * (not self._paths and not survey.running)
        self._summary.setText(" · ".join(parts))
        if not survey.running:
            self._progress.finish()
        elif survey.share is None:
            self._progress.advance("Looking for files")
        else:
            self._progress.advance(f"Counting {counted(survey.expected, 'file')}", survey.share)

    def _sort_by(self, section: int) -> None:
        self._sheet.sort_by(section)
        self._show_rows()

    def _show_rows(self) -> None:
        self._sorter.stop()
        if self._shown.value == "tree":
            self._stack.setCurrentWidget(self.tree)
            self.tree.show_sorted()
        elif self._shown.value == "list":
            self._stack.setCurrentWidget(self.list)
            self.list.show_sorted()
        else:
            self._stack.setCurrentWidget(self.skipped)
            self.skipped.fill(
                [Column("Name"), Column("Why it was skipped")],
                list(self._survey.skipped),
                lambda skip, section: Cell(skip.reason if section else self._sheet.name(skip.path)),
            )

    def _open(self, item: Path | Counted | Skipped) -> None:
        path = item if isinstance(item, Path) else item.path
        if path.is_dir():
            self._set_paths([path])
        elif path.is_file():
            self._session.open_requested.emit(path, self._survey.reading.encoding)

    def _show_menu(self, view: FileTree | Table, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if path := getattr(view.current_item, "path", view.current_item):
            words = "Count only this folder" if path.is_dir() else "Open in Compare"
            menu.addAction(words, partial(self._open, path))
            if path.is_file():
                menu.addAction("Count as a data set", partial(self.data_set_requested.emit, path))
            if path in self._paths:
                menu.addAction(
                    "Remove", lambda: self._set_paths([p for p in self._paths if p != path])
                )
        for section, heading in enumerate(self._sheet.columns if view is not self.skipped else []):
            if not heading.title.endswith("Change"):  # the header itself takes no keys
                menu.addAction(
                    literal(f"Sort by {heading.title.lstrip('↓↑ ')}"),
                    partial(self._sort_by, section),
                )
        menu.popup(view.viewport().mapToGlobal(point))

    def _export(self) -> None:
        survey = self._survey
        header = ["path", "bytes", *(lane.name for lane in survey.lanes)]
        header += [f"{lane.name} ({survey.change})" for lane in survey.lanes if survey.change]
        rows: list[Row] = [
            [str(f.path), f.size, *f.counts, *(f.rewritten or []), None] for f in survey.files
        ]
        rows += [[str(s.path), *[None] * (len(header) - 1), s.reason] for s in survey.skipped]
        dialogs.export_csv(self._session, self, "token-counts", [*header, "skipped"], rows)
