"""What a rank file makes of a sample with a chosen split pattern."""

from inspector.core.tokenizer import Tokenizer
from inspector.core.tokens import Token, Totals
from inspector.core.vocabulary import describe

SAMPLE = b"They'll pay $1234567 for camelCase!\n\n    ok"


def preview_pattern(tokenizer: Tokenizer) -> tuple[list[Token], Totals]:
    tokens = tokenizer.encode(SAMPLE)
    return describe(tokenizer.vocabulary, tokens, SAMPLE), Totals.of(tokens, len(SAMPLE))
