"""Candidates for under-trained tokens, by the indicators of Land and Bartolo."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inspector.analysis.vocabulary.audit import audit
from inspector.analysis.vocabulary.embeddings import Embeddings, find_embeddings, is_untied
from inspector.analysis.vocabulary.table import all_bytes, read_table
from inspector.core.errors import InspectorError
from inspector.core.kind import Kind
from inspector.core.tokenizer import Tokenizer

INDICATORS = ("cosine", "norm")
CAUTION = "These are candidates: confirming one takes running the model."
_SPARE_ROWS = 1024  # models pad their tables, and add a few tokens of their own
_PLACEHOLDER = re.compile(rb"[\[<]unused_?\d+[\]>]")


@dataclass(frozen=True, slots=True)
class Candidates:
    tensor: str
    rows: int
    width: int
    indicator: str  # one of INDICATORS
    method: str
    ids: tuple[int, ...]  # the most suspect first
    values: tuple[float, ...]
    median: float  # of all the tokens that were ranked, for scale


def glitch_candidates(
    tokenizer: Tokenizer,
    weights: Path,
    count: int = 100,
    indicator: str | None = None,
    tensor: str | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Candidates:
    table, embeddings = read_table(tokenizer), find_embeddings(weights, tensor)
    ranked = (table.kinds == Kind.ORDINARY) & (table.lengths > 1)
    needed = int(table.ids[table.kinds < Kind.SPECIAL].max(initial=-1)) + 1
    size = int(table.ids.max(initial=-1)) + 1
    if not ranked.any() or not needed <= embeddings.rows <= size * 1.02 + _SPARE_ROWS:
        raise InspectorError(
            f"{weights}: {embeddings.name} has {embeddings.rows:,} rows, and "
            f"{tokenizer.info.label} has {len(table):,} tokens; is it this model's tokenizer?"
        )
    unused, described = _unused_rows(tokenizer, embeddings, size)
    centre = np.mean([embeddings.read(i, 1)[0] for i in unused], axis=0) if unused else np.zeros(1)
    comparable = bool(np.isfinite(centre).all() and centre.any())
    if indicator == "cosine" and not comparable:
        raise InspectorError(f"{weights}: no rows are known to be unused, so use the norm")
    indicator = indicator or ("cosine" if comparable and not is_untied(embeddings) else "norm")
    if indicator == "cosine":
        method = f"cosine distance to the mean of {described}"
        direction = centre / np.linalg.norm(centre)
    else:
        method, direction = "length of the input embedding (its L2 norm)", None
    values = np.zeros(0)
    for block in embeddings.blocks(needed):
        values = np.append(values, _indicate(block, direction))
        progress(len(values) / needed)
    ids = np.setdiff1d(table.ids[ranked], [*unused, *audit(tokenizer).unreachable])
    ids = ids[np.isfinite(values[ids])]
    if not len(ids):
        raise InspectorError(f"{weights}: {embeddings.name} has no finite rows to rank")
    best = ids[np.argsort(values[ids], stable=True)[:count]]
    return Candidates(
        embeddings.name,
        embeddings.rows,
        embeddings.width,
        indicator,
        method,
        tuple(best.tolist()),
        tuple(values[best].tolist()),
        float(np.median(values[ids])),
    )


def _indicate(
    block: np.typing.NDArray[np.float32], direction: np.typing.NDArray[np.floating] | None
) -> np.typing.NDArray[np.floating]:
    with np.errstate(all="ignore"):
        norms: np.typing.NDArray[np.floating] = np.linalg.norm(block, axis=1)
        if direction is None:
            return norms
        return np.where(norms == 0, 0, 1 - block @ direction / norms)  # zeros were never trained


def _unused_rows(tokenizer: Tokenizer, embeddings: Embeddings, size: int) -> tuple[list[int], str]:
    """Rows that training cannot have used, and what they are."""
    rows = list(zip(read_table(tokenizer).ids.tolist(), all_bytes(tokenizer), strict=True))
    rows = [(i, data) for i, data in rows if i < embeddings.rows]
    if never_in_utf8 := [i for i, data in rows if len(data) == 1 and data[0] >= 0xF5]:
        return never_in_utf8, "the unused bytes F5 to FF"
    if placeholders := [i for i, data in rows if _PLACEHOLDER.fullmatch(data)]:
        return placeholders, "the placeholder tokens named “unused”"
    # The first rows past the vocabulary may be a model's own additions, so take the last.
    return list(range(size, embeddings.rows))[-16:], "the last rows, which have no token"
