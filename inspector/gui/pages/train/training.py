"""Training in the background, and what came of it."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from inspector.analysis.train.corpus import Source
from inspector.analysis.train.training import Trained, train_and_keep
from inspector.backends.training.recipe import ALGORITHMS, SizeTooSmallError
from inspector.core.errors import InspectorError
from inspector.core.kind import Kind
from inspector.core.spec import TokenizerSpec
from inspector.core.tokens import Token
from inspector.core.visible import counted
from inspector.gui.jobs import Job
from inspector.gui.lane import Lane
from inspector.gui.pages.train.comparison import ComparisonCard
from inspector.gui.pages.train.form import RecipeForm
from inspector.gui.session import Choices, Session
from inspector.gui.tokenizers import memory
from inspector.gui.widgets import basics, dialogs
from inspector.gui.widgets.basics import ElidedLabel, button, card, column, holder, label, row
from inspector.gui.widgets.feedback import EmptyState, Notice, ProgressLine
from inspector.gui.widgets.token_chips import TokenChips

_INVITATION = (
    "Choose a text and press Train, or drop files or a folder here.\n"
    "The new tokenizer joins the others on every page."
)


class TrainingView(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._source = Source()
        self._result: tuple[Trained, TokenizerSpec] | None = None
        self._progress = ProgressLine(self._cancel)
        self._job = Job(session, self, self._take, self._refuse, self._progress.advance)
        self.form = RecipeForm(session)
        self._start_button = button("Train", self._start, "primary")
        self._start_button.setAccessibleName("Start training")
        area = basics.scrolling(self.form, "Training options")
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        options = card((area, 1), self._start_button)
        options.setFixedWidth(304)

        self.notice = Notice()
        self._title, self._facts = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self._facts.setAccessibleName("Trained tokenizer")
        self._longest = TokenChips("Some long tokens")
        actions = row(
            (self._title, 1),
            button("See it in Compare", self._compare),
            button("Save as…", self._save, tip="A file that the library itself loads"),
        )
        learned = column(
            label("Some long tokens that it learned", "small"), self._longest, spacing=3
        )
        self.comparison = ComparisonCard(session)
        summary = card(column(actions, self._facts, spacing=0), learned)
        self._results = holder(column(summary, (self.comparison, 1)))
        self._results.hide()
        self._empty = card(EmptyState(_INVITATION))
        right = column(self._progress, self.notice, (self._results, 1), (self._empty, 1))
        self.setLayout(row(options, (right, 1)))
        self.form.changed.connect(self.changed)
        self._job.running_changed.connect(self._enable)

    def refresh(self) -> None:
        self.form.describe_source()
        self._enable()
        self.comparison.measure_lanes()

    def save_state(self) -> dict[str, Any]:
        return self.form.save_state()

    def restore_state(self, state: dict[str, Any]) -> None:
        self.form.restore_state(state)

    def _enable(self) -> None:
        self._start_button.setEnabled(self.form.has_source and not self._job.running)

    def _start(self) -> None:
        self._source = self.form.source
        self.notice.say("")
        self.comparison.cancel()
        self._progress.advance("Starting…")
        self._job.run(train_and_keep, self._source, self.form.recipe)
        self._session.state_changed.emit()

    def _start_with(self, size: int) -> None:
        self.form.set_size(size)
        self._start()

    def _cancel(self) -> None:
        self._job.cancel()
        self._progress.finish()

    def _refuse(self, error: InspectorError) -> None:
        self._progress.finish()
        choices: Choices = ()
        if isinstance(error, SizeTooSmallError):
            choices = [
                (f"Train with {2 * error.needed:,}", partial(self._start_with, 2 * error.needed))
            ]
        self.notice.say(str(error), "error", choices)

    def _take(self, result: tuple[Trained, Path]) -> None:
        trained, folder = result
        self._progress.finish()
        name = self._free_name(f"My {ALGORITHMS[trained.recipe.algorithm].label}")
        self._result = trained, TokenizerSpec(str(folder), label=name)
        if lane := self._add_lane():
            lane.loaded.connect(partial(memory.remember, self._session, lane))
        self._title.setText(name)
        where = f" in {counted(trained.files, 'file')}" * bool(trained.files)
        self._facts.setText(
            f"A vocabulary of {trained.size:,}, from {counted(trained.text_bytes, 'byte')}{where}"
        )
        self._longest.set_tokens(
            [
                Token(token_id, "", data, 0, len(data), Kind.ORDINARY, False, index)
                for index, (token_id, data) in enumerate(trained.longest)
            ],
            12,
        )
        self._warn(trained)
        self._empty.hide()
        self._results.show()
        self.comparison.start(self._source, trained.recipe, name, lane.color_index if lane else 0)

    def _free_name(self, name: str) -> str:
        taken = {lane.label for lane in self._session.lanes}
        names = [name, *(f"{name} {number}" for number in range(2, len(taken) + 2))]
        return next(each for each in names if each not in taken)

    def _warn(self, trained: Trained) -> None:
        lines = [trained.shortfall] if trained.shortfall else []
        choices: Choices = ()
        if trained.skipped:
            lines.append(f"Skipped files and folders: {len(trained.skipped):,}.")
            listing = "".join(f"{entry.path}: {entry.reason}\n" for entry in trained.skipped)
            data = listing.encode(errors="replace")
            choices = [("List them", partial(self._session.open_text, "Skipped files", data))]
        self.notice.say("\n".join(lines), "warn" if trained.shortfall else "info", choices)

    def _add_lane(self) -> Lane | None:
        return self._session.add_tokenizer(self._result[1]) if self._result else None

    def _compare(self) -> None:
        if self._add_lane():
            self._session.page_requested.emit("Compare")

    def _save(self) -> None:
        if self._result:
            trained = self._result[0]
            dialogs.export(self._session, self, trained.file_name, lambda: trained.model)
