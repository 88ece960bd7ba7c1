"""OpenAI's rank files: found on this machine if possible, and downloaded only on request."""

import hashlib
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from inspector.core.atomic import write_atomically
from inspector.core.errors import InspectorError, TokenizerError, naming_file
from inspector.core.locations import resource, user_folder
from inspector.sources.catalogue import Entry

OFFICIAL_URL = "https://openaipublic.blob.core.windows.net/encodings"
SILENCE_SECONDS = 15
TOTAL_SECONDS = 600
_MAX_BYTES = 16 * 2**20

DownloadProgress = Callable[[tuple[int, int]], None]  # bytes so far, and in all (0 if unknown)


def _places(entry: Entry) -> list[Path]:
    tiktoken_cache = (
        os.environ.get("TIKTOKEN_CACHE_DIR")
        or os.environ.get("DATA_GYM_CACHE_DIR")
        or Path(tempfile.gettempdir(), "data-gym-cache")
    )
    key = hashlib.sha1(f"{OFFICIAL_URL}/{entry.file}".encode()).hexdigest()
    return [
        Path(tiktoken_cache, key),
        user_folder("downloads", entry.file),
        resource("tokenizers", "openai", entry.file),  # in released executables
    ]


def read_local(entry: Entry) -> bytes | None:
    for path in _places(entry):
        try:
            data = path.read_bytes()
        except OSError:
            continue
        if hashlib.sha256(data).hexdigest() == entry.sha256:
            return data
    return None


def keep(entry: Entry, data: bytes) -> None:
    """Store a checked file, so that its name works offline from now on."""
    path = user_folder("downloads", entry.file)
    with naming_file(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, data)


def keep_if_possible(entry: Entry, data: bytes) -> None:
    """For a file that the user has supplied, which works all the same if it cannot be kept."""
    with suppress(InspectorError):
        keep(entry, data)


def download(entry: Entry, progress: DownloadProgress | None = None) -> bytes:
    """The checked file from OpenAI, or from the mirror that INSPECTOR_OPENAI_URL names."""
    from http.client import HTTPException

    url = f"{os.environ.get('INSPECTOR_OPENAI_URL') or OFFICIAL_URL}/{entry.file}"
    try:
        data = _get(url, progress)
        if hashlib.sha256(data).hexdigest() != entry.sha256:
            raise ValueError("what arrived does not have the right SHA-256")
    except (OSError, HTTPException, ValueError) as error:
        raise TokenizerError(
            f"{entry.name} could not be downloaded ({getattr(error, 'reason', error)}). "
            f"Get {OFFICIAL_URL}/{entry.file} another way, then drop that file on the window "
            "or give its path to -t."
        ) from error
    return data


def _get(url: str, progress: DownloadProgress | None) -> bytes:
    import urllib.request

    from inspector.sources.tls import tls_context

    data, deadline = bytearray(), time.monotonic() + TOTAL_SECONDS
    with urllib.request.urlopen(url, timeout=SILENCE_SECONDS, context=tls_context()) as response:
        total = int(response.headers.get("Content-Length", 0))
        while len(data) <= _MAX_BYTES and (chunk := response.read1(2**16)):
            if time.monotonic() > deadline:
                raise TimeoutError("timed out")
            data += chunk
            if progress:
                progress((len(data), total))
    return bytes(data)
