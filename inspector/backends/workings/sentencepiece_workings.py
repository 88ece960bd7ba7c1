"""sentencepiece: one model call on the whole normalized text, by BPE or Unigram."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto, TrainerSpec

from inspector.backends.added_tokens import AddedToken, SpecialMatcher
from inspector.backends.sentencepiece_backend import MARKER, SentencePieceBackend
from inspector.backends.workings.protocol import (
    UNKNOWN_PENALTY,
    BpeRules,
    Chunk,
    Design,
    Rules,
    UnigramRules,
    Workings,
)

_Piece = ModelProto.SentencePiece


def open_up(tokenizer: object) -> Workings | None:
    if isinstance(tokenizer, SentencePieceBackend):
        return _SentencePieceWorkings(tokenizer)
    return None


class _SentencePieceWorkings:
    def __init__(self, backend: SentencePieceBackend) -> None:
        self._backend, self._proto = backend, backend.proto
        self._scores = [entry.score for entry in self._proto.pieces]
        self._normal = self._of_type(_Piece.NORMAL)
        control = (
            AddedToken(*pair, special=True) for pair in self._of_type(_Piece.CONTROL).items()
        )
        self._control = SpecialMatcher([*control, *backend.added])
        self._user_defined = SpecialMatcher(
            AddedToken(*pair) for pair in self._of_type(_Piece.USER_DEFINED).items()
        )
        spec = self._proto.normalizer_spec
        normalizer = [spec.name or "its own table"] * bool(spec.precompiled_charsmap)
        normalizer += ["extra white space removed"] * spec.remove_extra_whitespaces
        normalizer += ["a space added"] * spec.add_dummy_prefix
        self.design = Design(
            tuple(normalizer),
            (),
            measure="score",
            covers_bytes=self._proto.trainer_spec.byte_fallback,
            splits=False,
        )

    def _of_type(self, wanted: int) -> dict[str, int]:
        return {
            entry.piece: i for i, entry in enumerate(self._proto.pieces) if entry.type == wanted
        }

    @cached_property
    def rules(self) -> Rules | None:
        bytes_ = {int(piece[3:5], 16): i for piece, i in self._of_type(_Piece.BYTE).items()}
        shared: dict[str, Any] = {
            "unknown_id": self._backend.processor.unk_id(),
            "fuses_unknown": True,
            "byte_ids": bytes_ if self.design.covers_bytes else None,
        }
        if self._proto.trainer_spec.model_type == TrainerSpec.UNIGRAM:
            rarest = min((self._scores[i] for i in self._normal.values()), default=0.0)
            return UnigramRules(
                find=self._normal.get,
                scores=self._scores,
                unknown_score=rarest - UNKNOWN_PENALTY,
                longest_piece=max(map(len, self._normal), default=1),
                single_precision=True,
                **shared,
            )
        if self._proto.trainer_spec.model_type != TrainerSpec.BPE:
            return None
        unused = self._of_type(_Piece.UNUSED)
        ids = self._normal | unused
        scores = {piece: self._scores[i] for piece, i in ids.items()}
        return BpeRules(
            find=ids.get,
            merge=lambda left, right: scores.get(left + right),
            highest_first=True,
            unused=frozenset(unused.values()),
            **shared,
        )

    @cached_property
    def _word_edge(self) -> re.Pattern[str]:
        """The places between words that no piece reaches across, so that each stands alone."""
        if MARKER not in self._normal:  # then a run of unknowns goes on through spaces
            return re.compile("(?!)")
        if self._proto.trainer_spec.treat_whitespace_as_suffix:
            bridged = {
                c for piece in self._normal for c in re.findall(f"(?s){MARKER}(?=(.))", piece)
            }
            return re.compile(f"(?<={MARKER})(?=[^{re.escape(MARKER + ''.join(bridged))}])")
        bridged = {c for piece in self._normal for c in re.findall(f"(?s)(.)(?={MARKER})", piece)}
        return re.compile(f"(?<=[^{re.escape(MARKER + ''.join(bridged))}])(?={MARKER})")

    def chunks(self, text: bytes, match_special: bool) -> list[Chunk]:
        chunks = []
        for start, end, control in self._control.parts(text, match_special):
            if control is None:
                words = self._words(self._backend.processor.normalize(text[start:end]))
                chunks += [Chunk(word, i, n > 0) for n, (word, i) in enumerate(words)]
            else:
                chunks.append(Chunk(text[start:end].decode(), control))
        return chunks

    def _words(self, normalized: bytes) -> Iterator[tuple[str, int | None]]:
        for start, end, added in self._user_defined.parts(normalized, True):
            part = normalized[start:end].decode()
            words = self._word_edge.split(part) if added is None else [part]
            yield from ((word, added) for word in words if word)

    def letter_bytes(self, letter: str) -> bytes:
        return b" " if letter == MARKER else letter.encode()

    def measures(self) -> Mapping[int, float]:
        return {i: self._scores[i] for i in self._normal.values()}

    def unreachable(self, ids: Sequence[int]) -> list[int]:
        # A piece from the middle of a word must not get a space, nor lose one that it has.
        proto = ModelProto()
        proto.CopyFrom(self._proto)
        proto.normalizer_spec.add_dummy_prefix = False
        proto.normalizer_spec.remove_extra_whitespaces = False
        bare = sentencepiece.SentencePieceProcessor(model_proto=proto.SerializeToString())
        added, text_of = (
            {token.id for token in self._backend.added},
            self._backend.vocabulary.token_bytes,
        )
        return [i for i in ids if i not in added and bare.encode(text_of(i)) != [i]]
