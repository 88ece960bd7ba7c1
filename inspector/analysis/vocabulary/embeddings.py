"""Reads one table from a safetensors file, and none of the rest of the model."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspector.core.errors import InspectorError, naming_file

_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_MAX_HEADER = 100_000_000  # the format's own limit
_BLOCK_BYTES = 2**24
_INPUT_NAME = re.compile(
    r"(^|\.)(wte|embed_tokens|word_embeddings?|tok_embeddings|token_embeddings?|embed_in|shared"
    r"|embeddings?)\.weight$"
)


@dataclass(frozen=True, slots=True)
class Embeddings:
    path: Path
    name: str
    type: str
    rows: int
    width: int
    offset: int

    def read(self, first: int, count: int) -> NDArray[np.float32]:
        stored = np.dtype(_TYPES[self.type])
        start = self.offset + first * self.width * stored.itemsize
        with naming_file(self.path):
            values = np.fromfile(self.path, stored, count * self.width, offset=start)
        if self.type == "BF16":  # the upper half of a float32
            values = (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32, copy=False).reshape(count, self.width)

    def blocks(self, rows: int) -> Iterator[NDArray[np.float32]]:
        step = max(1, _BLOCK_BYTES // (4 * self.width))
        for first in range(0, rows, step):
            yield self.read(first, min(step, rows - first))


def find_embeddings(path: Path, name: str | None = None) -> Embeddings:
    """In a file, or in any file of a folder. The input table is known by its usual names."""
    with naming_file(path):
        files = sorted(path.glob("*.safetensors")) if path.is_dir() else [path]
    if not files:
        raise InspectorError(f"{path}: there is no .safetensors file in this folder")
    found = [
        (file, key, entry, start)
        for file in files
        for header, start in [_header(file)]
        for key, entry in header.items()
        if (key == name if name else _INPUT_NAME.search(key) and "position" not in key)
    ]
    if not found:
        what = f"no tensor named {name}" if name else "no embedding table under any usual name"
        raise InspectorError(f"{path}: {what}; if the model is in several files, give their folder")
    return max((_describe(*each) for each in found), key=lambda table: table.rows)


def _header(path: Path) -> tuple[dict[str, Any], int]:
    with naming_file(path), path.open("rb") as file:
        start = file.read(9)
        if start.startswith(b"version h"):
            raise InspectorError(f"{path}: this is a Git LFS pointer, not the weights themselves")
        size = int.from_bytes(start[:8], "little")
        if start[8:] != b"{" or not 2 <= size <= _MAX_HEADER:
            raise InspectorError(f"{path}: this is not a safetensors file")
        try:
            return json.loads(start[8:] + file.read(size - 1)), 8 + size
        except (ValueError, RecursionError) as error:
            raise InspectorError(f"{path}: its header is damaged; is it cut short?") from error


def _describe(path: Path, name: str, entry: Any, start: int) -> Embeddings:
    match entry:
        case {
            "dtype": str(kind),
            "shape": [int(rows), int(width)],
            "data_offsets": [int(a), int(b)],
        }:
            pass
        case _:
            raise InspectorError(f"{path}: {name} is not a table of rows and columns")
    if kind not in _TYPES:
        raise InspectorError(f"{path}: {name} is {kind}, not float32, float16 or bfloat16")
    if min(rows, width) < 1 or a < 0 or b - a != rows * width * np.dtype(_TYPES[kind]).itemsize:
        raise InspectorError(f"{path}: the shape of {name} does not fit its size")
    if start + b > path.stat().st_size:
        raise InspectorError(f"{path}: the file ends inside {name}; is it cut short?")
    return Embeddings(path, name, kind, rows, width, start + a)


def is_untied(table: Embeddings) -> bool:
    """Whether the config.json beside the weights says that the output has a table of its own."""
    try:
        config = json.loads(table.path.with_name("config.json").read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(config, dict) and config.get("tie_word_embeddings") is False
