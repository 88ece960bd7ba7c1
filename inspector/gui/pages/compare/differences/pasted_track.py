"""Pasted IDs as a pane shows them."""

from PySide6.QtCore import QObject

from inspector.core.tokens import Token
from inspector.gui.lane import Lane
from inspector.gui.token_panel.picks import PastedPick
from inspector.gui.track import Track

NAME = "Pasted IDs"


class PastedTrack(Track):
    def __init__(self, lane: Lane, color_index: int, parent: QObject) -> None:
        """`lane` is the tokenizer that the IDs are read with."""
        super().__init__(NAME, color_index, parent)
        self._lane = lane

    def pick(self, token: Token, count: int | None, match_special: bool) -> PastedPick:
        own = self._lane.described(token.start, token.start + 1)
        made = (token.id, token.start, token.end) in ((t.id, t.start, t.end) for t in own)
        return PastedPick(self._lane, token, self.text, count, match_special, not made)
