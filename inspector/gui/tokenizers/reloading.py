"""Loads a local tokenizer again when its files change."""

import zlib
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject

from inspector.core.spec import TokenizerSpec
from inspector.gui.dispatch import single_shot
from inspector.gui.files.reading import file_stamp
from inspector.gui.lane import Lane
from inspector.gui.session import Session
from inspector.sources import files, resolve

_QUIET_MS = 250


def reload_lane(session: Session, lane: Lane, spec: TokenizerSpec) -> None:
    if session.pick and session.pick.lane is lane:
        session.set_pick(None)
    lane.restart(spec)
    session.lanes_changed.emit()


def stamp_of(path: Path) -> int:
    """A number that changes with any of the tokenizer's files."""
    stamps = [(file, file_stamp(file)) for file in files.related_files(path)]
    return zlib.crc32(ascii(stamps).encode())


class Reloader(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._loaded: dict[Lane, tuple[Path, int]] = {}
        self._changing: dict[Lane, int] = {}
        self._timer = single_shot(self, _QUIET_MS, self._check)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._check_soon)
        self._watcher.directoryChanged.connect(self._check_soon)
        session.lanes_changed.connect(self._follow_lanes)
        self._follow_lanes()

    def _follow_lanes(self) -> None:
        known, self._loaded = self._loaded, {}
        for lane in self._session.lanes:
            # An absolute path that is missing now may come back.
            path = (
                Path(lane.name) if Path(lane.name).is_absolute() else resolve.local_path(lane.name)
            )
            if path:
                is_known = lane in known and known[lane][0] == path
                self._loaded[lane] = known[lane] if is_known else (path, stamp_of(path))
        if self._loaded != known:
            self._watch()

    def _watch(self) -> None:
        """Folders too, since saving by rename ends the watch on a file."""
        wanted = {
            str(file)
            for path, _ in self._loaded.values()
            for file in (path, path.parent, *files.related_files(path))
            if file_stamp(file)
        }
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if watched - wanted:
            self._watcher.removePaths(list(watched - wanted))
        if wanted - watched:
            self._watcher.addPaths(list(wanted - watched))

    def _check_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _check(self) -> None:
        """A file is loaded once it has stopped changing, not while it is being written."""
        before, self._changing = self._changing, {}
        self._watch()
        for lane, (path, loaded) in list(self._loaded.items()):
            stamp = stamp_of(path)
            if stamp != loaded and stamp == before.get(lane):
                self._loaded[lane] = path, stamp
                self._session.flashed.emit(f"{lane.label} has changed on disk, and is reloaded")
                reload_lane(self._session, lane, replace(lane.spec, stamp=stamp))
            elif stamp != loaded:
                self._changing[lane] = stamp
                self._timer.start()
