"""BPE and WordPiece learning from a small text, one merge at a time, written to be read."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from inspector.core.errors import InspectorError

MAX_CHARACTERS = 5000
MAX_WORDS = 200
MAX_WORD_LENGTH = 40
MAX_MERGES = 200
_KEPT_PAIRS = 30
CONTINUES = "##"
EXAMPLE = "hug x10, pug x5, pun x12, bun x4, hugs x5"

Pieces = tuple[str, ...]
_WORD = re.compile(r"(\S+)(?:[ \t]+[x×][ \t]?([0-9]{1,9})[,;]?(?!\S))?")


@dataclass(frozen=True, slots=True)
class Pair:
    left: str
    right: str
    count: int
    left_count: int
    right_count: int

    @property
    def score(self) -> Fraction:
        """WordPiece's: high for parts that seldom occur without each other."""
        return Fraction(self.count, self.left_count * self.right_count)


@dataclass(frozen=True)
class MergeStep:
    """The words as they stand, and the best pairs in them. The first pair is merged next."""

    words: tuple[Pieces, ...]
    pairs: tuple[Pair, ...]
    learned: Pieces  # the tokens that merges have made so far


@dataclass(frozen=True)
class Merging:
    wordpiece: bool
    counts: Mapping[str, int]
    alphabet: Pieces
    steps: tuple[MergeStep, ...]

    def cut(self, word: str, step: int) -> tuple[str | None, ...]:
        """A new word with what is known at this step. None is the unknown token."""
        if self.wordpiece:
            return _longest_matches(word, {*self.alphabet, *self.steps[step].learned})
        pieces = tuple(word)
        for earlier in self.steps[:step]:
            pieces = _merged(pieces, earlier.pairs[0], wordpiece=False)
        return tuple(p if len(p) > 1 or p in self.alphabet else None for p in pieces)


def count_words(text: str) -> dict[str, int]:
    """Words are split at white space. `hug x10` stands for ten of them."""
    if len(text) > MAX_CHARACTERS:
        raise InspectorError(f"Steps are shown for texts of up to {MAX_CHARACTERS:,} characters.")
    counts: Counter[str] = Counter()
    for word, times in _WORD.findall(text):
        counts[word] += int(times or 1)
    counts = +counts
    if not counts:
        raise InspectorError("Type a few words to learn from.")
    if len(counts) > MAX_WORDS:
        raise InspectorError(f"Steps are shown for up to {MAX_WORDS} different words.")
    if max(map(len, counts)) > MAX_WORD_LENGTH:
        raise InspectorError(f"Steps are shown for words of up to {MAX_WORD_LENGTH} characters.")
    return dict(counts)


def merge_steps(text: str, wordpiece: bool = False) -> Merging:
    counts = count_words(text)
    prefix = CONTINUES * wordpiece
    words = tuple((word[0], *(prefix + letter for letter in word[1:])) for word in counts)
    alphabet = tuple(sorted({piece for word in words for piece in word}))
    learned: Pieces = ()
    steps: list[MergeStep] = []
    while True:
        pairs = _count_pairs(words, list(counts.values()))
        if wordpiece:
            pairs.sort(key=lambda pair: -pair.score)  # a tie goes to the pair met first
        else:  # and here, as in the tokenizers library, to the older tokens
            age = {piece: i for i, piece in enumerate(dict.fromkeys(alphabet + learned))}
            pairs.sort(key=lambda pair: (-pair.count, age[pair.left], age[pair.right]))
        steps.append(MergeStep(words, tuple(pairs[:_KEPT_PAIRS]), learned))
        if not pairs or len(steps) > MAX_MERGES:
            return Merging(wordpiece, counts, alphabet, tuple(steps))
        words = tuple(_merged(word, pairs[0], wordpiece) for word in words)
        learned += (joined(pairs[0], wordpiece),)


def joined(pair: Pair, wordpiece: bool) -> str:
    return pair.left + pair.right.removeprefix(CONTINUES * wordpiece)


def _count_pairs(words: Sequence[Pieces], counts: Sequence[int]) -> list[Pair]:
    singles: Counter[str] = Counter()
    doubles: Counter[tuple[str, str]] = Counter()
    for word, count in zip(words, counts, strict=True):
        for piece in word:
            singles[piece] += count
        for pair in pairwise(word):
            doubles[pair] += count
    return [Pair(a, b, count, singles[a], singles[b]) for (a, b), count in doubles.items()]


def _merged(word: Pieces, pair: Pair, wordpiece: bool) -> Pieces:
    result: list[str] = []
    for piece in word:
        if piece == pair.right and result and result[-1] == pair.left:
            result[-1] = joined(pair, wordpiece)
        else:
            result.append(piece)
    return word if len(result) == len(word) else tuple(result)


def _longest_matches(word: str, vocabulary: set[str]) -> tuple[str | None, ...]:
    pieces: list[str] = []
    while word:
        prefix = CONTINUES * bool(pieces)
        fitting = [n for n in range(1, len(word) + 1) if prefix + word[:n] in vocabulary]
        if not fitting:
            return (None,)  # WordPiece gives up on the whole word
        pieces.append(prefix + word[: fitting[-1]])
        word = word[fitting[-1] :]
    return tuple(pieces)
