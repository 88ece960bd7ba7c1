"""What holds for every bundled tokenizer on any text."""

import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings

from inspector.core.kind import Kind
from inspector.core.vocabulary import describe
from inspector.sources import catalogue
from tests.support import BUNDLED, awkward_texts, bare_library, tokenizer


def letters(text):
    plain = unicodedata.normalize("NFKD", text)
    return [c for c in plain.casefold() if c.isalnum() and c.isascii()]


@pytest.mark.parametrize("name", BUNDLED)
class TestBundled:
    def test_the_catalogue_describes_it(self, name):
        entry, info = catalogue.find(name), tokenizer(name).info
        assert (info.library, info.algorithm, info.size) == (
            entry.library,
            entry.algorithm,
            entry.size,
        )

    @settings(max_examples=150)
    @given(text=awkward_texts)
    def test_ids_are_the_librarys(self, name, text):
        expected = bare_library(name)(text)
        assert tokenizer(name).encode(text.encode(), False).ids.tolist() == expected
        assert tokenizer(name).encode_ids(text.encode(), False).tolist() == expected

    @settings(max_examples=300)
    @given(text=awkward_texts)
    def test_spans_are_ordered_and_cover_their_own_text(self, name, text):
        data, model = text.encode(), tokenizer(name)
        tokens = model.encode(data)
        assert (np.diff(tokens.starts) >= 0).all() and (np.diff(tokens.ends) >= 0).all()
        previous = None
        for token in describe(model.vocabulary, tokens, data):
            assert 0 <= token.start <= token.end <= len(data)
            under = data[token.start : token.end]
            if previous and previous.end > token.start:
                shared = data[token.start : previous.end].decode()
                assert model.normalize(text) != text, f"{shared!r} is shared but not changed"
            if token.kind == Kind.ORDINARY:
                assert set(letters(token.data.decode())) <= set(
                    letters(under.decode(errors="ignore"))
                )
            if token.kind < Kind.SPECIAL and not token.changed:
                assert token.data in (under, b" " + under)
            previous = token


@pytest.mark.parametrize(
    "name",
    [
        "gpt2",
        "p50k_base",
        "qwen2",
        "mistral-tekken",
        "mistral-v3",
        "smollm2",
        "bytes",
        "characters",
    ],
)
@given(text=awkward_texts)
def test_lossless_tokens_are_exactly_their_text(name, text):
    # What each of these changes or drops has its own test in test_spans.py.
    text = {
        "qwen2": unicodedata.normalize("NFC", text),
        "mistral-v3": text.replace("▁", ""),
        "smollm2": "".join(c for c in text if c.isprintable() and c < "\U00040000"),
    }.get(name, text)
    data, model = text.encode(), tokenizer(name)
    tokens = describe(model.vocabulary, model.encode(data, False), data)
    assert b"".join(data[token.start : token.end] for token in tokens) == data
    dummy_prefix = b" " * (name == "mistral-v3" and bool(data))
    assert b"".join(token.data for token in tokens) == dummy_prefix + data
    assert model.decode([token.id for token in tokens]) == data
