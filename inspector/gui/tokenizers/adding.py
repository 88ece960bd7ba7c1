"""Adding a tokenizer at the user's request, with a download or a question first if need be."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from inspector.core.spec import TokenizerSpec
from inspector.gui.lane import Lane
from inspector.gui.session import Session
from inspector.gui.tokenizers import links, memory
from inspector.gui.tokenizers.downloads import Downloads
from inspector.gui.tokenizers.lane_menu import ask_for_pattern
from inspector.gui.tokenizers.reloading import Reloader, reload_lane, stamp_of
from inspector.gui.widgets import dialogs
from inspector.sources import resolve
from inspector.sources.formats.ranks import NeedsPatternError

if TYPE_CHECKING:
    from inspector.gui.tokenizers.picker import Picker

_ONCE = Qt.ConnectionType.SingleShotConnection


class TokenizerAdder(QObject):
    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self._picker: Picker | None = None
        self._problems: list[str] = []
        self.downloads = Downloads(session, self.choose_file, self)
        self.downloads.arrived.connect(self._downloaded)
        Reloader(session, self)
        window.installEventFilter(self)

    def add(self, spec: TokenizerSpec) -> None:
        """One that does not load is taken away again, with a message."""
        spec, self._problems = memory.recalled(self._session, spec), []
        same = self._lane_for(spec)
        if resolve.needs_download(spec.name):
            self.download(spec)
        elif same and same.load_error:
            reload_lane(self._session, same, same.spec)
        elif same:
            self._session.flashed.emit(f"{same.label} is already in use")
        else:
            # Without the stamp, a job could use a copy from before the file was changed.
            path = resolve.local_path(spec.name)
            if lane := self._session.add_tokenizer(
                replace(spec, stamp=stamp_of(path) if path else 0)
            ):
                lane.loaded.connect(partial(self._added, lane), _ONCE)

    def add_path(self, path: Path) -> None:
        self.add(TokenizerSpec(str(path.absolute())))

    def add_named(self, specs: list[TokenizerSpec]) -> None:
        """For lanes that the command line named: naming one is the request to download it."""
        for lane in self._session.lanes:
            if lane.spec in specs:
                lane.loaded.connect(partial(self._named_loaded, lane), _ONCE)

    def pick(self, search: str = "") -> None:
        from inspector.gui.tokenizers.picker import Picker

        other_ways = [("File…", self.choose_file), ("Folder…", self.choose_folder)]
        self._picker = self._picker or Picker(self._session, self.add, other_ways, self._window)
        self._picker.start(search)

    def choose_file(self) -> None:
        for path in dialogs.choose_files(self._window, "Add a tokenizer file"):
            self.add_path(path)

    def choose_folder(self) -> None:
        if path := dialogs.choose_folder(self._window, "Add a tokenizer folder"):
            self.add_path(path)

    def download(self, *specs: TokenizerSpec) -> None:
        self.downloads.request(*specs)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Drop or not isinstance(event, QDropEvent):
            return False
        name = links.hub_name_in(event.mimeData())
        if name is None:
            return False
        if links.is_link(name):
            self.add(TokenizerSpec(name))
        else:
            self.pick(name)  # nothing goes to the hub unless the user confirms
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        return True

    def _lane_for(self, spec: TokenizerSpec) -> Lane | None:
        wanted = (spec.name, spec.pattern, spec.added_tokens)
        for lane in self._session.lanes:
            if (
                resolve.canonical_name(lane.name),
                lane.spec.pattern,
                lane.spec.added_tokens,
            ) == wanted:
                return lane
        return None

    def _added(self, lane: Lane) -> None:
        if lane.info:
            memory.remember(self._session, lane)
            self._wake_waiting_lanes()  # it may have been OpenAI's file
            return
        spec, error, problem = lane.spec, lane.load_error, lane.problem
        self._session.remove_tokenizer(lane)
        if isinstance(error, NeedsPatternError):
            from inspector.gui.tokenizers.pattern_dialog import PatternDialog

            PatternDialog(self._session, spec, self.add, self._window).open()
        elif problem:
            self._problems.append(problem)
            self._session.notify("\n".join(self._problems), "error")

    def _named_loaded(self, lane: Lane) -> None:
        if lane.needs_download:
            self.download(lane.spec)
        elif isinstance(lane.load_error, NeedsPatternError):
            ask_for_pattern(self._session, lane)
        else:
            memory.remember(self._session, lane)

    def _downloaded(self, spec: TokenizerSpec) -> None:
        is_awaited = any(lane.spec == spec for lane in self._session.lanes)
        self._wake_waiting_lanes()
        if not is_awaited and not resolve.needs_download(spec.name):
            self.add(spec)

    def _wake_waiting_lanes(self) -> None:
        for lane in self._session.lanes:
            if lane.needs_download and not resolve.needs_download(lane.name):
                reload_lane(self._session, lane, lane.spec)
                lane.loaded.connect(partial(self._named_loaded, lane), _ONCE)
