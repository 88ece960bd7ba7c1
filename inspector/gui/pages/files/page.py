"""The page's three views, and what goes to which."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QStackedWidget

from inspector.analysis.datasets import kind_of
from inspector.analysis.files import Reading
from inspector.gui.files.encoding_dialog import ENCODINGS
from inspector.gui.pages.base import Page
from inspector.gui.pages.files.cost_view import CostView
from inspector.gui.pages.files.data_set_view import DataSetView
from inspector.gui.pages.files.files_view import FilesView
from inspector.gui.pages.files.survey import Survey
from inspector.gui.session import Session
from inspector.gui.widgets.basics import STRETCH, column, label, row
from inspector.gui.widgets.segmented import Segmented


class FilesPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.survey = Survey(session, self)
        self.files = FilesView(session, self.survey)
        self.data_set = DataSetView(session)
        self.cost = CostView(session, self.survey)
        self._views: dict[str, FilesView | DataSetView | CostView] = {
            "files": self.files,
            "data_set": self.data_set,
            "cost": self.cost,
        }
        self._choice = Segmented(
            "View", {"files": "Files", "data_set": "Data set", "cost": "Fit and cost"}
        )
        self._encoding = QComboBox()
        self._encoding.setAccessibleName("Encoding of the files")
        for name in dict.fromkeys(["utf-8", *ENCODINGS]):
            self._encoding.addItem(name.upper(), name)
        self._stack = QStackedWidget()
        for view in self._views.values():
            self._stack.addWidget(view)
            view.changed.connect(self.invalidate)
        top = row(self._choice, STRETCH, label("Read files as", "muted"), self._encoding)
        self.setLayout(column(top, (self._stack, 1)))

        self._choice.changed.connect(self._show_view)
        self._encoding.currentIndexChanged.connect(self.invalidate)
        self.files.data_set_requested.connect(self._open_data_set)
        self.files.paths_chosen.connect(self.cost.use_files)

    def refresh(self) -> None:
        if any(not (lane.info or lane.problem) for lane in self.session.lanes):
            return  # each tokenizer that arrives would start the counting again
        settings, view = self.session.settings, self._views[self._choice.value]
        reading = Reading(
            self._encoding.currentData(), settings.match_special, settings.add_special
        )
        if view is self.cost and self.cost.is_about_files:
            self.files.refresh(reading)
        view.refresh(reading)

    def accept_drop(self, paths: list[Path]) -> bool:
        alone = len(paths) == 1 and not paths[0].is_dir()
        if alone and (self._choice.value == "data_set" or kind_of(paths[0]) != "lines"):
            self._open_data_set(paths[0])
            return True
        self.files.replace_paths(paths)
        if self._choice.value != "cost":
            self._choice.set_value("files")
        return True

    def save_state(self) -> dict[str, Any]:
        state = {name: view.save_state() for name, view in self._views.items()}
        return state | {"view": self._choice.value, "encoding": self._encoding.currentData()}

    def restore_state(self, state: dict[str, Any]) -> None:
        for name, view in self._views.items():
            view.restore_state(state.get(name, {}))
        self._encoding.setCurrentIndex(max(self._encoding.findData(state.get("encoding")), 0))
        self._choice.set_value(state.get("view", ""))

    def _show_view(self, name: str) -> None:
        self._stack.setCurrentWidget(self._views[name])
        self.invalidate()

    def _open_data_set(self, path: Path) -> None:
        self.data_set.set_path(path)
        self._choice.set_value("data_set")
