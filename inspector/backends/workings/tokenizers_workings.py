"""tokenizers: added tokens, normalizer and pre-tokenizer, and then BPE, WordPiece or Unigram."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import tokenizers

from inspector.backends.tokenizers_backend import TokenizersBackend, stage_steps
from inspector.backends.workings.protocol import (
    UNKNOWN_PENALTY,
    BpeRules,
    Chunk,
    Design,
    Rules,
    UnigramRules,
    WordPieceRules,
    Workings,
)
from inspector.core.errors import library_errors
from inspector.core.vocabulary import BYTE_ALPHABET, bytes_to_piece, piece_to_bytes

_BYTE_LEVEL_PATTERN = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
_NO_LETTER = "\U0010ffff"  # in no vocabulary, so nothing merges with it
_BATCH = 4096


def open_up(tokenizer: object) -> Workings | None:
    return _TokenizersWorkings(tokenizer) if isinstance(tokenizer, TokenizersBackend) else None


def _step_name(step: dict[str, Any]) -> str:
    """`BertNormalizer (clean text, lowercase)`: the library's name, and what is switched on."""
    ignored = ("trim_offsets", "use_regex", "split")
    on = [key.replace("_", " ") for key in step if step[key] is True and key not in ignored]
    return str(step["type"]) + (f" ({', '.join(on)})" if on else "")


class _TokenizersWorkings:
    def __init__(self, backend: TokenizersBackend) -> None:
        self._backend, self._library = backend, backend.library
        self._space = BYTE_ALPHABET[0x20] if backend.byte_level else backend.space_marker or " "

    @cached_property
    def _model(self) -> dict[str, Any]:
        return dict(json.loads(self._library.model.__getstate__()))

    @cached_property
    def design(self) -> Design:
        normalizer = list(stage_steps(self._library.normalizer))
        # The backend's own repair of offsets is no part of the tokenizer.
        if normalizer and normalizer[0].get("pattern", {}).get("Regex", "").startswith(r"\A[\x{"):
            del normalizer[0]
        pre_tokenizer = list(stage_steps(self._library.pre_tokenizer))
        patterns = [
            next(iter(step["pattern"].values())) if "pattern" in step else _BYTE_LEVEL_PATTERN
            for step in pre_tokenizer
            if "pattern" in step or step.get("use_regex")
        ]
        kind = self._model["type"]
        return Design(
            tuple(map(_step_name, normalizer)),
            tuple(map(_step_name, pre_tokenizer)),
            tuple(patterns),
            "rank" if kind == "BPE" else "score" if kind == "Unigram" else "",
            self._backend.byte_level or bool(self._model.get("byte_fallback")),
            word_signs=(
                self._model.get("continuing_subword_prefix") or "",
                self._model.get("end_of_word_suffix") or "",
            ),
        )

    @cached_property
    def rules(self) -> Rules | None:
        model, find = self._model, self._library.model.token_to_id
        shared: dict[str, Any] = {
            "find": find,
            "prefix": self.design.word_signs[0],
            "suffix": self.design.word_signs[1],
            "unknown_id": find(model["unk_token"]) if model.get("unk_token") else None,
        }
        if model.get("byte_fallback"):
            found = {byte: find(f"<0x{byte:02X}>") for byte in range(256)}
            shared["byte_ids"] = {byte: i for byte, i in found.items() if i is not None}
        match model["type"]:
            case "BPE":
                ranks = {tuple(pair): rank for rank, pair in enumerate(model["merges"])}
                return BpeRules(
                    merge=lambda left, right: ranks.get((left, right)),
                    looks_up_whole=model["ignore_merges"],
                    fuses_unknown=model["fuse_unk"],
                    **shared,
                )
            case "WordPiece":
                return WordPieceRules(
                    longest_piece=max(map(len, model["vocab"]), default=1),
                    longest_word=model["max_input_chars_per_word"],
                    **shared,
                )
            case "Unigram":
                scores = [score for _, score in model["vocab"]]
                return UnigramRules(
                    scores=scores,
                    unknown_score=min(scores, default=0.0) - UNKNOWN_PENALTY,
                    longest_piece=max((len(piece) for piece, _ in model["vocab"]), default=1),
                    fuses_unknown=True,
                    **shared | {"unknown_id": model["unk_id"]},
                )
        return None

    @cached_property
    def _splitter(self) -> Any:
        """The same stages before a model that knows nothing, and so returns each chunk whole."""
        splitter = tokenizers.Tokenizer(tokenizers.models.Unigram([(_NO_LETTER, 0.0)], 0))
        if self._library.normalizer is not None:
            splitter.normalizer = self._library.normalizer
        if self._library.pre_tokenizer is not None:
            splitter.pre_tokenizer = self._library.pre_tokenizer
        added = list(self._library.get_added_tokens_decoder().values())
        splitter.add_special_tokens([token for token in added if token.special])
        splitter.add_tokens([token for token in added if not token.special])
        return splitter

    @cached_property
    def _added(self) -> dict[int, Chunk]:
        """By their IDs in the splitter."""
        spell = (lambda text: bytes_to_piece(text.encode())) if self._backend.byte_level else str
        return {
            self._splitter.token_to_id(token.content): Chunk(spell(token.content), token_id)
            for token_id, token in self._library.get_added_tokens_decoder().items()
        }

    def chunks(self, text: bytes, match_special: bool) -> list[Chunk]:
        with library_errors("its stages cannot be replayed"):
            self._splitter.encode_special_tokens = not match_special
            encoding = self._splitter.encode(text.decode())
        pairs = zip(encoding.ids, encoding.tokens, strict=True)
        return [self._added[i] if i else Chunk(piece) for i, piece in pairs]

    def letter_bytes(self, letter: str) -> bytes:
        if letter == self._space:
            return b" "
        return piece_to_bytes(letter) if self._backend.byte_level else letter.encode()

    def measures(self) -> Mapping[int, float]:
        if self._model["type"] == "Unigram":
            return {i: score for i, (_, score) in enumerate(self._model["vocab"])}
        ids, skip = self._model["vocab"], len(self.design.word_signs[0])
        merges = list(enumerate(self._model.get("merges", ())))
        return {ids[left + right[skip:]]: rank for rank, (left, right) in reversed(merges)}

    def unreachable(self, ids: Sequence[int]) -> list[int]:
        text_of, found, remaining = self._backend.vocabulary.token_bytes, [], iter(ids)
        while batch := list(islice(remaining, _BATCH)):
            texts = [text_of(i).decode() for i in batch]
            with library_errors(f"{self._backend.info.label} cannot encode its own tokens"):
                encodings = self._library.encode_batch_fast(texts, add_special_tokens=False)
                found += [
                    i
                    for i, text, encoding in zip(batch, texts, encodings, strict=True)
                    if encoding.ids != [i] and not self._comes_inside_a_word(i, text)
                ]
        return found

    def _comes_inside_a_word(self, token_id: int, text: str) -> bool:
        """A text on its own counts as a whole word, which some pieces never are."""
        piece, rules = self._backend.vocabulary.piece(token_id), self.rules
        if piece == self._space:
            return True  # it stands before any word that no piece begins
        prefix, suffix = self.design.word_signs
        continues = bool(prefix) and piece.startswith(prefix) and piece != prefix
        lead = "a" * continues
        words = [chunk.piece for chunk in self.chunks((lead + text).encode(), False)]
        if words and not text.startswith(" "):  # an added space can be a chunk of its own
            words = list(filter(None, [words[0].removeprefix(self._space), *words[1:]]))
        if len(words) != 1:
            return False
        word = words[0][len(lead) :]
        if isinstance(rules, WordPieceRules):
            return continues and prefix + word == piece
        goes_on = bool(suffix) and not piece.endswith(suffix)
        tokens = self._library.model.tokenize(_NO_LETTER * continues + word + _NO_LETTER * goes_on)
        ids = [token.id for token in tokens]
        if rules and rules.unknown_id is not None:
            ids = ids[continues : len(ids) - goes_on]
        return ids == [token_id]
