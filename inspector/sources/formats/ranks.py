"""tiktoken's rank files: one token in Base64 and its rank per line."""

import binascii
import re

from inspector.core.errors import TokenizerError
from inspector.core.tokenizer import Tokenizer
from inspector.sources.catalogue import Entry

_START = re.compile(rb"(?:[A-Za-z0-9+/]{2,}={0,2} \d+\r?\n){8}")


def looks_like_ranks(start: bytes) -> bool:
    return bool(_START.match(start))


def parse_ranks(data: bytes) -> dict[bytes, int]:
    fields = data.split()
    try:
        return dict(zip(map(binascii.a2b_base64, fields[::2]), map(int, fields[1::2]), strict=True))
    except ValueError as error:
        raise TokenizerError("a line of this rank file is damaged or cut short") from error


def read_known_ranks(data: bytes, entry: Entry) -> Tokenizer:
    from inspector.backends.tiktoken_backend import TiktokenBackend

    special = entry.special_tokens()
    return TiktokenBackend(entry.label, parse_ranks(data), entry.pattern, special, entry.nfc)
