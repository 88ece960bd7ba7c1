"""What can be done with one loaded tokenizer."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QLineEdit, QMenu, QWidget

from inspector.core.spec import TokenizerSpec
from inspector.gui.lane import Lane
from inspector.gui.session import Session
from inspector.gui.tokenizers import memory
from inspector.gui.tokenizers.reloading import reload_lane
from inspector.sources import catalogue
from inspector.sources.formats.ranks import NeedsPatternError

_LABEL_CHARACTERS = 60


def fill_lane_menu(menu: QMenu, session: Session, lane: Lane) -> None:
    position, last = session.lanes.index(lane), len(session.lanes) - 1
    for words, act, enabled in (
        ("Use as baseline", lambda: session.set_baseline(lane), lane is not session.baseline),
        ("Move left", lambda: session.move_tokenizer(lane, position - 1), position > 0),
        ("Move right", lambda: session.move_tokenizer(lane, position + 1), position < last),
        ("Rename…", lambda: _ask_for_name(session, lane), bool(lane.info)),
    ):
        menu.addAction(words, act).setEnabled(enabled)
    if lane.spec.pattern or isinstance(lane.load_error, NeedsPatternError):
        menu.addAction("Split pattern…", lambda: ask_for_pattern(session, lane))
    menu.addAction("Remove", lambda: session.remove_tokenizer(lane)).setEnabled(last > 0)


def ask_for_pattern(session: Session, lane: Lane) -> None:
    from inspector.gui.tokenizers.pattern_dialog import PatternDialog

    PatternDialog(
        session, lane.spec, partial(_replace_lane, session, lane), _window(session)
    ).open()


def _window(session: Session) -> QWidget:
    window = session.parent()
    assert isinstance(window, QWidget)
    return window


def _replace_lane(session: Session, lane: Lane, spec: TokenizerSpec) -> None:
    if lane in session.lanes:
        reload_lane(session, lane, spec)
        lane.loaded.connect(
            lambda: memory.remember(session, lane), Qt.ConnectionType.SingleShotConnection
        )


def _ask_for_name(session: Session, lane: Lane) -> None:
    dialog = QInputDialog(_window(session))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Rename")
    dialog.setLabelText("Your name for this tokenizer (empty for its own):")
    dialog.setOkButtonText("Rename")
    dialog.setTextValue(lane.label)
    for field in dialog.findChildren(QLineEdit):
        field.setAccessibleName("Name")
        field.setMaxLength(_LABEL_CHARACTERS)
    dialog.textValueSelected.connect(lambda label: _rename(session, lane, label.strip()))
    dialog.open()


def _rename(session: Session, lane: Lane, label: str) -> None:
    spec = replace(lane.spec, label=label or None)
    if label and lane.info:  # no need to cut a large text again
        lane.spec, lane.info = spec, replace(lane.info, label=label)
        memory.remember(session, lane)
        session.lanes_changed.emit()
        return
    if catalogue.find(spec.name):
        memory.forget(session, spec.name)
    _replace_lane(session, lane, spec)
