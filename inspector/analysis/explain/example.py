"""Explains a token that was picked from the vocabulary, by finding a text that gives it."""

from collections.abc import Iterator
from itertools import product

from inspector.analysis.explain.chunks import why_no_replay
from inspector.analysis.explain.story import Place, Story, explain_token
from inspector.analysis.explain.unigram import Sampling
from inspector.analysis.explain.wording import quoted
from inspector.core import utf8
from inspector.core.tokenizer import Tokenizer

# Little joins these, so a piece from inside a word can follow or precede them.
_NEIGHBOURS = [text.encode() for text in ("", "ж", "q", "«", "0")]
_CHARACTER_STARTS = [b"", *(bytes([lead]) for lead in (0xCD, 0xD4, 0xE1, 0xEA, 0xF0, 0xF3))]
_CHARACTER_STARTS += [b"\xea\x99", b"\xf0\x93"]
_CHARACTER_ENDS = [b"", *(bytes([byte]) * n for byte in (0xBF, 0x8E, 0xA7) for n in (1, 2, 3))]


def _texts_around(data: bytes) -> Iterator[bytes]:
    if not utf8.is_valid(data):
        wholes = (a + data + b for a, b in product(_CHARACTER_STARTS, _CHARACTER_ENDS))
        yield from filter(utf8.is_valid, wholes)
        return
    for after, before in product(_NEIGHBOURS, _NEIGHBOURS):
        yield before + data + after
        yield before + data.removeprefix(b" ") + after


def explain_entry(tokenizer: Tokenizer, token_id: int, sampling: Sampling | None = None) -> Story:
    if note := why_no_replay(tokenizer):
        return Story(notes=(note,))
    data = tokenizer.vocabulary.token_bytes(token_id)
    # The plainest text first: the one with the fewest tokens.
    for text in sorted(_texts_around(data), key=lambda text: len(tokenizer.encode_ids(text))):
        tokens = tokenizer.encode(text)
        if token_id in (ids := tokens.ids.tolist()):
            index = ids.index(token_id)
            place = Place(text, int(tokens.starts[index]), int(tokens.ends[index]), token_id)
            return explain_token(tokenizer, place, True, sampling)
    if not utf8.is_valid(data):
        return Story(
            notes=("These bytes are no whole characters, and no text was found for them.",)
        )
    others = map(tokenizer.vocabulary.piece, tokenizer.encode_ids(data)[:12].tolist())
    instead = " ".join(quoted(piece.encode()) for piece in others) or "nothing"
    return Story("unreachable", (f"Its own text does not produce it. That gives {instead}.",))
