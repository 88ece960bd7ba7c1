"""Unigram: of all the ways to cut a chunk into pieces, take the one whose scores sum highest."""

import heapq
import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from inspector.analysis.explain.replay import Replay, Scored, settle
from inspector.backends.workings.protocol import UnigramRules

Path = tuple[Scored, ...]
_RESTART_BELOW = -100_000.0  # a sum in single precision starts from zero again, to stay precise


@dataclass(frozen=True, slots=True)
class Sampling:
    """Subword regularization draws a path with its probability to the power `alpha`."""

    seed: int = 0
    alpha: float = 0.2
    draws: int = 20


def total(path: Path) -> float:
    return math.fsum(step.score for step in path)


def _edges(word: str, rules: UnigramRules) -> Iterator[Scored]:
    """Every piece in the word, by its start."""
    for start in range(len(word)):
        for end in range(start + 1, min(len(word), start + rules.longest_piece) + 1):
            token_id = rules.find(word[start:end])
            if token_id is not None:
                yield Scored(start, end, token_id, rules.scores[token_id])
            elif end == start + 1:
                yield Scored(start, end, None, rules.unknown_score)


def replay_unigram(word: str, rules: UnigramRules, score: float = 0.0) -> tuple[Replay, float]:
    """`score` is the sum before this word, whose rounding breaks ties. Returns the sum after."""
    number = np.float32 if rules.single_precision else float
    sums, last = {0: number(score)}, {}
    for edge in _edges(word, rules):
        if rules.single_precision and (offset := sums[edge.start]) < _RESTART_BELOW:
            ahead = range(edge.start, edge.start + rules.longest_piece + 1)
            sums.update({i: sums[i] - offset for i in ahead if i in sums})
        candidate = sums[edge.start] + number(edge.score)
        if edge.end not in sums or candidate > sums[edge.end]:
            sums[edge.end], last[edge.end] = candidate, edge
    path, end = [], len(word)
    while end:
        path.append(last[end])
        end = path[-1].start
    path.reverse()
    parts = settle(word, (step[:3] for step in path), rules)
    return Replay(tuple(parts), path=tuple(path)), float(sums[len(word)])


def best_paths(word: str, rules: UnigramRules, count: int) -> list[Path]:
    arriving: list[list[tuple[float, Path]]] = [[(0.0, ())], *([] for _ in word)]
    for edge in _edges(word, rules):
        longer = [(score + edge.score, (*path, edge)) for score, path in arriving[edge.start]]
        arriving[edge.end] = heapq.nlargest(count, arriving[edge.end] + longer, lambda x: x[0])
    return [path for _, path in arriving[-1]]


def sample_paths(word: str, rules: UnigramRules, sampling: Sampling) -> list[tuple[Path, int]]:
    """Each path that was drawn and how often: sums run forward, and draws run backward."""
    forward = [0.0, *(-math.inf for _ in word)]
    arriving: list[list[tuple[Scored, float]]] = [[] for _ in forward]
    for edge in _edges(word, rules):
        weight = forward[edge.start] + sampling.alpha * edge.score
        arriving[edge.end].append((edge, weight))
        forward[edge.end] = float(np.logaddexp(forward[edge.end], weight))
    generator, drawn = random.Random(sampling.seed), Counter[Path]()
    for _ in range(sampling.draws):
        path, end = [], len(word)
        while end:
            shares = [math.exp(weight - forward[end]) for _, weight in arriving[end]]
            edge, _ = generator.choices(arriving[end], shares)[0]
            path.append(edge)
            end = edge.start
        drawn[tuple(reversed(path))] += 1
    return drawn.most_common()
