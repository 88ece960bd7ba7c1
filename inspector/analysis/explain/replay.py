"""What a replay of the model on one chunk yields. Positions count the chunk's letters."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from inspector.backends.workings.protocol import Rules


class Cause(Enum):
    """How a token came about. The value is the word for it in JSON."""

    MODEL = "model"
    WHOLE = "whole_chunk"  # looked up, where the merges would not have reached it
    ADDED = "added_token"
    BYTE_FALLBACK = "byte_fallback"
    UNKNOWN = "unknown"
    TOO_LONG = "word_too_long"


class Part(NamedTuple):
    """One token. The bytes of a fallback all have the range of their character."""

    start: int
    end: int
    id: int
    cause: Cause = Cause.MODEL


class Merge(NamedTuple):
    start: int
    middle: int
    end: int
    value: float  # the rank or score


class Try(NamedTuple):
    start: int
    end: int
    id: int | None


class Scored(NamedTuple):
    start: int
    end: int
    id: int | None  # None for a letter that is no piece
    score: float


@dataclass(frozen=True, slots=True)
class Replay:
    parts: tuple[Part, ...]
    merges: tuple[Merge, ...] = ()
    tries: tuple[Try, ...] = ()
    path: tuple[Scored, ...] = ()
    dropped: tuple[int, ...] = ()  # letters that the model has no way to write

    @property
    def ids(self) -> list[int]:
        return [part.id for part in self.parts]


def settle(word: str, ranges: Iterable[tuple[int, int, int | None]], rules: Rules) -> list[Part]:
    """Make tokens of the ranges. One without an ID falls back to its bytes, or is unknown."""
    parts: list[Part] = []
    for start, end, token_id in ranges:
        if token_id is not None and token_id != rules.unknown_id:
            parts.append(Part(start, end, token_id))
        elif token_id is None and (ids := fallback_ids(word[start:end], rules)):
            parts += [Part(start, end, i, Cause.BYTE_FALLBACK) for i in ids]
        elif rules.fuses_unknown and parts and parts[-1].cause == Cause.UNKNOWN:
            parts[-1] = parts[-1]._replace(end=end)
        elif rules.unknown_id is not None:
            parts.append(Part(start, end, rules.unknown_id, Cause.UNKNOWN))
    return parts


def fallback_ids(letters: str, rules: Rules) -> list[int]:
    byte_ids, data = rules.byte_ids or {}, letters.encode()
    return [byte_ids[byte] for byte in data] if all(byte in byte_ids for byte in data) else []


def spelling(word: str, start: int, end: int, rules: Rules) -> str:
    """The piece for this range, with the signs for its place in the word."""
    return rules.prefix * (start > 0) + word[start:end] + rules.suffix * (end == len(word))
