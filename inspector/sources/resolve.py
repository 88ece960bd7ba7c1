"""From what the user names to a loaded tokenizer."""

import lzma
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from inspector.core.errors import NeedsDownloadError, TokenizerError
from inspector.core.locations import resource
from inspector.core.spec import MAX_TOKENIZERS, TokenizerSpec
from inspector.core.tokenizer import Tokenizer
from inspector.sources import catalogue, files, openai_files
from inspector.sources.catalogue import Entry


def entry_for(name: str) -> Entry | None:
    """The catalogue entry for a name, an alias or an OpenAI model. None for a path."""
    entry = catalogue.find(name)
    if entry or Path(name).exists():
        return entry
    from inspector.backends.tiktoken_backend import encoding_for_model

    return catalogue.find(encoding_for_model(name.lower()) or "")


def is_ready(entry: Entry) -> bool:
    """Whether it loads without a network."""
    return entry.origin != "openai" or openai_files.read_local(entry) is not None


def fetch(spec: TokenizerSpec, progress: openai_files.DownloadProgress | None = None) -> None:
    """Download what `load` needs, if anything. Call this only when the user has asked."""
    entry = entry_for(spec.name)
    if entry and not is_ready(entry):
        openai_files.keep(entry, openai_files.download(entry, progress))


@lru_cache(MAX_TOKENIZERS + 2)
def load(spec: TokenizerSpec) -> Tokenizer:
    """Never uses the network: raises NeedsDownloadError where `fetch` would help."""
    entry = entry_for(spec.name)
    if entry:
        tokenizer = _load_entry(entry)
    elif Path(spec.name).exists():
        tokenizer = files.load_path(Path(spec.name))
    else:
        raise TokenizerError(
            f"{spec.name}: no such tokenizer, file or folder; "
            "`tokenizer-inspector list` shows the names"
        )
    if spec.label:
        tokenizer.info = replace(tokenizer.info, label=spec.label)
    return tokenizer


def _load_entry(entry: Entry) -> Tokenizer:
    if entry.origin == "baseline":
        from inspector.backends.baselines import BASELINES

        return BASELINES[entry.name](entry.label)
    if entry.origin == "bundled":
        packed = resource("tokenizers", entry.name, f"{entry.file}.xz").read_bytes()
        return files.load_bytes(lzma.decompress(packed), entry.label, entry)
    data = openai_files.read_local(entry)
    if data is None:
        raise NeedsDownloadError(f"{entry.name} has to be downloaded from OpenAI first.")
    return files.load_bytes(data, entry.label, entry)
