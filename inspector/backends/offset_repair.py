"""Makes the offsets that tokenizers reports, which cover whole characters, into exact spans."""

import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np

from inspector.backends.spans import SPACE, Spans
from inspector.core import utf8
from inspector.core.kind import Kind
from inspector.core.tokens import Integers
from inspector.core.vocabulary import VocabularyTable


def repair_offsets(
    reported: Spans, text: bytes, vocabulary: VocabularyTable, normalize: Callable[[str], str]
) -> Spans:
    ids = reported.ids
    if not len(ids):
        return reported
    # A normalizer that reorders marks reports them out of order.
    starts = np.minimum.accumulate(reported.starts[::-1])[::-1].copy()
    ends = np.maximum.accumulate(np.maximum(reported.ends, starts))
    spelled = utf8.as_array(vocabulary.join(ids) + bytes(4))
    lengths = vocabulary.lengths[ids]
    firsts = np.cumsum(lengths) - lengths
    markers = (spelled[firsts] == SPACE) & (vocabulary.kinds[ids] < Kind.SPECIAL)
    _extend_over_marks(starts, ends, text)
    _cut_inside_characters(starts, ends, text, spelled, firsts)
    _give_markers_their_space(starts, ends, text, markers, lengths, cache(normalize))
    return Spans(ids, starts, ends)


def _joins_previous(character: str) -> bool:
    """Combining marks, Hangul vowels and finals, and half-width voicing signs."""
    return (
        unicodedata.category(character)[0] == "M"
        or "\u1160" <= character <= "\u11ff"
        or character in "\uff9e\uff9f"
    )


def _extend_over_marks(starts: Integers, ends: Integers, text: bytes) -> None:
    """A mark that was composed with its letter, or stripped from it, belongs to that letter."""
    following = np.append(starts[1:], len(text))
    wide = utf8.as_array(text + b"\0")[ends] >= 0xCC  # where the combining marks begin
    for i in np.flatnonzero((following > ends) & wide).tolist():
        end = old_end = int(ends[i])
        for character in text[end : following[i]].decode():
            if not _joins_previous(character):
                break
            end += len(character.encode())
        ends[ends.searchsorted(old_end) : i + 1] = end


def _cut_inside_characters(
    starts: Integers, ends: Integers, text: bytes, spelled: Integers, firsts: Integers
) -> None:
    """Tokens that hold parts of one unchanged character each get their own bytes."""
    inside = np.flatnonzero(spelled[firsts] & 0xC0 == 0x80)
    inside = inside[inside > 0]
    if not len(inside):
        return
    leads = np.flatnonzero(spelled & 0xC0 != 0x80)
    which = leads.searchsorted(firsts[inside]) - 1
    lead, size = leads[which], leads[which + 1] - leads[which]
    data, source = utf8.as_array(text + bytes(4)), starts[inside]
    same = ends[inside - 1] == source + size
    for step in range(4):
        same &= (step >= size) | (spelled.take(lead + step, mode="clip") == data[source + step])
    cuts = (source + firsts[inside] - lead)[same]
    starts[inside[same]] = ends[inside[same] - 1] = cuts
    # The unchanged character may share its span with changed ones before and after it.
    starts[:] = np.minimum.accumulate(starts[::-1])[::-1]
    ends[:] = np.maximum.accumulate(ends)


def _give_markers_their_space(
    starts: Integers,
    ends: Integers,
    text: bytes,
    markers: np.typing.NDArray[np.bool_],
    lengths: Integers,
    normalize: Callable[[str], str],
) -> None:
    """A marker that was put before a word gets the space there, or else an empty span."""
    data = utf8.as_array(text + b"\0")
    previous = np.append(0, ends[:-1])
    added = markers & (data[starts] != SPACE)
    # Such a marker, when it is a token of its own, has the span of the word's first character.
    lone = added & (lengths == 1) & (starts == np.append(starts[1:], -1)) & (starts >= previous)
    ends[lone] = starts[lone]
    after_gap = added & (starts > previous)
    after_space = after_gap & (data[starts - 1] == SPACE)
    starts[after_space] -= 1
    for i in np.flatnonzero(after_gap & ~after_space).tolist():
        position = int(starts[i])
        for character in reversed(text[previous[i] : position].decode()):
            position -= len(character.encode())
            if normalize(character).isspace():
                starts[i] = position
                if lone[i]:
                    ends[i] = position + len(character.encode())
                break
