"""The panes in their grid, with their headers kept up to date."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from inspector.core.document import Edit
from inspector.gui.dispatch import single_shot
from inspector.gui.focus import Focus
from inspector.gui.pages.compare.pane import Pane
from inspector.gui.pages.compare.standing import standings
from inspector.gui.session import Session
from inspector.gui.text_view.canvas import MarkSource, Overlay
from inspector.gui.track import Track
from inspector.gui.widgets.basics import GAP

_READABLE_WIDTH = 165
# Panes wait this long for their workers, so that a key is painted once and with its tokens.
_ANSWER_MS = 30


class PaneGrid(QWidget):
    tokens_changed = Signal()
    menu_opening = Signal(object, object)  # a Pane, and its QMenu to be filled
    download_requested = Signal(object)

    def __init__(self, session: Session, focus: Focus) -> None:
        super().__init__()
        self._session, self._focus = session, focus
        self.panes: list[Pane] = []
        self.overlays: list[Overlay] = []
        self.mark_sources: list[MarkSource] = []
        self.maximised: Pane | None = None
        self._extra: list[Track] = []
        self._arranged: tuple[int, list[Pane]] = (0, [])
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(GAP)
        self._late = single_shot(self, _ANSWER_MS, self._show_late)
        self._selection = focus.selection
        session.lanes_changed.connect(self._sync)
        session.settings_changed.connect(self._restyle)
        session.edited.connect(self._edited)
        session.stats_ready.connect(self.update_headers)
        focus.moved.connect(self._selection_changed)
        self._sync()

    @property
    def tracks(self) -> list[Track]:
        return [pane.track for pane in self.panes]

    def add_track(self, track: Track) -> None:
        """One more pane, for tokens that come from elsewhere."""
        self._extra.append(track)
        self._sync()

    def remove_track(self, track: Track) -> None:
        self._extra.remove(track)
        self._sync()

    def toggle_maximised(self, pane: Pane) -> None:
        self.maximised = None if self.maximised else pane
        self._arrange()

    def repaint_views(self) -> None:
        """After an overlay or the scroll marks have changed."""
        for pane in self.panes:
            pane.view.viewport().update()
            pane.view.verticalScrollBar().update()

    def update_headers(self) -> None:
        session = self._session
        found = standings(
            self.tracks,
            session.baseline,
            session.stats,
            session.settings.ratio,
            self._focus.selection,
        )
        for pane, standing in zip(self.panes, found, strict=True):
            if standing != pane.header.standing:
                pane.header.set_standing(standing)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _sync(self) -> None:
        old = {pane.track: pane for pane in self.panes}
        self.panes = [
            old.pop(t) if t in old else self._new_pane(t)
            for t in [*self._session.lanes, *self._extra]
        ]
        for track, pane in old.items():
            track.changed.disconnect(self._track_changed)
            pane.hide()
            pane.deleteLater()
        if self.maximised not in self.panes:
            self.maximised = None
        if self._focus.track not in self.tracks:
            self._focus.track, self._focus.index = self._session.baseline, None
        for pane in self.panes:
            pane.header.describe()
        self._restyle()
        self.tokens_changed.emit()

    def _new_pane(self, track: Track) -> Pane:
        pane = Pane(track, self._focus)
        pane.setParent(self)
        pane.view.overlays, pane.view.mark_sources = self.overlays, self.mark_sources
        if self.panes:
            pane.view.scroll_to(self.panes[0].view.visible_range()[0])
        pane.menu_opening.connect(partial(self._fill_menu, pane))
        pane.double_clicked.connect(partial(self.toggle_maximised, pane))
        pane.download_requested.connect(self.download_requested)
        track.changed.connect(self._track_changed)
        return pane

    def _fill_menu(self, pane: Pane, menu: QMenu) -> None:
        self.menu_opening.emit(pane, menu)

    def _restyle(self) -> None:
        settings = self._session.settings
        for pane in self.panes:
            pane.view.set_style(self._session.text_pixels, settings.mode, settings.show_whitespace)
        self._arrange()
        self.update_headers()

    def _arrange(self) -> None:
        shown = [self.maximised] if self.maximised else self.panes
        room = self.parentWidget().width() if self.parentWidget() else self.width()  # type: ignore[union-attr]
        fit = 1 if self._session.settings.stacked else max(1, room // _READABLE_WIDTH)
        rows = -(-len(shown) // fit)
        columns = -(-len(shown) // max(rows, 1))
        if (columns, shown) == self._arranged:
            return
        self._arranged = (columns, list(shown))
        while self._grid.takeAt(0):
            pass
        for number, pane in enumerate(shown):
            self._grid.addWidget(pane, *divmod(number, columns))
        for pane in self.panes:
            pane.setVisible(pane in shown)

    def _edited(self, edit: Edit) -> None:
        for pane in self.panes:
            pane.view.follow_edit(edit)
        if not self._late.isActive():
            self._late.start()

    def _show_late(self) -> None:
        for pane in self.panes:
            if not pane.track.current or not pane.track.complete:
                pane.view.refresh()
        self.update_headers()

    def _track_changed(self) -> None:
        if all(track.current for track in self.tracks) or not self._late.isActive():
            self.update_headers()
            self.tokens_changed.emit()

    def _selection_changed(self) -> None:
        if self._focus.selection != self._selection:
            self._selection = self._focus.selection
            self.update_headers()
