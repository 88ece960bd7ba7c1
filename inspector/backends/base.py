"""What the backends for real libraries share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from inspector.backends.spans import Spans, mark
from inspector.core.errors import TokenizerError, library_errors
from inspector.core.tokenizer import TokenizerInfo
from inspector.core.tokens import NO_TOKENS, Integers, Tokens
from inspector.core.vocabulary import Vocabulary, VocabularyTable


def check_ids(vocabulary: Vocabulary, label: str, ids: Sequence[int]) -> None:
    for token_id in ids:
        if token_id not in vocabulary:
            raise TokenizerError(f"{label} has no token with the ID {token_id}")


class Backend(ABC):
    """Implements the Tokenizer protocol, and keeps a library's failures from escaping raw."""

    info: TokenizerInfo
    vocabulary: VocabularyTable

    def encode(self, text: bytes, match_special: bool = True) -> Tokens:
        if not text:
            return NO_TOKENS
        with library_errors(f"{self.info.label} cannot encode this text"):
            spans = self._encode(text, match_special)
        return mark(spans, text, self.vocabulary)

    def encode_ids(self, text: bytes, match_special: bool = True) -> Integers:
        with library_errors(f"{self.info.label} cannot encode this text"):
            return np.asarray(self._encode_ids(text, match_special), np.uint32)

    def decode(self, ids: Sequence[int]) -> bytes:
        check_ids(self.vocabulary, self.info.label, ids)
        with library_errors(f"{self.info.label} cannot decode these IDs"):
            return self._decode(np.asarray(ids, np.uint32))

    @abstractmethod
    def normalize(self, text: str) -> str: ...

    @abstractmethod
    def _encode(self, text: bytes, match_special: bool) -> Spans: ...

    @abstractmethod
    def _encode_ids(self, text: bytes, match_special: bool) -> Integers: ...

    @abstractmethod
    def _decode(self, ids: Integers) -> bytes: ...


class SpecialMatcher:
    """Cuts a text at special-token strings, so that the parts are encoded one by one."""

    def __init__(self, ids: Mapping[str, int]) -> None:
        self._ids = {text.encode(): token_id for text, token_id in ids.items() if text}
        longest_first = sorted(self._ids, key=len, reverse=True)
        self._pattern = re.compile(b"|".join(map(re.escape, longest_first)) or b"(?!)")

    def parts(self, text: bytes, match: bool) -> Iterator[tuple[int, int, int | None]]:
        """The start, end and special ID (None for plain text) of each part."""
        position = 0
        for found in self._pattern.finditer(text) if match else ():
            if position < found.start():
                yield position, found.start(), None
            position = found.end()
            yield found.start(), position, self._ids[found.group()]
        if position < len(text) or not text:
            yield position, len(text), None

    def ids(self, text: bytes, match: bool, encode: Callable[[bytes], Integers]) -> Integers:
        return np.concatenate(
            [
                encode(text[start:end]) if special is None else np.array([special])
                for start, end, special in self.parts(text, match)
            ]
        )

    def spans(self, text: bytes, match: bool, encode: Callable[[bytes], Spans]) -> Spans:
        parts, verbatim = [], True
        for start, end, special in self.parts(text, match):
            if special is None:
                plain = encode(text[start:end])
                verbatim &= plain.verbatim
                parts.append((plain.ids, plain.starts + start, plain.ends + start))
            else:
                parts.append((np.array([special]), np.array([start]), np.array([end])))
        ids, starts, ends = (np.concatenate(column) for column in zip(*parts, strict=True))
        return Spans(ids, starts, ends, verbatim)
