"""Bytes to text and JSON, with messages that name what is wrong with a tokenizer's file."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import webencodings

from inspector.core.errors import TokenizerError

MAX_FILE_BYTES = 128 * 2**20
LFS_POINTER = "it is a Git LFS pointer, not the file itself; run `git lfs pull` to get that"


@contextmanager
def blaming(name: object) -> Iterator[None]:
    """Put a file's name before the cause, and keep the kind of error."""
    try:
        yield
    except OSError as error:
        raise TokenizerError(f"{name}: {error.strerror or error}") from error
    except TokenizerError as error:
        raise type(error)(f"{name}: {error}", *error.args[1:]) from error


def read_file(path: Path) -> bytes:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise TokenizerError("it is over 128 MB, the limit for a tokenizer file other than GGUF")
    return path.read_bytes()


def as_text(data: bytes) -> str:
    if data.startswith(b"version https://git-lfs."):
        raise TokenizerError(LFS_POINTER)
    try:
        return str(webencodings.decode(data, "utf-8", errors="strict")[0])
    except UnicodeDecodeError as error:
        if error.end == len(error.object):
            raise TokenizerError("it is cut short, in the middle of a character") from error
        raise TokenizerError(f"the byte at offset {error.start:,} is not valid UTF-8") from error


def parse_object(text: str) -> dict[str, Any]:
    try:
        parsed = json.loads(text)
    except RecursionError as error:
        raise TokenizerError("its JSON is nested too deeply") from error
    except json.JSONDecodeError as error:
        if not text.strip():
            raise TokenizerError("it is empty") from error
        if "Unterminated" in error.msg or re.fullmatch(r"[\w.\\-]{0,12}\s*", text[error.pos :]):
            raise TokenizerError("its JSON ends too early; the file is cut short") from error
        raise TokenizerError(
            f"its JSON is damaged at line {error.lineno:,}: {error.msg}"
        ) from error
    except ValueError as error:
        raise TokenizerError("its JSON has an absurdly long number") from error
    if not isinstance(parsed, dict):
        raise TokenizerError("it is JSON, but not a tokenizer's")
    return parsed
