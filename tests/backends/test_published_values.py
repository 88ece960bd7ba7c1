"""Values from other people's tools and papers."""

import json

import pytest
import tiktoken

from inspector.sources import catalogue
from tests.support import DATA, hub_file, llama_cpp_suite, shared_file, tokenizer

CASES = json.loads((DATA / "cases.json").read_bytes()) if DATA.exists() else []
TRIMMED = "".join(map(chr, range(33)))


def load_case_tokenizer(name):
    if name.startswith("hub:"):
        return tokenizer(hub_file(*name.removeprefix("hub:").rsplit("/", 1)))
    return tokenizer(shared_file(name[5:]) if name.startswith("data:") else name)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["fault"][:40])
def test_cases_that_break_other_tools(case, openai_cache):
    text = case["text"].encode()
    tokens = load_case_tokenizer(case["tokenizer"]).encode(text, case["special"] == "match")
    spans = [[int(a), int(b)] for a, b in zip(tokens.starts, tokens.ends, strict=True)]
    assert tokens.ids.tolist() == case["ids"]
    assert spans == case.get("spans", spans)
    if "covers" in case:
        assert [text[a:b].decode().strip(TRIMMED) for a, b in spans] == case["covers"]


@pytest.mark.parametrize(
    ("name", "suite"), [("gpt2", "gpt-2"), ("qwen2", "qwen2"), ("bert-uncased", "bert-bge")]
)
def test_llama_cpp_suites(name, suite):
    for text, ids in llama_cpp_suite(suite):
        assert tokenizer(name).encode(text, match_special=False).ids.tolist() == ids


@pytest.mark.parametrize("name", ["gpt2", "cl100k_base", "qwen2", "xlm-roberta"])
def test_flores_totals(name, openai_cache):
    for language, totals in json.loads(
        shared_file("flores", "published.json").read_bytes()
    ).items():
        text = shared_file("flores", "text", f"{language}.txt").read_bytes().replace(b"\n", b" ")
        assert len(tokenizer(name).encode(text)) == totals[name], language


@pytest.mark.parametrize(
    ("name", "text", "ids"),
    [
        ("cl100k_base", "1234", [4513, 19]),
        ("cl100k_base", "1,234,567", [16, 11, 11727, 11, 19282]),
        ("o200k_base", "token", [10346]),
        ("gpt-4o", " token", [6602]),
    ],
)
def test_known_openai_values(name, text, ids, openai_cache):
    assert tokenizer(name).encode(text.encode()).ids.tolist() == ids


@pytest.mark.parametrize("name", ["cl100k_base", "o200k_base", "o200k_harmony"])
def test_openai_encodings_are_tiktokens(name, openai_cache):
    theirs, ours = tiktoken.get_encoding(name), tokenizer(name)
    assert (ours.pattern, ours.special) == (theirs._pat_str, theirs._special_tokens)
    assert ours.info.size == catalogue.find(name).size
    text = "a <|endofprompt|><|reserved_200018|> <|start|>b"
    tokens = ours.encode(text.encode())
    assert tokens.ids.tolist() == theirs.encode(text, allowed_special="all")
    assert tokens.ends[-1] == len(text)
