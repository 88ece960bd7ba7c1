"""Aligns IDs from elsewhere with a tokenizer's own, and lays them over the text."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from inspector.core import utf8
from inspector.core.kind import Kind
from inspector.core.tokens import CHANGED, Integers, Tokens
from inspector.core.vocabulary import Vocabulary

_ANCHOR = 3  # so many equal IDs in a row end a hunk of other text
_FARTHEST_ANCHOR = 2**16
_SPELLED_SPECIAL = 32  # tokens enough to spell any special token as text


class LenientVocabulary:
    """A vocabulary in which an ID that it lacks is an unknown token."""

    has_ids = True

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._inner = vocabulary

    def __contains__(self, token_id: int) -> bool:
        return token_id in self._inner

    def ids(self) -> Integers:
        return self._inner.ids()

    def piece(self, token_id: int) -> str:
        return self._inner.piece(token_id) if token_id in self else f"<no token {token_id}>"

    def token_bytes(self, token_id: int) -> bytes:
        if token_id in self:
            return self._inner.token_bytes(token_id)
        return self.piece(token_id).encode()

    def kind(self, token_id: int) -> Kind:
        return self._inner.kind(token_id) if token_id in self else Kind.UNKNOWN


@dataclass(frozen=True)
class Hunk:
    """Where the two lists differ: indexes into the tokenizer's own IDs and the pasted ones."""

    own: slice
    pasted: slice


class Aligner:
    def __init__(self, vocabulary: LenientVocabulary, own: Tokens, pasted: Integers) -> None:
        self._vocabulary, self._own, self._pasted = vocabulary, own, pasted
        self._bytes = cache(vocabulary.token_bytes)
        self.hunks = list(self._find_hunks())

    def _find_hunks(self) -> Iterator[Hunk]:
        """Special tokens at either end get hunks of their own, as they have causes of their own."""
        own, pasted = self._own.ids, self._pasted
        i, j = self._edge(own, pasted, 1), self._edge(pasted, own, 1)
        own_end = len(own) - self._edge(own[i:], pasted[j:], -1)
        pasted_end = len(pasted) - self._edge(pasted[j:], own[i:], -1)
        if not np.array_equal(own[:i], pasted[:j]):
            same = _equal_run(own[:i][::-1], pasted[:j][::-1])
            yield Hunk(slice(0, i - same), slice(0, j - same))
        while True:
            same = _equal_run(own[i:own_end], pasted[j:pasted_end])
            i, j = i + same, j + same
            if (i, j) == (own_end, pasted_end):
                break
            rests = own[i:own_end], pasted[j:pasted_end]
            taken, pasted_taken = self._respelling(*rests) or _until_anchor(*rests)
            yield Hunk(slice(i, i + taken), slice(j, j + pasted_taken))
            i, j = i + taken, j + pasted_taken
        if not np.array_equal(own[i:], pasted[j:]):
            same = _equal_run(own[i:], pasted[j:])
            yield Hunk(slice(i + same, len(own)), slice(j + same, len(pasted)))

    def _edge(self, ids: Integers, other: Integers, step: int) -> int:
        """How many special tokens a list begins (or ends) with that the other does not spell."""
        kind, near = self._vocabulary.kind, other[::step][:_SPELLED_SPECIAL][::step].tolist()
        spelled = b"".join(self._bytes(i) for i in near if kind(i) != Kind.SPECIAL).strip()
        spells = spelled.startswith if step > 0 else spelled.endswith
        for count, token_id in enumerate(map(int, ids[::step])):
            if kind(token_id) != Kind.SPECIAL or spells(self._bytes(token_id)):
                return count
        return len(ids)

    def _respelling(self, own: Integers, pasted: Integers) -> tuple[int, int] | None:
        """The fewest IDs of each that spell the same bytes, but for a space at the start."""
        for ahead in ([b"", b""], [b" ", b""], [b"", b" "]):
            taken = [0, 0]
            while True:
                side = int(bool(ahead[0]))
                ids = (own, pasted)[side]
                if taken[side] == len(ids):
                    break
                ahead[side] = self._bytes(ids.item(taken[side]))
                taken[side] += 1
                shared = min(map(len, ahead))
                if ahead[0][:shared] != ahead[1][:shared]:
                    break
                ahead = [ahead[0][shared:], ahead[1][shared:]]
                if not any(ahead):
                    return taken[0], taken[1]
        return None

    def lay_over(self, text: utf8.Text) -> Tokens:
        """The pasted IDs with spans. Those that do not spell the text are marked as changed."""
        from inspector.backends.spans import gap_marks

        own, count = self._own, len(self._pasted)
        starts, ends = np.zeros(count, np.int64), np.zeros(count, np.int64)
        marks = np.zeros(count, np.uint8)
        i = j = 0
        for hunk in [*self.hunks, Hunk(slice(len(own), len(own)), slice(count, count))]:
            same, to = slice(i, hunk.own.start), slice(j, hunk.pasted.start)
            starts[to], ends[to], marks[to] = own.starts[same], own.ends[same], own.marks[same]
            i, j = hunk.own.stop, hunk.pasted.stop
            if ids := self._pasted[hunk.pasted].tolist():
                rows = self._lay_hunk(ids, text, hunk.own)
                starts[hunk.pasted], ends[hunk.pasted], marks[hunk.pasted] = zip(*rows, strict=True)
        starts = np.maximum.accumulate(starts)
        ends = np.maximum.accumulate(np.maximum(starts, ends))
        gaps = gap_marks(starts, ends, bytes(text) or b"\0")
        return Tokens.of(self._pasted, starts, ends, marks & (2 * CHANGED - 1) | gaps)

    def _room(self, replaced: slice, length: int) -> tuple[int, int]:
        """The text between the equal tokens on both sides of a hunk."""
        starts, ends = self._own.starts, self._own.ends
        low = ends.item(replaced.start - 1) if replaced.start else 0
        high = starts.item(replaced.stop) if replaced.stop < len(starts) else length
        if replaced.start < replaced.stop:  # tokens of normalized text can overlap
            low = min(low, starts.item(replaced.start))
            high = max(high, ends.item(replaced.stop - 1))
        return low, max(low, high)

    def _lay_hunk(
        self, ids: list[int], text: utf8.Text, replaced: slice
    ) -> list[tuple[int, int, int]]:
        """From the left, while the tokens spell the text. The rest share what is left of it."""
        low, high = self._room(replaced, len(text))
        rows: list[tuple[int, int, int]] = []
        for token_id in ids:
            data, kind = self._bytes(token_id), self._vocabulary.kind(token_id)
            span = _find(data, text, low, high) or ((low, low) if kind == Kind.SPECIAL else None)
            if span is None:
                break
            low = span[1]
            changed = text[span[0] : low] not in (data, data.removeprefix(b" "), b"")
            rows.append((*span, kind | CHANGED * changed))
        if len(covered := self._own[replaced]) and low < covered.ends[-1]:
            low, high = max(low, covered.starts.item(0)), covered.ends.item(-1)
        for token_id in ids[len(rows) :]:
            rows.append((low, high, self._vocabulary.kind(token_id) | CHANGED))
        return rows


def _find(data: bytes, text: utf8.Text, low: int, high: int) -> tuple[int, int] | None:
    """A token's place at `low`: as it is, without its dummy prefix, or after a dropped space."""
    after_space = low + (text[low : low + 1] == b" ")
    for start, wanted in ((low, data), (low, data.removeprefix(b" ")), (after_space, data)):
        end = start + len(wanted)
        if end <= high and text[start:end].lower() == wanted.lower():
            return start, end
    return None


def _equal_run(first: Integers, second: Integers) -> int:
    """How many IDs both begin with. Looks at little more than those."""
    limit, done, step = min(len(first), len(second)), 0, 16
    while done < limit and first[done] == second[done]:
        stop = min(done + step, limit)
        unequal = first[done:stop] != second[done:stop]
        done, step = done + int(unequal.argmax()) if unequal.any() else stop, step * 4
    return done


def _until_anchor(own: Integers, pasted: Integers) -> tuple[int, int]:
    """The fewest IDs to skip in each, after which both go on alike."""
    taken, reach = (len(own), len(pasted)), 8
    while reach <= _FARTHEST_ANCHOR:
        places = {gram: i for i, gram in reversed(list(enumerate(_grams(own, reach))))}
        found = [(places[g], j) for j, g in enumerate(_grams(pasted, reach)) if g in places]
        if found:
            taken = min(found, key=sum)
            break
        reach *= 2
    same = _equal_run(own[: taken[0]][::-1], pasted[: taken[1]][::-1])
    return taken[0] - same, taken[1] - same


def _grams(ids: Integers, reach: int) -> list[tuple[int, ...]]:
    """Those at the end are shorter, so the ends of two lists are an anchor too."""
    near = ids[: reach + _ANCHOR].tolist()
    return [tuple(near[i : i + _ANCHOR]) for i in range(min(reach, len(near)) + 1)]
