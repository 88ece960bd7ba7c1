"""What can be done with one loaded tokenizer."""

from PySide6.QtWidgets import QMenu

from inspector.gui.lane import Lane
from inspector.gui.session import Session


def fill_lane_menu(menu: QMenu, session: Session, lane: Lane) -> None:
    position, last = session.lanes.index(lane), len(session.lanes) - 1
    for words, act, enabled in (
        ("Use as baseline", lambda: session.set_baseline(lane), lane is not session.baseline),
        ("Move left", lambda: session.move_tokenizer(lane, position - 1), position > 0),
        ("Move right", lambda: session.move_tokenizer(lane, position + 1), position < last),
        ("Remove", lambda: session.remove_tokenizer(lane), last > 0),
    ):
        menu.addAction(words, act).setEnabled(enabled)
