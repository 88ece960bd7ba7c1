"""Seeded, English-like text of any size."""

import base64
from functools import cache

import numpy as np

from tests.support import bundled_file

KB, MB = 2**10, 2**20


@cache
def _paragraphs():
    """10 MB of GPT-2's whole words, the early ones more often, by Zipf's law."""
    tokens = (base64.b64decode(line.split()[0]) for line in bundled_file("gpt2").splitlines())
    words = [t[1:].decode() for t in tokens if t[:1] == b" " and t[1:].isalpha() and len(t) > 2]
    weights = 1 / np.arange(8, len(words) + 8)
    chance = np.random.default_rng(0)
    chosen = [words[i] for i in chance.choice(len(words), 2_000_000, p=weights / weights.sum())]
    sentences = [" ".join(chosen[i : i + 14]).capitalize() + "." for i in range(0, len(chosen), 14)]
    return "\n\n".join(" ".join(sentences[i : i + 4]) for i in range(0, len(sentences), 4)).encode()


def prose(size):
    return (_paragraphs() * (size // len(_paragraphs()) + 1))[:size]


def prose_file(folder, size, one_line=False):
    path = folder / f"{size}-{one_line}.txt"
    if not path.exists():
        path.write_bytes(prose(size).replace(b"\n", b" ") if one_line else prose(size))
    return path
