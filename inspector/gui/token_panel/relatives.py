"""A token that was picked from a vocabulary: its variants, and who else has it."""

from functools import partial

from PySide6.QtWidgets import QWidget

from inspector.analysis.explain.wording import shown
from inspector.analysis.vocabulary.relatives import Elsewhere, Relatives, relatives
from inspector.analysis.vocabulary.table import lone_token
from inspector.core.errors import InspectorError
from inspector.core.tokens import Token
from inspector.core.visible import printable
from inspector.gui.jobs import Job
from inspector.gui.lane import Lane
from inspector.gui.session import Pick, Session
from inspector.gui.token_panel.parts import Look, Runs, lane_row
from inspector.gui.token_panel.picks import pick_entry
from inspector.gui.widgets.basics import clear, column, holder, label
from inspector.gui.widgets.token_chips import TokenChips

_SHOWN = 16


class RelativesSection(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._lanes: list[Lane] = []
        self._own: Lane | None = None
        self._job = Job(session, self, self._show, self._show_error)
        self._variants = TokenChips("Variants in the vocabulary", ids=True)
        self._variants.clicked.connect(lambda token: self._go_to(self._own, token))
        self._lacking = Runs("Variants not in the vocabulary", 12)
        self._lacking_title = label("Not in the vocabulary", "small", wrap=True)
        self._others = column(spacing=3)
        heading = label("In the other vocabularies", "heading")
        self._others_section = holder(column(heading, self._others, spacing=5))
        variants = column(
            label("Case and space variants", "heading"),
            self._variants,
            self._lacking_title,
            self._lacking,
            spacing=4,
        )
        self.setLayout(column(variants, self._others_section, spacing=12))

    def show_pick(self, pick: Pick) -> None:
        self._lanes, self._own = self._session.ready_lanes, pick.lane
        if pick.lane in self._lanes:
            self._clear("…")
            specs = [lane.spec for lane in self._lanes]
            self._job.run(relatives, specs, self._lanes.index(pick.lane), pick.token.id)
        else:
            self._job.cancel()

    def _clear(self, words: str) -> None:
        self._variants.set_tokens([])
        self._lacking.set_runs([])
        self._lacking_title.setText(words)
        self._others_section.setVisible(len(self._lanes) > 1)
        clear(self._others)

    def _show_error(self, error: InspectorError) -> None:
        self._clear(printable(str(error)))

    def _show(self, found: Relatives) -> None:
        if not (self._own and self._own.vocabulary):
            return
        ids = [variant.id for variant in found.variants if variant.id is not None]
        lacking = [shown(variant.data)[:60] for variant in found.variants if variant.id is None]
        self._clear("Not in the vocabulary" if lacking else "")
        self._variants.set_tokens([lone_token(self._own.vocabulary, i) for i in ids[:_SHOWN]], 12)
        self._lacking.set_runs([(text, Look.ABSENT) for text in lacking])
        for widget in (self._lacking_title, self._lacking):
            widget.setVisible(bool(lacking))
        others = (lane for lane in self._lanes if lane is not self._own)
        for lane, elsewhere in zip(others, found.elsewhere, strict=True):
            self._add_other(lane, elsewhere)

    def _add_other(self, lane: Lane, elsewhere: Elsewhere) -> None:
        chips = TokenChips(f"The same token in {lane.label}")
        chips.set_tokens(elsewhere.tokens[:_SHOWN], 12)
        chips.clicked.connect(partial(self._go_to, lane))
        has = elsewhere.id is not None
        verdict = label("yes" if has else "no", "good" if has else "muted")
        verdict.setAccessibleName(f"{lane.label} has it")
        verdict.setFixedSize(22, 20)
        self._others.addWidget(lane_row(lane, chips, verdict))

    def _go_to(self, lane: Lane | None, token: Token) -> None:
        if lane and token.id is not None:
            pick_entry(self._session, lane, token.id)
