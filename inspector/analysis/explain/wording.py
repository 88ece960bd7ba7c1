"""The reasons for a token and for its edges, in sentences."""

from bisect import bisect_left

from inspector.analysis.explain.chunks import Explained
from inspector.analysis.explain.replay import Cause, Part, spelling
from inspector.backends.workings.protocol import (
    BpeRules,
    Design,
    Rules,
    UnigramRules,
    WordPieceRules,
)
from inspector.core import utf8
from inspector.core.visible import counted, visible

_QUOTED_CHARACTERS = 32


def shown(data: bytes) -> str:
    """The text, or `F0 9F` for bytes that are not whole characters."""
    return visible(data) if utf8.is_valid(data) else data.hex(" ").upper()


def quoted(data: bytes) -> str:
    text = shown(data)
    return f"“{text[:_QUOTED_CHARACTERS]}{'…' * (len(text) > _QUOTED_CHARACTERS)}”"


def measured(measure: str, value: float) -> str:
    """`rank 263`, `score −9.25`."""
    return f"{measure} {number(value)}"


def number(value: float) -> str:
    return (f"{value + 0:,.0f}" if value == int(value) else f"{value:,.2f}").replace("-", "−")


def origin(chunk: Explained, part: Part, rules: Rules) -> str | None:
    """Why the token is there, where the model's steps alone do not show it."""
    text = quoted(chunk.between(part.start, part.end))
    match part.cause:
        case Cause.ADDED:
            return f"{text} is an added token. It is matched whole, before the rest is cut."
        case Cause.WHOLE:
            return f"The chunk {text} is looked up whole. The merges alone would not reach it."
        case Cause.BYTE_FALLBACK:
            data = chunk.word[part.start : part.end].encode()
            return (
                f"Byte fallback: {text} is not in the vocabulary, so it is written as its "
                f"{counted(len(data), 'UTF-8 byte')}, {data.hex(' ').upper()}."
            )
        case Cause.TOO_LONG if isinstance(rules, WordPieceRules):
            return f"Unknown: the word is longer than the limit of {rules.longest_word} characters."
        case Cause.UNKNOWN if chunk.replay and chunk.replay.tries:
            stuck = chunk.replay.tries[-1]
            letter = quoted(chunk.between(stuck.start, stuck.end))
            place = "inside a word" if stuck.start else "at the start of a word"
            return f"Unknown: no piece fits {letter} {place}, so the whole word is lost."
        case Cause.UNKNOWN if rules.find(chunk.word[part.start : part.end]) is not None:
            return f"{text} is how the unknown token itself is spelled."
        case Cause.UNKNOWN:
            return (
                f"Unknown: {text} is not in the vocabulary, and there are no bytes to fall back on."
            )
    return None


def dropped(chunk: Explained) -> str | None:
    if not (chunk.replay and chunk.replay.dropped):
        return None
    letters = b"".join(dict.fromkeys(chunk.letters[i] for i in chunk.replay.dropped))
    return f"{quoted(letters)} is dropped: it has no token, and there is no unknown token."


def edge_inside(chunk: Explained, left: Part, right: Part, rules: Rules) -> str:
    """Why two neighbours in one chunk are not one token."""
    if left.start == right.start:
        return "Both are bytes of one character, and the bytes of a fallback never join."
    first, second = (quoted(chunk.between(part.start, part.end)) for part in (left, right))
    joined = quoted(chunk.between(left.start, right.end))
    joined_id = rules.find(spelling(chunk.word, left.start, right.end, rules))
    if isinstance(rules, BpeRules):
        but = f", although {joined} is a token" * (joined_id is not None)
        return f"No such pair: there is no merge of {first} + {second}{but}."
    if not isinstance(rules, UnigramRules):
        return f"{first} is the longest piece that fits there."
    if joined_id is None or not chunk.replay:
        return f"{joined} is not a piece."
    path = chunk.replay.path
    low, high = (bisect_left(path, i, key=lambda s: s.start) for i in (left.start, right.end))
    apart = sum(step.score for step in path[low:high])
    return (
        f"{joined} is a piece, but scores {number(rules.scores[joined_id])} "
        f"against {number(apart)} for the two."
    )


def edge_between(left: Explained, right: Explained, design: Design) -> str:
    """Why nothing joins across two chunks."""
    if left.is_added or right.is_added:
        added = left if left.is_added else right
        return f"Chunk boundary: {quoted(added.data)} is an added token, which joins nothing."
    pair = f"{quoted(left.data)} from {quoted(right.data)}"
    if design.splits:
        return f"Chunk boundary: the pre-tokenizer cuts {pair}."
    return f"Word boundary: no piece reaches across the space that parts {pair}."


def difference(chunk: Explained) -> str:
    assert chunk.replay
    ours, theirs = (
        " ".join(map(str, ids[:12])) + " …" * (len(ids) > 12) or "nothing"
        for ids in (chunk.replay.ids, chunk.ids)
    )
    return f"The replay differs: it gives {ours}, and the library gives {theirs}."
