"""The inside of each library's tokenizer, behind one protocol: its stages and its model's rules."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast

from inspector.backends.workings.protocol import Workings
from inspector.core.spec import MAX_TOKENIZERS
from inspector.core.tokenizer import Tokenizer

_Function = TypeVar("_Function", bound=Callable[..., object])


def remembered(function: _Function) -> _Function:
    """For what is slow to work out from a tokenizer, which never changes once it is loaded."""
    return cast(_Function, lru_cache(MAX_TOKENIZERS)(function))


@remembered
def workings_of(tokenizer: Tokenizer) -> Workings | None:
    """None for a baseline. Imports no library but the tokenizer's own."""
    match tokenizer.info.library:
        case "tiktoken":
            from inspector.backends.workings import tiktoken_workings

            return tiktoken_workings.open_up(tokenizer)
        case "SentencePiece":
            from inspector.backends.workings import sentencepiece_workings

            return sentencepiece_workings.open_up(tokenizer)
        case "tokenizers":
            from inspector.backends.workings import tokenizers_workings

            return tokenizers_workings.open_up(tokenizer)
    return None
