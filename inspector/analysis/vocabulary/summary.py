"""A vocabulary at a glance, and what its size buys on a text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inspector.analysis.vocabulary.scripts import SCRIPTS
from inspector.analysis.vocabulary.table import read_table
from inspector.backends.workings import workings_of
from inspector.backends.workings.protocol import Design
from inspector.core import utf8
from inspector.core.incremental import encode_blocks
from inspector.core.kind import Kind
from inspector.core.tokenizer import Tokenizer
from inspector.core.tokens import Integers
from inspector.core.vocabulary import Vocabulary

LONG = 16  # tokens of this many bytes or more are counted together
_BATCH = 2**19


@dataclass(frozen=True, slots=True)
class Summary:
    size: int
    rows: int  # of an embedding table
    algorithm: str
    design: Design
    special: tuple[tuple[int, str], ...]
    scripts: tuple[tuple[str, int], ...]  # the commonest first
    lengths: tuple[int, ...]  # how many tokens have 1 byte, 2 bytes, and so on up to LONG


@dataclass(frozen=True, eq=False)
class Usage:
    count: int
    ids: Integers  # the distinct ones, in order
    times: Integers


def summarize(tokenizer: Tokenizer) -> Summary:
    table, workings = read_table(tokenizer), workings_of(tokenizer)
    scripts = np.bincount(table.scripts, minlength=len(SCRIPTS))
    special = table.ids[table.kinds >= Kind.SPECIAL].tolist()
    return Summary(
        len(table),
        embedding_rows(table.vocabulary),
        tokenizer.info.algorithm,
        workings.design if workings else Design((), ()),
        tuple((i, table.vocabulary.piece(i)) for i in special),
        tuple(
            (SCRIPTS[i], int(scripts[i])) for i in np.argsort(-scripts, stable=True) if scripts[i]
        ),
        tuple(np.bincount(table.lengths.clip(max=LONG), minlength=LONG + 1)[1:].tolist()),
    )


def usage(tokenizer: Tokenizer, text: utf8.Text, match_special: bool = True) -> Usage:
    return tally(encode_blocks(tokenizer, text, match_special).ids(), tokenizer.vocabulary.has_ids)


def tally(ids: Integers, has_ids: bool = True) -> Usage:
    """In batches, since bincount would copy all of a large text's IDs into a wider type."""
    times = np.zeros(int(ids.max(initial=0)) + 1, np.int64)
    for first in range(0, len(ids) * has_ids, _BATCH):
        times += np.bincount(ids[first : first + _BATCH], minlength=len(times))
    return Usage(len(ids), np.flatnonzero(times), times[times > 0])


def embedding_rows(vocabulary: Vocabulary) -> int:
    """IDs can have gaps, which take rows too."""
    return int(vocabulary.ids().max(initial=-1)) + 1


def embedding_parameters(rows: int, width: int) -> int:
    return rows * width


def attention_costs(counts: Sequence[int]) -> list[float | None]:
    """Relative to the first. Attention compares every token with every other."""
    return [(count / counts[0]) ** 2 if counts[0] else None for count in counts]


def in_words(number: int) -> str:
    """`524 million`, `1.07 billion`."""
    rounded = float(f"{number:.3g}")
    for size, name in ((10**9, "billion"), (10**6, "million")):
        if rounded >= size:
            return f"{rounded / size:g} {name}"
    return f"{number:,}"
