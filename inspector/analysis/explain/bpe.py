"""BPE: join the best pair of neighbours, the leftmost among equals, until none can be joined."""

import heapq
from itertools import pairwise

from inspector.analysis.explain.replay import (
    Cause,
    Merge,
    Part,
    Replay,
    fallback_ids,
    settle,
    spelling,
)
from inspector.backends.workings.protocol import BpeRules


def replay_bpe(word: str, rules: BpeRules) -> Replay:
    pieces = {i: spelling(word, i, i + 1, rules) for i in range(len(word))}
    dropped = []
    if rules.unknown_id is None:
        lacking = (i for i, piece in pieces.items() if rules.find(piece) is None)
        dropped = [i for i in lacking if not fallback_ids(word[i], rules)]
        for i in dropped:
            del pieces[i]
    ends = {start: start + 1 for start in pieces}
    merges = _merge(pieces, ends, rules)
    if rules.unused:
        merges = _undo_unused(word, merges, pieces, ends, rules)
    parts = settle(word, ((i, ends[i], rules.find(pieces[i])) for i in sorted(pieces)), rules)
    whole = rules.find(word) if rules.looks_up_whole else None
    if whole is not None and [part.id for part in parts] != [whole]:
        parts = [Part(0, len(word), whole, Cause.WHOLE)]
    return Replay(tuple(parts), merges=tuple(merges), dropped=tuple(dropped))


def _merge(pieces: dict[int, str], ends: dict[int, int], rules: BpeRules) -> list[Merge]:
    """Both maps are by each piece's start, and are changed. A heap keeps a long chunk quick."""
    following = dict(pairwise(pieces))
    preceding = {right: left for left, right in following.items()}
    sign = -1 if rules.highest_first else 1
    heap: list[tuple[float, int, int, int]] = []

    def offer(left: int, right: int) -> None:
        value = rules.merge(pieces[left], pieces[right])
        if value is not None:
            heapq.heappush(heap, (sign * value, left, right, ends[right]))

    for left, right in following.items():
        offer(left, right)
    merges = []
    while heap:
        priority, left, right, end = heapq.heappop(heap)
        if left not in pieces or ends.get(right) != end:
            continue  # one of the two has been joined to something else since
        merges.append(Merge(left, right, end, sign * priority))
        pieces[left] += pieces.pop(right).removeprefix(rules.prefix)
        ends[left] = ends.pop(right)
        if (after := following.pop(right, None)) is None:
            del following[left]
        else:
            following[left], preceding[after] = after, left
            offer(left, after)
        if left in preceding:
            offer(preceding[left], left)
    return merges


def _undo_unused(
    word: str, merges: list[Merge], pieces: dict[int, str], ends: dict[int, int], rules: BpeRules
) -> list[Merge]:
    kept = []
    for merge in reversed(merges):
        start, middle, end, _ = merge
        if ends.get(start) == end and rules.find(pieces[start]) in rules.unused:
            pieces[start], ends[start] = word[start:middle], middle
            pieces[middle], ends[middle] = word[middle:end], end
        else:
            kept.append(merge)
    return kept[::-1]
