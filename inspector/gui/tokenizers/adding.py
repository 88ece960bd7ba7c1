"""Adding a tokenizer at the user's request, downloading it if need be."""

from collections import deque
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from inspector.core.errors import InspectorError
from inspector.core.spec import TokenizerSpec
from inspector.gui.jobs import Job
from inspector.gui.lane import Lane
from inspector.gui.session import Session
from inspector.gui.widgets import dialogs
from inspector.gui.widgets.feedback import ProgressLine
from inspector.sources import resolve
from inspector.workers.jobs import AsSpec


class TokenizerAdder(QObject):
    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.progress = ProgressLine(self.cancel)
        self._downloads: deque[TokenizerSpec] = deque()
        self._job = Job(session, self, self._downloaded, self._failed, self._advance)

    def add(self, spec: TokenizerSpec) -> None:
        """One that does not load is taken away again, with a message."""
        known = list(self._session.lanes)
        lane = self._session.add_tokenizer(spec)
        if lane and lane not in known:
            lane.loaded.connect(lambda: self._check(lane), Qt.ConnectionType.SingleShotConnection)

    def add_path(self, path: Path) -> None:
        self.add(TokenizerSpec(str(path.absolute())))

    def add_named(self, specs: list[TokenizerSpec]) -> None:
        """For lanes that the command line named: naming one is the request to download it."""
        for lane in self._session.lanes:
            if lane.spec in specs:
                lane.loaded.connect(
                    lambda lane=lane: lane.needs_download and self.download(lane.spec),
                    Qt.ConnectionType.SingleShotConnection,
                )

    def pick(self) -> None:
        from inspector.gui.tokenizers.picker import Picker

        Picker(self._session, self, self._window).open()

    def choose_file(self) -> None:
        for path in dialogs.choose_files(self._window, "Add a tokenizer file"):
            self.add_path(path)

    def choose_folder(self) -> None:
        if path := dialogs.choose_folder(self._window, "Add a tokenizer folder"):
            self.add_path(path)

    def download(self, *specs: TokenizerSpec) -> None:
        self._downloads += specs
        if not self._job.running:
            self._download_next()

    def cancel(self) -> None:
        self._downloads.clear()
        self._job.cancel()
        self.progress.finish()

    def _check(self, lane: Lane) -> None:
        if lane.problem:
            self._session.remove_tokenizer(lane)
            if lane.needs_download:
                self.download(lane.spec)
            else:
                self._session.notify(lane.problem, "error")

    def _download_next(self) -> None:
        if self._downloads:
            self._advance((0, 0))
            self._job.run(resolve.fetch, AsSpec(self._downloads[0]))
        else:
            self.progress.finish()

    def _advance(self, done: tuple[int, int]) -> None:
        self.progress.advance(
            f"Downloading {self._downloads[0].name}", done[0] / done[1] if done[1] else None
        )

    def _downloaded(self, _: None) -> None:
        lane = self._session.add_tokenizer(self._downloads.popleft())
        if lane and lane.problem:
            lane.restart()
        self._download_next()

    def _failed(self, error: InspectorError) -> None:
        self.cancel()
        self._session.report(error)
