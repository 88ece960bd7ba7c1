"""A conversation as one tokenizer's model receives it."""

import re
from dataclasses import dataclass

import numpy as np

from inspector.analysis.chat.attribution import Attribution, attribute
from inspector.analysis.chat.conversations import Conversation
from inspector.analysis.chat.formats import Format
from inspector.core.incremental import encode_all
from inspector.core.kind import Kind
from inspector.core.tokenizer import Tokenizer
from inspector.core.tokens import KIND_BITS, Integers, Tokens

TEMPLATE = -1  # the owner of a token that belongs to no message
HIDDEN_ID = 2**32 - 1  # stands for an ID that OpenAI has not published


@dataclass(frozen=True)
class Prompt:
    conversation: Conversation
    format: Format
    text: bytes
    tokens: Tokens
    owners: Integers  # for each token, the index of its message or TEMPLATE
    attribution: Attribution

    @property
    def ids(self) -> list[int | None]:
        return [None if i == HIDDEN_ID else i for i in self.tokens.ids.tolist()]

    @property
    def message_counts(self) -> list[int | None]:
        """None where the template changed a message so that its tokens cannot be told."""
        counts = np.bincount(self.owners + 1, minlength=len(self.conversation.messages) + 1)
        unplaced = self.attribution.unplaced
        return [None if i in unplaced else count for i, count in enumerate(counts[1:].tolist())]

    @property
    def overhead(self) -> int:
        return int(np.count_nonzero(self.owners == TEMPLATE))


def build_prompt(
    tokenizer: Tokenizer, chat_format: Format, conversation: Conversation, generation_prompt: bool
) -> Prompt:
    text = chat_format.render(conversation, generation_prompt)
    found = attribute(conversation, text, lambda c: chat_format.render(c, generation_prompt))
    tokens = encode_all(tokenizer, text)
    if chat_format.reads_messages_as_text or chat_format.hidden_markers:
        tokens = _with_plain_messages(tokenizer, chat_format, text, tokens, found)
    return Prompt(conversation, chat_format, text, tokens, _owners(tokens, found), found)


def _owners(tokens: Tokens, attribution: Attribution) -> Integers:
    """A token that holds any byte of a message belongs to it."""
    owners = np.full(len(tokens), TEMPLATE)
    for span in attribution.spans:
        owners[tokens.within(span.start, span.end)] = span.message
    return owners


def _with_plain_messages(
    tokenizer: Tokenizer, chat_format: Format, text: bytes, tokens: Tokens, found: Attribution
) -> Tokens:
    """Keeps the template's special tokens, and reads all that lies between them as text."""
    special = tokens[tokens.marks & KIND_BITS == Kind.SPECIAL]
    if chat_format.hidden_markers:
        pattern = "|".join(map(re.escape, chat_format.hidden_markers)).encode()
        places = np.array([m.span() for m in re.finditer(pattern, text)], int).reshape(-1, 2)
        count = len(places)
        hidden = Tokens.of([HIDDEN_ID] * count, places[:, 0], places[:, 1], [Kind.SPECIAL] * count)
        special = Tokens.join([special, hidden])
        special = special[np.argsort(special.starts)]
    kept = special[_owners(special, found) == TEMPLATE]
    if len(kept) == len(special) and not chat_format.hidden_markers:
        return tokens
    parts = []
    gaps = zip([0, *kept.ends.tolist()], [*kept.starts.tolist(), len(text)], strict=True)
    for number, (start, end) in enumerate(gaps):
        parts.append(encode_all(tokenizer, text[start:end], match_special=False).shifted(start))
        parts.append(kept[number : number + 1])
    return Tokens.join(parts)
