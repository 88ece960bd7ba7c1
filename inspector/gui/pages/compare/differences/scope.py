"""Which panes are compared, and which of them must also agree on IDs."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any

from PySide6.QtCore import QObject, Signal

from inspector.analysis.diff.stretches import MARGIN, Comparison
from inspector.analysis.diff.vocabularies import could_be_twins, twin_pairs
from inspector.core.tokens import Tokens
from inspector.core.vocabulary import Vocabulary
from inspector.gui.jobs import Job
from inspector.gui.lane import Lane
from inspector.gui.session import Session
from inspector.gui.track import Track

Pair = tuple[Track, Track]


def comparison_of(tracks: Sequence[Track], strict: Sequence[Pair] = ()) -> Comparison:
    pairs = [(tracks.index(a), tracks.index(b)) for a, b in strict if a in tracks and b in tracks]
    return Comparison([partial(_tokens_in, track) for track in tracks], len(tracks[0].text), pairs)


def _tokens_in(track: Track, start: int, end: int) -> Tokens:
    return track.tokens_in(start, end)[0]


def are_counted(tracks: Sequence[Track]) -> bool:
    return all(track.current and track.complete for track in tracks)


class Scope(QObject):
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.only_differences = False
        self.pasted: Pair | None = None  # a tokenizer, and the IDs that were read with it
        self.twins: list[tuple[Lane, Lane]] = []  # their vocabularies are nearly the same
        self._pair: Pair | None = None
        self._strict: bool | None = None  # None until the user decides
        self._strict_for = list(session.lanes)  # other tokenizers undo the decision
        self._vocabularies: dict[Lane, Vocabulary] = {}
        self._candidates: list[Lane] = []
        self._job = Job(session, self, self._found_twins)
        session.lanes_changed.connect(self._lanes_changed)

    @property
    def all_tracks(self) -> list[Track]:
        tracks = [*self._session.ready_lanes, *(self.pasted or ())[1:]]
        return [track for track in tracks if not track.problem]

    @property
    def pairs(self) -> list[Pair]:
        """What can be compared instead of all panes."""
        baseline, lanes = self._session.baseline, self._session.ready_lanes
        pairs: list[Pair] = [self.pasted] if self.pasted else []
        if baseline in lanes:
            pairs += [(baseline, lane) for lane in lanes if lane is not baseline]
        return pairs + [pair for pair in self.twins if baseline not in pair]

    @property
    def pair(self) -> Pair | None:
        return self._pair if self._pair in self.pairs else None

    @property
    def tracks(self) -> list[Track]:
        """Fewer than two cannot be compared."""
        return [track for track in self.all_tracks if not self.pair or track in self.pair]

    @property
    def strict(self) -> bool:
        return bool(self._strict) or bool(self.strict_pairs(self.tracks))

    def strict_pairs(self, tracks: Sequence[Track]) -> list[Pair]:
        """Left to itself it compares only twins' IDs: any others differ everywhere."""
        numbered = [track for track in tracks if track.vocabulary and track.vocabulary.has_ids]
        twins = [set(pair) for pair in self.twins] if self._strict is None else []
        return [
            pair
            for pair in combinations(numbered, 2)
            if self._strict or pair == self.pasted or set(pair) in twins
        ]

    def comparison(self, until: int | None = None) -> Comparison | None:
        """None while the tokens, or at least those up to this byte, are not all there."""
        tracks = self.tracks
        known = are_counted(tracks) or (
            until is not None and all(t.complete or until + MARGIN < t.blocks.end for t in tracks)
        )
        if len(tracks) < 2 or not known:
            return None
        return comparison_of(tracks, self.strict_pairs(tracks))

    def save_state(self) -> dict[str, Any]:
        return {"only": self.only_differences, "strict": self._strict}

    def restore_state(self, state: dict[str, Any]) -> None:
        self._strict = strict if isinstance(strict := state.get("strict"), bool) else None
        self.set_only_differences(state.get("only") is True)

    def set_only_differences(self, on: bool) -> None:
        self.only_differences = on
        self.changed.emit()

    def set_pair(self, pair: Pair | None) -> None:
        self._pair = pair
        self.changed.emit()

    def set_strict(self, strict: bool) -> None:
        self._strict = strict
        self.changed.emit()

    def set_pasted(self, pair: Pair | None) -> None:
        self.pasted = pair
        self.set_pair(pair or self.pair)

    def _lanes_changed(self) -> None:
        if set(self._session.lanes) != set(self._strict_for):
            self._strict_for, self._strict = list(self._session.lanes), None
        lanes = self._session.ready_lanes
        vocabularies = {lane: lane.vocabulary for lane in lanes if lane.vocabulary}
        if vocabularies != self._vocabularies:
            self._vocabularies = vocabularies
            self.twins = [pair for pair in self.twins if set(pair) <= set(lanes)]
            sizes = {lane: lane.info.size for lane in vocabularies if lane.info}
            alike = (p for p in combinations(sizes, 2) if could_be_twins(sizes[p[0]], sizes[p[1]]))
            self._candidates = sorted({lane for pair in alike for lane in pair}, key=lanes.index)
            if self._candidates:
                self._job.run(twin_pairs, [vocabularies[lane] for lane in self._candidates])
            else:
                self._job.cancel()
                self.twins = []
        self.changed.emit()

    def _found_twins(self, pairs: list[tuple[int, int]]) -> None:
        self.twins = [(self._candidates[a], self._candidates[b]) for a, b in pairs]
        self.changed.emit()
