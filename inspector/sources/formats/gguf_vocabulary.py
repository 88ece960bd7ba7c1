"""The tokens in a GGUF header, as llama.cpp understands them."""

import re
from enum import IntEnum
from typing import Any

from inspector.backends.added_tokens import AddedToken
from inspector.core.errors import TokenizerError
from inspector.core.tokenizer import ChatFormat

_PREFIX = "tokenizer.ggml."
# Each variable of a chat template, with its key. The format does spell "seperator" so.
_ROLES = {
    "bos": "bos",
    "eos": "eos",
    "unk": "unknown",
    "sep": "seperator",
    "pad": "padding",
    "cls": "cls",
    "mask": "mask",
}
_DEFAULT_IDS = {
    "llama": {"unk": 0, "bos": 1, "eos": 2},
    "bert": {"pad": 0, "unk": 100, "bos": 101, "sep": 102, "mask": 103},
    "t5": {"pad": 0, "eos": 1, "unk": 2},
}
# llama.cpp makes these control tokens whatever their type, since old converters got it wrong.
_ENDS_OF_TURN = frozenset(
    re.findall(
        r"\S+",
        "<|eot_id|> <|eom_id|> <|im_end|> <|end|> <end_of_turn> <|endoftext|> <|end_of_text|> "
        "</s> <eos> <EOT> [EOT] [EOS] <｜end▁of▁sentence｜>",
    )
)


class TokenType(IntEnum):
    """The numbers are also those of SentencePiece."""

    NORMAL = 1
    UNKNOWN = 2
    CONTROL = 3
    USER_DEFINED = 4
    UNUSED = 5
    BYTE = 6


class GgufVocabulary:
    def __init__(self, header: dict[str, Any]) -> None:
        self.header = header
        self.kind = str(self.setting("model", "none"))
        pieces = self.setting("tokens", [])
        if self.kind in ("none", "no_vocab") or not len(pieces):
            raise TokenizerError(
                "this GGUF file holds no tokenizer; of a model in parts, the first part does"
            )
        if not isinstance(pieces, list) or not isinstance(pieces[0], str):
            raise TokenizerError("its GGUF header is damaged: the tokens are not strings")
        self.pieces: list[str] = []
        self.ids: dict[str, int] = {}
        for token_id, piece in enumerate(pieces):
            # The libraries take no empty or repeated piece.
            piece = piece if piece and piece not in self.ids else f"[EMPTY_{token_id}]"
            self.pieces.append(piece)
            self.ids[piece] = token_id
        self.types = [int(kind) for kind in self.column("token_type", TokenType.NORMAL)]
        ordinary = {"</s>"} if self.kind == "gemma4" else set()  # there it is an HTML tag
        for piece in (_ENDS_OF_TURN - ordinary) & self.ids.keys():
            if self.types[self.ids[piece]] == TokenType.NORMAL:
                self.types[self.ids[piece]] = TokenType.CONTROL

    def setting(self, key: str, default: Any) -> Any:
        return self.header.get(_PREFIX + key, default)

    def column(self, key: str, default: float) -> list[float]:
        """One number for each token."""
        values = self.setting(key, None)
        if values is None:
            return [default] * len(self.pieces)
        if len(values) < len(self.pieces):
            raise TokenizerError(f"its GGUF header is damaged: {key} is shorter than the tokens")
        return list(values[: len(self.pieces)].tolist())

    def role_id(self, role: str) -> int | None:
        default = _DEFAULT_IDS.get(self.kind, {}).get(role, -1)
        given = int(self.setting(f"{_ROLES[role]}_token_id", default))
        return next((i for i in (given, default) if 0 <= i < len(self.pieces)), None)

    def added_ids(self, role: str, by_default: bool) -> tuple[int, ...]:
        """The BOS or the EOS, if it is added to a text."""
        token_id = self.role_id(role)
        adds = self.setting(f"add_{role}_token", by_default)
        return (token_id,) if adds and token_id is not None else ()

    def added_tokens(self) -> list[AddedToken]:
        """The file does not say which take white space along; llama.cpp goes by these names."""
        name = str(self.header.get("general.name", "")).lower()
        is_phi3 = "phi-3" in name or "phi3" in name
        makers = f"{name} {self.header.get('general.architecture')} {self.setting('pre', '')}"
        strips_mask = any(
            maker in makers
            for maker in ("jina-v2", "jina-bert-v3", "nomic-bert-moe", "modern-bert")
        )
        return [
            AddedToken(
                piece,
                token_id,
                special=kind != TokenType.USER_DEFINED,
                lstrip=strips_mask and piece in ("<mask>", "[MASK]"),
                rstrip=is_phi3 and piece not in ("<unk>", "<s>", "<|endoftext|>"),
            )
            for token_id, (piece, kind) in enumerate(zip(self.pieces, self.types, strict=True))
            if kind in (TokenType.UNKNOWN, TokenType.CONTROL, TokenType.USER_DEFINED)
        ]

    def chat_format(self) -> ChatFormat | None:
        template = self.header.get("tokenizer.chat_template")
        tool_template = self.header.get("tokenizer.chat_template.tool_use")
        if not isinstance(template, str):
            return None
        ids = {f"{role}_token": self.role_id(role) for role in _ROLES}
        variables = tuple((name, self.pieces[i]) for name, i in ids.items() if i is not None)
        return ChatFormat(template, variables, tool_template and str(tool_template))
