"""The QApplication."""

import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QLoggingCategory
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from inspector import COMMAND, __version__
from inspector.gui.faults import FaultReporter
from inspector.gui.window import MainWindow
from inspector.storage.state import State
from inspector.storage.state_store import StateStore
from inspector.workers.channel import Channel


class Application(QApplication):
    def __init__(self) -> None:
        self.window: MainWindow | None = None
        super().__init__([COMMAND])
        # Qt would print a line each time that it falls back to another font for a script.
        QLoggingCategory.setFilterRules("qt.text.font.db=false")
        self.setApplicationName(COMMAND)
        self.setApplicationVersion(__version__)
        self.setDesktopFileName(COMMAND)
        # Python's handler would only run at the next event. The state is saved as the user goes.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        sys.setswitchinterval(0.001)  # a thread that reads a file must not hold up a key

    def open_window(
        self, store: StateStore, state: State, channels: Sequence[Channel]
    ) -> MainWindow:
        self.window = MainWindow(store, state, channels)
        FaultReporter(self.window).install()
        self.window.show()
        return self.window

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and self.window:  # macOS: a drop on the icon
            self.window.opener.open_paths([Path(event.file())])
            return True
        return super().event(event)
