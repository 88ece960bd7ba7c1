"""How a tokenizer is named between processes and in saved state. Imports nothing heavy."""

from dataclasses import dataclass

MAX_TOKENIZERS = 8


@dataclass(frozen=True, slots=True)
class TokenizerSpec:
    name: str  # as given to -t: a catalogue or model name, a path or a hub ID
    label: str | None = None  # the user's own name for it
    pattern: str | None = None  # the split pattern for a rank file, or in place of its own
    added_tokens: tuple[str, ...] = ()  # extra tokens, in a what-if copy
    stamp: int = 0  # changes when the file does, so that no process uses its old copy
