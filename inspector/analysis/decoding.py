"""Reads IDs as people paste them, and shows what a tokenizer makes of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from inspector.core import utf8
from inspector.core.errors import InspectorError, TokenizerError
from inspector.core.tokenizer import Tokenizer

_KEYED = re.compile(r"""\b(?:input_ids|token_ids|ids|tokens)["']?\s*[:=]\s*([^\]]*\[[^\]]*\])""")
_WRAPPERS = re.compile(
    r"""
      \b(?:shape|size)\s*=\s*\([^)]*\)            # shape=(1, 3)
    | \b(?:dtype|device)\s*=\s*[\w.:'"]+          # dtype=torch.int64, device='cuda:0'
    | [A-Za-z_][\w.]*\s*(?:[(=]|:(?=\s))          # tensor(, np.int64(, ids =
    | [][(){}<>,;"']
    """,
    re.VERBOSE,
)
_ARROW_LINE = re.compile(r"^\s*(\d+) -> '", re.MULTILINE)  # llama-tokenize's long form


def parse_ids(text: str) -> list[int]:
    """IDs with commas, spaces or brackets, in a `tensor([...])`, or under `input_ids`."""
    if arrows := _ARROW_LINE.findall(text):
        return [int(number) for number in arrows]
    keyed = _KEYED.search(text)
    words = _WRAPPERS.sub(" ", keyed[1] if keyed else text.lstrip("\ufeff")).split()
    for word in words:
        if word in ("...", "…"):
            raise InspectorError("the list is shortened with '...'; print it with .tolist()")
        if not re.fullmatch(r"[0-9]{1,18}", word):
            raise InspectorError(f"'{word[:40]}' is not a token ID (a whole number from 0)")
    return [int(word) for word in words]


@dataclass(frozen=True)
class Decoded:
    data: bytes = b""
    problem: str | None = None

    @property
    def text(self) -> str:
        return utf8.spell(self.data)

    @property
    def is_whole(self) -> bool:
        """False if the IDs hold only part of some character."""
        return utf8.is_valid(self.data)


def decode_with_each(tokenizers: Sequence[Tokenizer], ids: Sequence[int]) -> list[Decoded]:
    results = []
    for tokenizer in tokenizers:
        try:
            results.append(Decoded(tokenizer.decode(ids)))
        except TokenizerError as error:
            results.append(Decoded(problem=str(error)))
    return results
