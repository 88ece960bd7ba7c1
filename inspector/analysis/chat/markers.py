"""Whether a marker such as "### Response:" has the same IDs alone as where it is used.

Training code finds the answer by searching for the marker's IDs, and finds nothing if they differ.
"""

import re
from collections import Counter
from dataclasses import dataclass

from inspector.analysis.chat.prompt import HIDDEN_ID, Prompt
from inspector.core.tokenizer import Tokenizer
from inspector.core.tokens import Tokens
from inspector.core.visible import counted

_MAX_PLACES = 1000
_CONTEXTS = {"after a line break": (b"Hi.\n", b" Yes"), "after a space": (b"Hi. ", b" Yes")}


@dataclass(frozen=True)
class MarkerCut:
    where: str
    ids: tuple[int | None, ...]
    pieces: tuple[bytes, ...]


@dataclass(frozen=True)
class MarkerLookup:
    marker: str
    alone: MarkerCut
    in_context: tuple[MarkerCut, ...]
    places: int  # in the conversation; with none, usual surroundings are tried

    @property
    def differs(self) -> bool:
        return any(cut.ids != self.alone.ids for cut in self.in_context)


def look_up(tokenizer: Tokenizer, marker: str, prompt: Prompt | None) -> MarkerLookup:
    data = marker.encode()
    alone = _cut(tokenizer, "alone", tokenizer.encode(data), data)
    places = [m.span() for m in re.finditer(re.escape(data), prompt.text)] if prompt else []
    if prompt and places:
        tokens = prompt.tokens
        found = Counter(
            _cut(tokenizer, "", tokens[tokens.within(*place)], prompt.text)
            for place in places[:_MAX_PLACES]
        )
        cuts = [MarkerCut(f"in {counted(n, 'place')}", c.ids, c.pieces) for c, n in found.items()]
    else:
        cuts = []
        for where, (before, after) in _CONTEXTS.items():
            text = before + data + after
            tokens = tokenizer.encode(text)
            under = tokens.within(len(before), len(before) + len(data))
            cuts.append(_cut(tokenizer, where, tokens[under], text))
    return MarkerLookup(marker, alone, tuple(cuts), len(places))


def _cut(tokenizer: Tokenizer, where: str, tokens: Tokens, text: bytes) -> MarkerCut:
    vocabulary = tokenizer.vocabulary
    ids = [i if vocabulary.has_ids and i != HIDDEN_ID else None for i in tokens.ids.tolist()]
    pieces = [
        text[start:end] if token_id is None else vocabulary.token_bytes(token_id)
        for token_id, start, end in zip(ids, tokens.starts, tokens.ends, strict=True)
    ]
    return MarkerCut(where, tuple(ids), tuple(pieces))
