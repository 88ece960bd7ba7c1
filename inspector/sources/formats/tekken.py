"""Mistral's tekken.json."""

import binascii
import json
from dataclasses import replace

from inspector.core.errors import library_errors
from inspector.core.tokenizer import Tokenizer
from inspector.core.vocabulary import check_largest_id

# Early files do not list their special tokens.
_EARLY_SPECIAL = (
    "<unk> <s> </s> [INST] [/INST] [AVAILABLE_TOOLS] [/AVAILABLE_TOOLS] [TOOL_RESULTS] "
    "[/TOOL_RESULTS] [TOOL_CALLS] [IMG] <pad> [IMG_BREAK] [IMG_END] [PREFIX] [MIDDLE] [SUFFIX] "
    "[SYSTEM_PROMPT] [/SYSTEM_PROMPT] [TOOL_CONTENT]"
)


def looks_like_tekken(start: bytes) -> bool:
    return b'"default_num_special_tokens"' in start


def read_tekken(data: bytes, label: str) -> Tokenizer:
    """The special tokens take the first IDs, and only as many ranks as fill the size are used."""
    from inspector.backends.tiktoken_backend import TiktokenBackend

    with library_errors("it is not a whole tekken.json"):
        model = json.loads(data)
        config = model["config"]
        reserved, size = config["default_num_special_tokens"], config["default_vocab_size"]
        check_largest_id(max(reserved, size))
        ranks = {
            binascii.a2b_base64(token["token_bytes"]): token["rank"] + reserved
            for token in model["vocab"][: size - reserved]
        }
        listed = {token["rank"]: token["token_str"] for token in model.get("special_tokens") or ()}
        names = listed or dict(enumerate(_EARLY_SPECIAL.split()))
        special = {names.get(i, f"<SPECIAL_{i}>"): i for i in range(reserved)}
        tokenizer = TiktokenBackend(label, ranks, config["pattern"], special)
        tokenizer.info = replace(tokenizer.info, prefix_ids=(special["<s>"],))
    return tokenizer
