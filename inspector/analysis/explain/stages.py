"""What the normalizer does to a text."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from inspector.core.tokenizer import Tokenizer

_FINE_CHARACTERS = 2000  # matching is quadratic, so a longer text is one stretch


@dataclass(frozen=True, slots=True)
class Stretch:
    original: str
    normalized: str

    @property
    def changed(self) -> bool:
        return self.original != self.normalized


def normalization(tokenizer: Tokenizer, text: str) -> tuple[Stretch, ...]:
    """The text in stretches, each either kept or changed."""
    result = tokenizer.normalize(text)
    if result == text or max(len(text), len(result)) > _FINE_CHARACTERS:
        return (Stretch(text, result),)
    codes = SequenceMatcher(None, text, result, autojunk=False).get_opcodes()
    return tuple(Stretch(text[a:b], result[c:d]) for _, a, b, c, d in codes)
