"""A Unigram model's other ways to cut a stretch of a chunk."""

from dataclasses import dataclass

from inspector.analysis.explain.chunks import Explained
from inspector.analysis.explain.unigram import Path, Sampling, best_paths, sample_paths, total
from inspector.backends.workings.protocol import UnigramRules

MAX_LETTERS = 200
_ALTERNATIVES = 4


@dataclass(frozen=True, slots=True)
class Choice:
    pieces: tuple[bytes, ...]
    ends: tuple[int, ...]  # of each piece, in letters
    scores: tuple[float, ...]
    total: float
    times: int = 0  # how often it was drawn


@dataclass(frozen=True, slots=True)
class Choices:
    chosen: Choice
    alternatives: tuple[Choice, ...]  # the next best, in order
    samples: tuple[Choice, ...]


def choices(
    chunk: Explained, start: int, end: int, rules: UnigramRules, sampling: Sampling
) -> Choices | None:
    """The range must begin and end on cuts. None if it is too long to be of use."""
    if not chunk.replay or chunk.is_added or end - start > MAX_LETTERS:
        return None

    def choice(path: Path, times: int = 0) -> Choice:
        pieces = tuple(chunk.between(start + step.start, start + step.end) for step in path)
        ends, scores = tuple(step.end for step in path), tuple(step.score for step in path)
        return Choice(pieces, ends, scores, total(path), times)

    word = chunk.word[start:end]
    chosen = tuple(
        step._replace(start=step.start - start, end=step.end - start)
        for step in chunk.replay.path
        if start <= step.start < end
    )
    others = [path for path in best_paths(word, rules, _ALTERNATIVES + 1) if path != chosen]
    return Choices(
        choice(chosen),
        tuple(map(choice, others[:_ALTERNATIVES])),
        tuple(choice(path, times) for path, times in sample_paths(word, rules, sampling)),
    )
