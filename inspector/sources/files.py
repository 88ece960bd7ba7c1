"""Tokenizers in files and folders, recognised by their content."""

import codecs
import hashlib
import re
from pathlib import Path

from inspector.core.errors import TokenizerError, library_errors, naming_file
from inspector.core.tokenizer import Tokenizer
from inspector.sources import catalogue, openai_files
from inspector.sources.formats.ranks import looks_like_ranks, read_known_ranks
from inspector.sources.formats.tekken import looks_like_tekken, read_tekken

_START_BYTES = 4096
_SENTENCEPIECE = re.compile(rb"\n.\n.{2,80}\x15.{4}(?:\x18.)?\n.\n", re.DOTALL)
_TOKENIZER_JSON = re.compile(rb'\s*\{.*"(?:added_tokens|pre_tokenizer)"\s*:', re.DOTALL)


def _format_of(start: bytes) -> str | None:
    start = start.removeprefix(codecs.BOM_UTF8)
    if _SENTENCEPIECE.match(start):
        return "sentencepiece"
    if _TOKENIZER_JSON.match(start):
        return "tokenizers"
    if looks_like_tekken(start):
        return "tekken"
    return "ranks" if looks_like_ranks(start) else None


def _file_format(path: Path) -> str | None:
    try:
        with path.open("rb") as stream:
            return _format_of(stream.read(_START_BYTES))
    except OSError:
        return None


def _tokenizer_in(folder: Path) -> Path | None:
    found = {_file_format(path): path for path in sorted(folder.glob("*")) if path.is_file()}
    order = ("tokenizers", "tekken", "sentencepiece", "ranks")
    return next((found[name] for name in order if name in found), None)


def is_tokenizer(path: Path) -> bool:
    """Whether this file can only be a tokenizer, or this folder has one at its top. Quick."""
    return bool(_tokenizer_in(path) if path.is_dir() else _file_format(path))


def load_path(path: Path) -> Tokenizer:
    file = _tokenizer_in(path) if path.is_dir() else path
    if file is None:
        raise TokenizerError(f"{path}: this folder holds no tokenizer")
    with naming_file(file):
        data = file.read_bytes()
    entry = catalogue.find_by_hash(hashlib.sha256(data).hexdigest())
    if entry and entry.origin == "openai":
        openai_files.keep(entry, data)
    try:
        return load_bytes(data, path.resolve().name, entry)
    except TokenizerError as error:
        raise TokenizerError(f"{file}: {error}") from error


def load_bytes(data: bytes, label: str, entry: catalogue.Entry | None) -> Tokenizer:
    match _format_of(data[:_START_BYTES]):
        case "sentencepiece":
            from inspector.backends.sentencepiece_backend import SentencePieceBackend

            return SentencePieceBackend(label, data)
        case "tokenizers":
            from inspector.backends.tokenizers_backend import TokenizersBackend

            with library_errors("it is not UTF-8"):
                definition = data.decode("utf-8-sig")
            return TokenizersBackend(label, definition)
        case "tekken":
            return read_tekken(data, label)
        case "ranks" if entry:
            return read_known_ranks(data, entry)
        case "ranks":
            raise TokenizerError("this rank file is not a known one, so its pattern is unknown")
    raise TokenizerError("it is not a tokenizer.json, a SentencePiece model or a rank file")
