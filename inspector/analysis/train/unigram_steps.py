"""Unigram learning from a small text, one round of removals at a time.

This is the algorithm as it is taught. A piece's probability is its share of the substring counts,
and the loss takes each word's best cut. The libraries also re-estimate the probabilities.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from inspector.analysis.train.steps import Pieces, count_words

MAX_SEEDS = 300
_MAX_PIECE_LENGTH = 16
_REMOVED_SHARE = 0.2
_UNKNOWN_COST = 100.0


@dataclass(frozen=True, slots=True)
class Candidate:
    piece: str
    count: int
    loss_increase: float  # if this piece alone were gone


@dataclass(frozen=True)
class Round:
    words: tuple[Pieces, ...]
    loss: float  # the negative log-likelihood of the text
    candidates: tuple[Candidate, ...]  # the least missed first; single characters always stay
    removed: Pieces  # at the end of this round
    costs: Mapping[str, float]  # the negative log-probability of each piece


@dataclass(frozen=True)
class Pruning:
    counts: Mapping[str, int]
    steps: tuple[Round, ...]

    def cut(self, word: str, step: int) -> tuple[str | None, ...]:
        costs = self.steps[step].costs
        return tuple(piece if piece in costs else None for piece in _best_cut(word, costs)[1])


def pruning_steps(text: str) -> Pruning:
    counts = count_words(text)
    pieces = _seeds(counts)
    rounds = [_round(counts, pieces)]
    while rounds[-1].removed:
        pieces = {piece: n for piece, n in pieces.items() if piece not in rounds[-1].removed}
        rounds.append(_round(counts, pieces))
    return Pruning(counts, tuple(rounds))


def _seeds(counts: Mapping[str, int]) -> dict[str, int]:
    """Every character, and the commonest substrings that are less than a whole word somewhere."""
    found: Counter[str] = Counter()
    strict = set()
    for word, count in counts.items():
        for start in range(len(word)):
            for end in range(start + 1, min(len(word), start + _MAX_PIECE_LENGTH) + 1):
                found[word[start:end]] += count
                if end - start < len(word):
                    strict.add(word[start:end])
    longer = [(piece, n) for piece, n in found.most_common() if len(piece) > 1 and piece in strict]
    return {piece: n for piece, n in found.items() if len(piece) == 1} | dict(longer[:MAX_SEEDS])


def _round(counts: Mapping[str, int], pieces: Mapping[str, int]) -> Round:
    total = sum(pieces.values())
    costs = {piece: math.log(total / count) for piece, count in pieces.items()}
    best = {word: _best_cut(word, costs) for word in counts}
    candidates = []
    for piece in (piece for piece in pieces if len(piece) > 1):
        increase = sum(
            counts[word] * (_best_cut(word, costs, without=piece)[0] - cost)
            for word, (cost, cut) in best.items()
            if piece in cut
        )
        candidates.append(Candidate(piece, pieces[piece], max(0.0, round(increase, 9))))
    candidates.sort(key=lambda candidate: (candidate.loss_increase, candidate.count))
    removed = candidates[: max(1, int(len(candidates) * _REMOVED_SHARE))]
    return Round(
        tuple(cut for _, cut in best.values()),
        sum(counts[word] * cost for word, (cost, _) in best.items()),
        tuple(candidates),
        tuple(candidate.piece for candidate in removed),
        costs,
    )


def _best_cut(word: str, costs: Mapping[str, float], without: str = "") -> tuple[float, Pieces]:
    """Viterbi: the cheapest cut of each start of the word builds on a shorter one's."""
    best: list[tuple[float, Pieces]] = [(0.0, ())]
    for end in range(1, len(word) + 1):
        options = [
            (best[start][0] + costs.get(piece, _UNKNOWN_COST), (*best[start][1], piece))
            for start in range(max(0, end - _MAX_PIECE_LENGTH), end)
            if (piece := word[start:end]) != without and (piece in costs or len(piece) == 1)
        ]
        best.append(min(options, key=lambda option: option[0]))
    return best[-1]
