"""Long work on the panes' own tokens, in slices between which the window stays live.

A job would have to encode the whole text again, or be sent every token.
"""

import time
from collections.abc import Iterator

from PySide6.QtCore import QObject

from inspector.gui.dispatch import single_shot

_SLICE_SECONDS = 0.004


class Slices(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._steps: Iterator[None] | None = None
        self._timer = single_shot(self, 0, self._work)

    @property
    def running(self) -> bool:
        return self._steps is not None

    def start(self, steps: Iterator[None], delay_ms: int = 0) -> None:
        """In place of any work under way."""
        self._steps = steps
        self._timer.start(delay_ms)

    def stop(self) -> None:
        self._steps = None
        self._timer.stop()

    def _work(self) -> None:
        steps, until = self._steps, time.monotonic() + _SLICE_SECONDS
        for _ in steps or ():
            if self._steps is not steps:
                return
            if time.monotonic() > until:
                self._timer.start(0)
                return
        if self._steps is steps:
            self._steps = None
