"""Mistral's tekken.json."""

import binascii
from dataclasses import replace

from inspector.backends.base import Backend
from inspector.core.errors import library_errors
from inspector.sources.formats.reading import parse_object
from inspector.sources.formats.tokenizer_json import check_ids

# Early files do not list their special tokens.
_EARLY_SPECIAL = (
    "<unk> <s> </s> [INST] [/INST] [AVAILABLE_TOOLS] [/AVAILABLE_TOOLS] [TOOL_RESULTS] "
    "[/TOOL_RESULTS] [TOOL_CALLS] [IMG] <pad> [IMG_BREAK] [IMG_END] [PREFIX] [MIDDLE] [SUFFIX] "
    "[SYSTEM_PROMPT] [/SYSTEM_PROMPT] [TOOL_CONTENT]"
)


def read_tekken(text: str, label: str) -> Backend:
    """The special tokens take the first IDs, and only as many ranks as fill the size are used."""
    from inspector.backends.tiktoken_backend import TiktokenBackend

    with library_errors("it is not a whole tekken.json"):
        model = parse_object(text)
        config = model["config"]
        reserved, size = config["default_num_special_tokens"], config["default_vocab_size"]
        check_ids([reserved, size])
        ranks = {
            binascii.a2b_base64(token["token_bytes"]): token["rank"] + reserved
            for token in model["vocab"][: size - reserved]
        }
        check_ids(ranks.values())
        listed = {token["rank"]: token["token_str"] for token in model.get("special_tokens") or ()}
        names = listed or dict(enumerate(_EARLY_SPECIAL.split()))
        special = {names.get(i, f"<SPECIAL_{i}>"): i for i in range(reserved)}
        tokenizer = TiktokenBackend(label, ranks, config["pattern"], special)
        tokenizer.info = replace(tokenizer.info, prefix_ids=(special["<s>"],))
    return tokenizer
