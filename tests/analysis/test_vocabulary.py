"""The vocabulary's table, search, relatives and summary, and the `vocab` subcommand."""

import base64
import csv
import io
import json

import pytest
import sentencepiece

from inspector.analysis.vocabulary.relatives import overlap, relatives
from inspector.analysis.vocabulary.search import COLUMNS, Query, search
from inspector.analysis.vocabulary.summary import (
    attention_costs,
    embedding_parameters,
    in_words,
    summarize,
    usage,
)
from inspector.analysis.vocabulary.table import read_table
from inspector.backends.workings import workings_of
from tests.support import bare_library, bundled_file, tokenizer


def found(name, *query, **options):
    model = tokenizer(name)
    return read_table(model).ids[search(model, Query(*query, **options))].tolist()


def entry(name, token_id):
    table = read_table(tokenizer(name))
    return table.entry(table.row_of(token_id))


def ranks(name):
    return {base64.b64decode(line.split()[0]) for line in bundled_file(name).splitlines()}


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        (("strawberr",), [36973, 41236, 42611]),
        (("Strawberr",), [42611]),
        (("Ġstrawberry",), [41236]),
        (("·strawberry",), [41236, 42611]),
        ((r"^ [Ss]traw.*y$", "regex"), [41236, 42611]),
        (("[7, 50255 - 60000]", "id"), [7, 50255, 50256]),
        (("20 F0 9F 98", "hex"), [30325]),
        ((r"0x20\xf0<0x9F>98", "hex"), [30325]),
    ],
)
def test_search(query, ids):
    assert found("gpt2", *query) == ids


@pytest.mark.parametrize("column", COLUMNS)
def test_every_column_sorts(column):
    ids = found("mistral-v3", "ber", order=column, descending=True)
    field = {"bytes": "data", "length": "data"}.get(column, column)
    values = [getattr(entry("mistral-v3", i), field) for i in ids]
    values = list(map(len, values)) if column == "length" else values
    assert len(values) > 50 and values == sorted(values, reverse=True)


@pytest.mark.parametrize(
    ("text", "script"),
    [
        (" the", "Latin"),
        ("'s", "Latin"),
        (" на", "Cyrillic"),
        ("你好", "Han"),
        ("データ", "Katakana"),
        ("お客様", "Mixed"),
        ("7", "Digits"),
        (");\n", "Signs"),
        ("\n\n", "White space"),
    ],
)
def test_scripts(text, script):
    (token_id,) = bare_library("qwen2")(text)
    assert entry("qwen2", token_id).script == script


def test_scripts_of_what_is_not_text():
    assert [entry("gpt2", i).script for i in (12520, 50256)] == ["Bytes", "Special"]


def test_ranks_and_scores_are_the_files():
    library = sentencepiece.SentencePieceProcessor(model_proto=bundled_file("t5"))
    assert entry("t5", 500).measure == library.get_score(500)
    assert entry("mistral-tekken", 1256).measure == 256
    model = json.loads(bundled_file("smollm2"))["model"]
    assert entry("smollm2", model["vocab"][model["merges"][77].replace(" ", "")]).measure == 77
    assert entry("bert-uncased", 2000).measure is None


def test_variants_and_the_other_tokenizers():
    models = [tokenizer(name) for name in ("gpt2", "qwen2", "mistral-v3", "bert-uncased", "words")]
    family = relatives(models, 0, 41236)
    variants = {variant.data: variant.id for variant in family.variants}
    assert (variants[b" Strawberry"], variants[b"strawberry"], len(variants)) == (42611, None, 6)
    assert [other.id for other in family.elsewhere] == [72600, None, 16876, None]
    assert [token.id for token in family.elsewhere[1].tokens] == bare_library("mistral-v3")(
        "strawberry"
    )
    assert relatives(models, 3, 2075).elsewhere[0].id == 278  # ##ing and ing


def test_a_letter_is_preferred_to_its_fallback_byte():
    (other,) = relatives([tokenizer("gpt2"), tokenizer("mistral-v3")], 0, 64).elsewhere
    assert tokenizer("mistral-v3").vocabulary.piece(other.id) == "a"


def test_overlap():
    shared = len(ranks("gpt2") & ranks("qwen2")) + 1  # and <|endoftext|>
    assert overlap([tokenizer("gpt2"), tokenizer("qwen2")]) == [[50257, shared], [shared, 151646]]


def test_summary():
    summary = summarize(tokenizer("gpt2"))
    assert summary.special == ((50256, "<|endoftext|>"),)
    assert summary.lengths[1] == sum(len(token) == 2 for token in ranks("gpt2"))
    assert sum(summary.lengths) == sum(count for _, count in summary.scripts) == 50257
    assert workings_of(tokenizer("xlm-roberta")).design.normalizer == ("Precompiled",)


def test_the_price_of_a_size():
    assert in_words(embedding_parameters(128_000, 4096)) == "524 million"
    assert in_words(embedding_parameters(262_144, 4096)) == "1.07 billion"
    assert attention_costs([100, 50, 200]) == [1, 0.25, 4]
    assert attention_costs([0, 0]) == [None, None]


def test_usage():
    used = usage(tokenizer("gpt2"), b" the a the")
    assert (used.count, used.ids.tolist(), used.times.tolist()) == (3, [257, 262], [1, 2])


class TestCommand:
    def test_search(self, cli):
        (result,) = cli("vocab", "-t", "gpt2", "--search", "Strawberry", "--format", "json").results
        (token,) = result["tokens"]
        assert result["size"] == 50257
        assert (token["id"], token["piece"], token["length"]) == (42611, "ĠStrawberry", 11)

    def test_all_tokens_as_csv(self, cli):
        rows = list(csv.DictReader(io.StringIO(cli("vocab", "-t", "bytes", "--format", "csv").out)))
        assert [row["bytes"] for row in rows] == [f"{byte:02x}" for byte in range(256)]
        assert rows[ord("=")]["text"] == "'="

    def test_summary_with_a_text(self, cli):
        arguments = ["-t", "gpt2", "-t", "bytes", "-t", "words", "--summary", "--text", " the"]
        first, second, _ = cli("vocab", *arguments, "--width", 768, "--format", "json").results
        assert first["summary"]["embedding_parameters"] == 38_597_376
        assert (first["summary"]["shared"]["bytes"], second["summary"]["attention_cost"]) == (
            256,
            16,
        )
        assert "206 million" in cli("vocab", *arguments).out

    @pytest.mark.parametrize(
        ("by", "text", "cause"),
        [("regex", "(", "regular expression"), ("id", "x", "not an ID"), ("hex", "F", "hex")],
    )
    def test_bad_searches(self, cli, by, text, cause):
        outcome = cli("vocab", "-t", "gpt2", "--by", by, "--search", text)
        assert outcome.status == 2 and cause in outcome.err
