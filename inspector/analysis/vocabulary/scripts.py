"""The writing system of each token."""

from collections.abc import Sequence

import numpy as np

from inspector.core.tokens import Integers

_NAMED = (  # noqa: SIM905
    "Latin Cyrillic Greek Han Hiragana Katakana Hangul Arabic Hebrew Thai Devanagari Bengali "
    "Gurmukhi Gujarati Oriya Tamil Telugu Kannada Malayalam Sinhala Lao Khmer Myanmar Tibetan "
    "Georgian Armenian Ethiopic Mongolian Syriac Thaana Bopomofo Cherokee Tifinagh"
).split()
SCRIPTS = (*_NAMED, "Other script", "Mixed", "Digits", "Signs", "White space", "Bytes", "Special")
_OTHER, _MIXED, _DIGITS, _SIGNS, _SPACE, _BYTES, SPECIAL = range(len(_NAMED), len(SCRIPTS))
_CLASSES = {
    _SIGNS: r"(?s:.)",
    _SPACE: r"\s",
    _DIGITS: r"\p{N}",
    _OTHER: r"(?![\p{Common}\p{Inherited}])[\p{L}\p{M}]",
    **{code: rf"(?!\p{{N}})\p{{Script={name}}}" for code, name in enumerate(_NAMED)},
}


def classify(texts: Sequence[str], partial: np.typing.NDArray[np.bool_]) -> Integers:
    """An index into SCRIPTS for each text. Letters decide, and then digits, signs and spaces."""
    import regex

    points = np.frombuffer(("".join(texts) + " ").encode("utf-32-le"), "<u4")
    distinct, which = np.unique(points, return_inverse=True)
    alphabet = distinct.tobytes().decode("utf-32-le")
    bits = np.zeros(len(distinct), np.int64)
    for code, pattern in _CLASSES.items():  # a later class wins
        for run in regex.finditer(f"(?:{pattern})+", alphabet):
            bits[run.start() : run.end()] = 1 << code
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    held = np.bitwise_or.reduceat(
        bits[which], np.append(np.cumsum(lengths) - lengths, len(points) - 1)
    )
    held = np.where(lengths > 0, held[:-1], 0)
    letters = held & ((1 << _MIXED) - 1)
    return np.select(
        [
            np.bitwise_count(letters) > 1,
            letters > 0,
            partial,
            held & 1 << _DIGITS > 0,
            held == 1 << _SPACE,
        ],
        [_MIXED, np.bitwise_count(letters - 1).astype(int), _BYTES, _DIGITS, _SPACE],
        _SIGNS,
    ).astype(np.uint8)
