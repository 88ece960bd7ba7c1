"""Picked tokens that did not come from encoding a text."""

from dataclasses import dataclass

from inspector.analysis.vocabulary.table import lone_token
from inspector.gui.lane import Lane
from inspector.gui.session import Pick, Session


class EntryPick(Pick):
    """From a vocabulary. Its text is only the token's own bytes, which need not be valid UTF-8."""


@dataclass(frozen=True)
class PastedPick(Pick):
    """One of the pasted IDs. Its lane is the tokenizer that they were read with."""

    is_foreign: bool = False  # that tokenizer does not make this token here


def pick_entry(session: Session, lane: Lane, token_id: int) -> None:
    if lane.vocabulary and token_id in lane.vocabulary:
        token = lone_token(lane.vocabulary, token_id)
        session.set_pick(EntryPick(lane, token, token.data))
