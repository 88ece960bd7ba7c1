"""Matches the tokens of two vocabularies, whatever their IDs and spellings."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from inspector.core.tokens import Integers
from inspector.core.vocabulary import Vocabulary

NEARLY = 0.95
NO_MATCH = -1


@dataclass(frozen=True)
class VocabularyMatch:
    first_ids: Integers  # for each ID of the second, the same token's ID in the first, or NO_MATCH
    only_first: Integers
    only_second: Integers

    @property
    def shifts(self) -> Integers:
        """For each token of both, its ID in the second less its ID in the first."""
        matched = np.flatnonzero(self.first_ids != NO_MATCH)
        return matched - self.first_ids[matched]

    @property
    def offset(self) -> int:
        """The shift that nearly all tokens have, or 0."""
        shifts = self.shifts
        middle = int(np.median(shifts)) if len(shifts) else 0
        return middle if np.count_nonzero(shifts == middle) >= NEARLY * len(shifts) else 0

    @property
    def is_same(self) -> bool:
        return not (len(self.only_first) or len(self.only_second) or self.shifts.any())


def match_vocabularies(first: Vocabulary, second: Vocabulary) -> VocabularyMatch:
    left, right = first.ids().tolist(), second.ids().tolist()
    first_ids = np.full(max(right, default=0) + 1, NO_MATCH)
    # Bytes alone do not tell `##a` from `a`, or `<0x41>` from `A`; pieces alone are a matter
    # of format. So the surest matches are made first.
    keys: list[Callable[[Vocabulary, int], Hashable]] = [
        lambda v, i: (i, v.piece(i), v.token_bytes(i)),
        lambda v, i: (v.piece(i), v.token_bytes(i)),
        lambda v, i: v.token_bytes(i),
    ]
    for key in keys:
        free = {key(first, token_id): token_id for token_id in reversed(left)}
        first_ids[right] = [free.pop(key(second, token_id), NO_MATCH) for token_id in right]
        taken = set(first_ids[right].tolist())
        left = [token_id for token_id in left if token_id not in taken]
        right = [token_id for token_id in right if first_ids[token_id] == NO_MATCH]
    return VocabularyMatch(first_ids, np.array(left, np.int64), np.array(right, np.int64))


def could_be_twins(size: int, other_size: int) -> bool:
    return min(size, other_size) >= NEARLY * max(size, other_size) > 0


def twin_pairs(vocabularies: Sequence[Vocabulary]) -> list[tuple[int, int]]:
    """The pairs that are nearly the same: 95% of the larger one's tokens are in both."""
    pairs = []
    for (a, first), (b, second) in combinations(enumerate(vocabularies), 2):
        sizes = len(first.ids()), len(second.ids())
        if could_be_twins(*sizes):
            common = len(match_vocabularies(first, second).shifts)
            pairs += [(a, b)] * (common >= NEARLY * max(sizes))
    return pairs
