"""Keeps the state on disk. Each running copy has a folder of its own, and holds its lock.

A new copy takes over the folders whose lock is free: those of copies that quit or were killed.
"""

import contextlib
import json
import shutil
import time
import uuid
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from filelock import BaseFileLock, FileLock

from inspector.core.atomic import write_atomically
from inspector.core.errors import naming_file
from inspector.core.locations import user_folder
from inspector.storage.state import VERSION, SavedTab, State, state_from_json, state_to_json

_STATE = "state.json"


def _try_lock(folder: Path) -> BaseFileLock | None:
    lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
    try:
        lock.acquire(blocking=False)
    except OSError:
        return None
    return lock


class StateStore:
    def __init__(self) -> None:
        self.folder = user_folder("state", uuid.uuid4().hex)
        self.warnings: list[str] = []
        self._lock = _try_lock(self.folder)
        self._adopted: dict[Path, BaseFileLock] = {}

    def restore(self) -> State:
        """The newest settings, with the tabs of every copy that is no longer running."""
        found: list[tuple[float, State]] = []
        for file in self.folder.parent.glob(f"*/{_STATE}"):
            lock = _try_lock(file.parent)
            try:
                written, saved = file.stat().st_mtime, json.loads(file.read_bytes())
                if saved["version"] > VERSION:
                    self.warnings.append(f"{file} is from a newer release and was left as it is.")
                    continue
                state = state_from_json(saved, file.parent)
            except (
                OSError,
                ValueError,
                LookupError,
                TypeError,
                OverflowError,
                RecursionError,
            ) as error:
                if lock and file.exists():  # if not, another copy has just taken it over
                    self._set_aside(file.parent, error)
                continue
            if lock:
                self._adopted[file.parent] = lock
            found.append((written, state if lock else replace(state, tabs=[], current=0)))
        states = [state for _, state in sorted(found, key=lambda entry: -entry[0])]
        return replace(states[0], tabs=_merged_tabs(states)) if states else State()

    def save(self, state: State, texts: Mapping[Path, bytes | bytearray]) -> None:
        """`texts` has the text files that are new. They go first, so the state is always whole."""
        with naming_file(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            for path, data in texts.items():
                write_atomically(path, data)
            write_atomically(self.folder / _STATE, json.dumps(state_to_json(state)).encode())
            for path in set(self.folder.glob("*.txt")) - {tab.text_file for tab in state.tabs}:
                path.unlink()

    def drop_adopted(self) -> None:
        """Call this once their tabs are in a saved state of this copy."""
        while self._adopted:
            folder, lock = self._adopted.popitem()
            shutil.rmtree(folder, ignore_errors=True)
            lock.release()
            with contextlib.suppress(OSError):
                Path(lock.lock_file).unlink()

    def close(self) -> None:
        for lock in filter(None, [self._lock, *self._adopted.values()]):
            lock.release()

    def _set_aside(self, folder: Path, error: Exception) -> None:
        target = user_folder("damaged", f"{time.strftime('%Y-%m-%d')}-{folder.name}")
        try:
            target.parent.mkdir(exist_ok=True)
            folder.rename(target)
        except OSError:
            target = folder
        self.warnings.append(
            f"The saved state is damaged ({error}). It was set aside, with its texts, in {target}"
        )


def _merged_tabs(states: list[State]) -> list[SavedTab]:
    """All tabs of the newest state, and from the others whatever would otherwise be lost."""
    first, *others = [state for state in states if state.tabs] or [State()]
    tabs = list(first.tabs)
    for tab in (tab for state in others for tab in state.tabs):
        if tab.modified or not any(_is_same(tab, kept) for kept in tabs):
            tabs.append(tab)
    return tabs


def _is_same(one: SavedTab, other: SavedTab) -> bool:
    if (one.title, one.path) != (other.title, other.path):
        return False
    if one.text_file and other.text_file:  # such as two tabs named "Dropped text"
        with contextlib.suppress(OSError):
            return one.text_file.read_bytes() == other.text_file.read_bytes()
    return one.text_file is None
