import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspector.analysis.diff.pasted import check_ids, text_of_ids
from inspector.analysis.diff.stretches import Comparison, source_of
from inspector.core.errors import TokenizerError
from tests.support import awkward_texts, bare_library, tokenizer

TEXT = "Hello world, the strawberry is ripe."
NAMES = ["gpt2", "mistral-v3", "bert-uncased", "t5"]


def kinds(name, ids, text=TEXT, **options):
    return [
        cause.kind for cause in check_ids(tokenizer(name), text.encode(), ids, **options).causes
    ]


def differences(check, text):
    sources = [source_of(check.own), source_of(check.pasted)]
    comparison = Comparison(sources, len(text), [(0, 1)])
    return [span for batch in comparison.sweep() for span in batch.differences().spans()]


@pytest.mark.parametrize("name", NAMES)
def test_the_librarys_own_ids_have_no_cause(name):
    check = check_ids(tokenizer(name), TEXT.encode(), bare_library(name)(TEXT))
    assert (check.causes, check.first_index, differences(check, TEXT)) == ((), None, [])


def test_special_tokens_at_the_ends():
    ids = bare_library("mistral-v3")(TEXT)
    assert kinds("mistral-v3", [1, *ids]) == ["extra_bos"]
    assert kinds("mistral-v3", [1, 1, *ids]) == ["doubled_bos"]
    assert kinds("mistral-v3", [1, *ids], add_special=True) == []
    assert kinds("mistral-v3", [1, 1, *ids], add_special=True) == ["doubled_bos"]
    assert kinds("mistral-v3", [1, 1, *ids], "<s>" + TEXT) == ["doubled_bos"]
    assert kinds("mistral-v3", ids, add_special=True) == ["missing_bos"]
    assert kinds("mistral-v3", [1, *ids, 2]) == ["extra_bos", "extra_eos"]
    assert kinds("mistral-v3", [2, *ids], add_special=True) == ["special"]
    assert kinds("t5", bare_library("t5")(TEXT), add_special=True) == ["missing_eos"]
    assert kinds("gpt2", [50256, *bare_library("gpt2")(TEXT)]) == ["extra_bos"]


@pytest.mark.parametrize("text", [TEXT, "strawberry pie", "1234", "Привет"])
@pytest.mark.parametrize("name", ["gpt2", "mistral-v3"])
def test_a_leading_space(name, text):
    encode = bare_library(name)
    assert kinds(name, encode(" " + text), text) == ["leading_space"]
    assert kinds(name, encode(text), " " + text) == ["leading_space"]


def test_a_space_after_a_special_token():
    encode = bare_library("gpt2")
    assert kinds("gpt2", [64, 50256, *encode(" b")], "a<|endoftext|>b") == ["leading_space"]


@pytest.mark.parametrize("offset", [1, -1, 1000, 60_000])
def test_an_offset(offset):
    ids = [token_id + offset for token_id in bare_library("gpt2")(TEXT)]
    check = check_ids(tokenizer("gpt2"), TEXT.encode(), ids)
    (cause,) = check.causes
    assert f"{abs(offset):,} {'higher' if offset > 0 else 'lower'}" in cause.message
    assert check.pasted.ids.tolist() == ids
    assert check.pasted.ends.tolist() == check.own.ends.tolist()
    assert kinds("gpt2", [50256, *ids, 50256]) == ["offset"]


def test_the_same_text_cut_differently_is_found_where_it_is():
    encode = bare_library("gpt2")
    ids = [i for part in ("Hello world, the", " straw", "berry", " is ripe.") for i in encode(part)]
    check = check_ids(tokenizer("gpt2"), TEXT.encode(), ids)
    assert [(cause.kind, cause.position) for cause in check.causes] == [("cut", 16)]
    assert "“·straw|berry” where GPT-2 has “·strawberry”" in check.causes[0].message
    assert (check.first_index, differences(check, TEXT)) == (4, [(16, 27)])


def test_other_text_leaves_the_rest_aligned():
    ids = bare_library("gpt2")(TEXT.replace("world", "big wide moon"))
    check = check_ids(tokenizer("gpt2"), TEXT.encode(), ids)
    assert [cause.kind for cause in check.causes] == ["other_text"]
    assert differences(check, TEXT) == [(5, 11)]


def test_the_other_causes():
    encode = bare_library("gpt2")
    assert kinds("gpt2", encode("Something else entirely")) == ["other_text"]
    assert kinds("gpt2", encode(TEXT + "\n")) == ["final_line_end"]
    assert kinds("gpt2", encode(TEXT), TEXT + "\n") == ["final_line_end"]
    assert kinds("gpt2", encode(TEXT)[:4]) == ["cut_short"]
    assert kinds("gpt2", [15496, 99_999, *encode(TEXT)[2:]]) == ["other_vocabulary"]
    for text in ("a<|endoftext|>b", "<|endoftext|>b", "a<|endoftext|>", "<|endoftext|>"):
        assert kinds("gpt2", encode(text), text) == ["special_as_text"]
    assert kinds("gpt2", [50256, 65], "<|endoftext|>b", match_special=False) == ["special_as_text"]
    assert kinds("mistral-v3", bare_library("mistral-v3")("<s>a"), "<s>a")[0] == "special_as_text"


def test_wordpiece_words_that_are_joined_are_other_text():
    encode = bare_library("bert-uncased")
    assert kinds("bert-uncased", encode("a foot ball"), "a football") == ["other_text"]


def test_an_unknown_token_covers_just_the_word_that_it_replaces():
    check = check_ids(tokenizer("bert-uncased"), b"a football game", [1037, 100, 2208])
    assert [cause.kind for cause in check.causes] == ["unknown"]
    assert (check.pasted.starts[1], check.pasted.ends[1]) == (2, 10)


@settings(max_examples=150)
@given(awkward_texts, awkward_texts, awkward_texts, st.sampled_from(NAMES), st.data())
def test_any_ids_get_ordered_spans_and_differ_only_if_they_do(start, end, other, name, data):
    text, encode = (start + end).encode(), bare_library(name)
    noise = data.draw(st.lists(st.integers(0, 60_000), max_size=2))
    ids = encode(start) + noise + encode(data.draw(st.sampled_from([end, other, other + end])))
    check = check_ids(tokenizer(name), text, ids, add_special=data.draw(st.booleans()))
    laid = check.pasted
    assert laid.ids.tolist() == ids
    assert (np.diff(laid.starts) >= 0).all() and (np.diff(laid.ends) >= 0).all()
    assert ((laid.starts >= 0) & (laid.starts <= laid.ends) & (laid.ends <= len(text))).all()
    differs = ids != check.own.ids.tolist()
    assert bool(differences(check, text)) == bool(check.causes) == differs


def test_the_text_of_ids():
    assert (
        text_of_ids(tokenizer("mistral-v3"), [1, *bare_library("mistral-v3")(TEXT)])
        == TEXT.encode()
    )
    with pytest.raises(TokenizerError, match="whole characters"):
        text_of_ids(tokenizer("bytes"), [0xF0])
    with pytest.raises(TokenizerError, match="no IDs"):
        check_ids(tokenizer("words"), b"a", [0])
