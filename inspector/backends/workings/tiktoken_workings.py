"""tiktoken: split by a pattern, look the chunk up, and else merge by lowest rank."""

from collections.abc import Mapping, Sequence
from functools import cache

import regex
import tiktoken

from inspector.backends.added_tokens import AddedToken, SpecialMatcher
from inspector.backends.tiktoken_backend import TiktokenBackend
from inspector.backends.workings.protocol import BpeRules, Chunk, Design, Workings
from inspector.core.errors import library_errors

_NEVER_ASSIGNED = "\ufdd0"


def open_up(tokenizer: object) -> Workings | None:
    return _TiktokenWorkings(tokenizer) if isinstance(tokenizer, TiktokenBackend) else None


@cache
def _assigned_probe() -> tiktoken.Encoding:
    ranks = {bytes([byte]): byte for byte in range(256)}
    return tiktoken.Encoding("probe", pat_str=r"\P{Cn}", mergeable_ranks=ranks, special_tokens={})


def _as_tiktoken_sees(text: str) -> str:
    """`regex` knows a newer Unicode, and would take for a letter what tiktoken does not."""
    unassigned = (c for c in set(text) if not _assigned_probe().encode_ordinary(c))
    return text.translate(dict.fromkeys(map(ord, unassigned), _NEVER_ASSIGNED))


class _TiktokenWorkings:
    """The letters of a piece are its bytes, read as Latin-1."""

    def __init__(self, backend: TiktokenBackend) -> None:
        self._backend = backend
        special = (AddedToken(text, i, special=True) for text, i in backend.special.items())
        self._matcher = SpecialMatcher([*special, *backend.added])
        self._first_id = min(backend.ranks.values())  # Tekken's ranks begin after its special IDs
        self.design = Design(
            ("NFC",) * backend.nfc, ("split by a pattern",), (backend.pattern,), "rank", True
        )
        self.rules = BpeRules(find=self._find, merge=self._rank, looks_up_whole=True)

    def _find(self, piece: str) -> int | None:
        return self._backend.ranks.get(piece.encode("latin-1"))

    def _rank(self, left: str, right: str) -> int | None:
        token_id = self._find(left + right)
        return None if token_id is None else token_id - self._first_id

    def chunks(self, text: bytes, match_special: bool) -> list[Chunk]:
        text = self._backend.normalize(text.decode()).encode()
        chunks: list[Chunk] = []
        for start, end, special in self._matcher.parts(text, match_special):
            if special is None:
                chunks += map(Chunk, self._split(text[start:end].decode()))
            else:
                chunks.append(Chunk(text[start:end].decode("latin-1"), special))
        return chunks

    def _split(self, text: str) -> list[str]:
        with library_errors("its split pattern cannot be replayed"):
            spans = [
                m.span() for m in regex.finditer(self._backend.pattern, _as_tiktoken_sees(text))
            ]
        return [text[start:end].encode().decode("latin-1") for start, end in spans if start < end]

    def letter_bytes(self, letter: str) -> bytes:
        return letter.encode("latin-1")

    def measures(self) -> Mapping[int, float]:
        return {token_id: token_id - self._first_id for token_id in self._backend.ranks.values()}

    def unreachable(self, ids: Sequence[int]) -> list[int]:
        encode, text_of = self._backend.encode_ids, self._backend.vocabulary.token_bytes
        return [i for i in ids if encode(text_of(i), False).tolist() != [i]]
