"""Rank files, split patterns and what-if copies."""

import pytest

from inspector.core.errors import TokenizerError
from inspector.sources.formats.ranks import NeedsPatternError
from tests.sources.samples import RANKS, ids, load, write_files
from tests.support import BUNDLED, bundled_file, llama_cpp_suite, shared_file, tokenizer


@pytest.fixture
def unknown(tmp_path):
    (tmp_path / "mine").write_bytes(RANKS)
    return tmp_path / "mine"


def test_llama3_is_known_by_its_hash():
    llama = load(shared_file("llama3", "tokenizer.model"))
    for text, expected in llama_cpp_suite("llama-bpe"):
        assert llama.encode(text, match_special=False).ids.tolist() == expected
    assert (llama.info.label, llama.info.size, llama.info.prefix_ids) == (
        "Llama 3",
        128256,
        (128000,),
    )
    assert ids(llama, "<|eot_id|><|reserved_special_token_245|>") == [128009, 128255]


def test_a_pattern_is_never_guessed(unknown):
    with pytest.raises(NeedsPatternError, match=r"mine: .*--pattern"):
        load(unknown)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("cl100k_base", [257, 51, 259]),
        ("QWEN2", [49, 50, 51, 259]),
        (r"\d\d$|\d\d(?= )|.", [49, 258, 32, 97, 98]),
    ],
)
def test_a_pattern_is_a_name_or_a_regular_expression(unknown, pattern, expected):
    assert ids(load(unknown, pattern=pattern), "123 ab") == expected


@pytest.mark.parametrize(
    ("pattern", "cause"), [("cl100k", "not the name of a pattern"), ("(a", "its split pattern")]
)
def test_a_bad_pattern_is_named(unknown, pattern, cause):
    with pytest.raises(TokenizerError, match=cause):
        load(unknown, pattern=pattern)


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + RANKS.replace(b"\n", b"\r\n"),
        b"\n" + RANKS.replace(b" ", b"\t").replace(b"\n", b" \n\n"),
        RANKS.rstrip(),
        RANKS.decode().encode("utf-16"),
    ],
    ids=["windows", "tabs and empty lines", "no last line end", "utf-16"],
)
def test_a_file_as_an_editor_saves_it(unknown, data):
    unknown.write_bytes(data)
    assert ids(load(unknown, pattern="gpt2"), "123 ab") == [257, 51, 259]


def test_a_folders_configuration_adds_special_tokens(tmp_path):
    config = {"added_tokens_decoder": {"300": {"content": "<go>", "special": True}}}
    write_files(tmp_path, {"tiktoken.model": RANKS, "tokenizer_config.json": config})
    assert ids(load(tmp_path, pattern="gpt2"), "<go>ab") == [300, 256]


def test_the_command_lines_pattern_spares_catalogue_names(unknown, cli):
    arguments = ["-t", "gpt2", "-t", unknown, "--pattern", "qwen2", "--format", "json"]
    results = cli("encode", "--text", "123", *arguments).results
    assert [[token["id"] for token in r["tokens"]] for r in results] == [[10163], [49, 50, 51]]


def test_a_replaced_pattern_is_noted_and_others_ignore_it():
    changed = load("gpt2", pattern="qwen2")
    assert ids(changed, "123") == [16, 17, 18] and "replaced" in changed.info.notes[0]
    assert load("gpt2", pattern="gpt2").info.notes == ()
    assert load("t5", pattern="qwen2").info == tokenizer("t5").info


@pytest.mark.parametrize("name", BUNDLED)
def test_a_what_if_copy_has_the_added_tokens(name):
    original, copy = tokenizer(name), load(name, added_tokens=("Zorblax", "new zorb"))
    size, text = original.info.size, b"a Zorblax in new zorb"
    tokens = copy.encode(text, match_special=False)
    rows = zip(tokens.ids.tolist(), tokens.starts, tokens.ends, strict=True)
    assert {i: text[a:b] for i, a, b in rows if i >= size} == {
        size: b"Zorblax",
        size + 1: b"new zorb",
    }
    assert ids(copy, "plain words") == ids(original, "plain words")
    assert (copy.info.size, copy.info.chat) == (size + 2, original.info.chat)
    assert copy.info.prefix_ids == original.info.prefix_ids


def test_the_longest_added_token_wins():
    copy = load("gpt2", added_tokens=("zq", "zqzqz", "zqzqzq!", "z"))
    assert ids(copy, "zqzqzq!zqzqzqzq") == [50259, 50258, 80, 50257]


def test_a_tekken_file_under_any_name(tmp_path):
    (tmp_path / "data.bin").write_bytes(bundled_file("mistral-tekken"))
    assert ids(load(tmp_path), "<s>[INST]a") == [1, 3, 1000 + ord("a")]
