"""The place in a text that linked views show, hover over and select, all in bytes."""

from PySide6.QtCore import QObject, Signal

from inspector.core.tokens import Token
from inspector.gui.track import Track

Span = tuple[int, int]


class Focus(QObject):
    """Signals carry the view that caused them, so that it can ignore its own."""

    hovered = Signal()
    moved = Signal(object)  # the cursor, the pin or the selection
    scrolled = Signal(int, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.hover: Span | None = None
        self.cursor = 0
        self.selection: Span | None = None
        self.track: Track | None = None  # the one that was clicked last
        self.index: int | None = None  # of its pinned token, until the cursor moves on

    def set_hover(self, span: Span | None) -> None:
        if span != self.hover:
            self.hover = span
            self.hovered.emit()

    def move(self, cursor: int, anchor: int | None = None, source: object = None) -> None:
        """Put the cursor here, and select up to the anchor."""
        selects = anchor is not None and anchor != cursor
        self.selection = (min(cursor, anchor or 0), max(cursor, anchor or 0)) if selects else None
        self.cursor, self.index = cursor, None
        self.moved.emit(source)

    def pin(self, track: Track, token: Token, source: object = None) -> None:
        self.track, self.index = track, token.index
        self.cursor, self.selection = token.start, None
        self.moved.emit(source)

    def token_in(self, track: Track) -> Token | None:
        """The pinned token of this track, or else its token at the cursor."""
        if track is self.track and self.index is not None:
            return track.token_near(self.cursor, self.index)
        byte = self.subject_in(track)
        return track.token_at(byte) or track.token_at(byte + 1)

    def subject_in(self, track: Track) -> int:
        """The byte that the cursor stands for. If it was dropped, the next one does."""
        if self.selection:
            return self.selection[0]
        byte = min(self.cursor, len(track.text) - 1)
        # At the end of a line, that is the word just typed.
        at_line_end = self.index is None and byte > 0 and track.text[byte] in b"\r\n"
        return max(byte - at_line_end, 0)
