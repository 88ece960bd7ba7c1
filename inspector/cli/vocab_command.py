"""`vocab`: the tokens of a vocabulary, all or those that match, or a summary of it."""

from argparse import ArgumentParser, Namespace
from typing import Any

from inspector.analysis.vocabulary.relatives import overlap
from inspector.analysis.vocabulary.search import MODES, Query, search
from inspector.analysis.vocabulary.summary import (
    LONG,
    attention_costs,
    embedding_parameters,
    in_words,
    summarize,
    usage,
)
from inspector.analysis.vocabulary.table import read_table
from inspector.cli import options, output
from inspector.core.errors import InspectorError
from inspector.core.textfile import typed_text
from inspector.core.tokenizer import Tokenizer
from inspector.core.utf8 import spell
from inspector.core.visible import counted, printable, visible

_COLUMNS = ["id", "piece", "text", "bytes", "length", "script", "kind", "rank", "score"]
_SHOWN_SPECIAL = 12
Record = dict[str, Any]


def add_arguments(parser: ArgumentParser) -> None:
    options.add_tokenizers(parser)
    options.add_format(parser)
    parser.add_argument("--search", default="", metavar="S", help="only the tokens that match")
    parser.add_argument("--by", choices=MODES, default="text", help="what S is (text)")
    parser.add_argument("--limit", type=int, metavar="N", help="list at most this many")
    parser.add_argument("--text", help="only the tokens that this text uses, and its cost")
    parser.add_argument("--summary", action="store_true", help="describe it, and list no tokens")
    parser.add_argument("--width", type=int, default=4096, help="of the embedding table (4096)")


def run(args: Namespace) -> int:
    if args.width < 1 or (args.limit or 0) < 0:
        raise InspectorError("--width must be at least 1, and --limit at least 0")
    if args.summary and args.format == "csv":
        raise InspectorError("a summary has no rows; use --format table or json")
    named = options.load_tokenizers(args)
    results = [_listing(name, tokenizer, args) for name, tokenizer in named]
    if args.summary:
        _add_summaries(results, [tokenizer for _, tokenizer in named], args.width)
    columns = _COLUMNS + ["uses"] * (args.text is not None)
    if args.format == "json":
        output.print_json(results)
    elif args.format == "csv":
        rows = ([r["tokenizer"], *map(t.get, columns)] for r in results for t in r["tokens"])
        output.print_rows("csv", ["tokenizer", *columns], rows)
    else:
        for result in results:
            _print_table(result, columns)
    return 0


def _listing(name: str, tokenizer: Tokenizer, args: Namespace) -> Record:
    table = read_table(tokenizer)
    rows = search(tokenizer, Query(typed_text(args.search, "--search").decode(), args.by)).tolist()
    result: Record = {"tokenizer": name, "size": len(table)}
    uses: dict[int, int] | None = None
    if args.text is not None:
        used = usage(tokenizer, typed_text(args.text, "--text"))
        uses = dict(zip(used.ids.tolist(), used.times.tolist(), strict=True))
        rows = [row for row in rows if table.ids[row] in uses]
        result["count"] = used.count
    tokens = [
        {
            "id": entry.id,
            "piece": entry.piece,
            "text": spell(entry.data),
            "bytes": entry.data.hex(),
            "length": len(entry.data),
            "script": entry.script,
            "kind": entry.kind.key,
            **({table.measure: entry.measure} if table.measure else {}),
            **({"uses": uses[entry.id]} if uses else {}),
        }
        for entry in map(table.entry, rows[: 0 if args.summary else args.limit])
    ]
    return result | {"matches": len(rows), "tokens": tokens}


def _add_summaries(results: list[Record], tokenizers: list[Tokenizer], width: int) -> None:
    costs = attention_costs([result.get("count", 0) for result in results])
    names = [result["tokenizer"] for result in results]
    for result, tokenizer, shared, cost in zip(
        results, tokenizers, overlap(tokenizers), costs, strict=True
    ):
        summary = summarize(tokenizer)
        result["summary"] = {
            "algorithm": summary.algorithm,
            "normalizer": summary.design.normalizer,
            "pre_tokenizer": summary.design.pre_tokenizer,
            "patterns": summary.design.patterns,
            "special": [{"id": i, "piece": piece} for i, piece in summary.special],
            "scripts": dict(summary.scripts),
            "lengths": {f"{n}{'+' * (n == LONG)}": k for n, k in enumerate(summary.lengths, 1)},
            "shared": {
                n: k for n, k in zip(names, shared, strict=True) if n != result["tokenizer"]
            },
            "embedding_parameters": embedding_parameters(summary.rows, width),
            "attention_cost": cost,
        }


def _print_table(result: Record, columns: list[str]) -> None:
    heading = f"{result['tokenizer']}: {counted(result['size'], 'token')}"
    output.print_heading(
        heading + f", {result['matches']:,} found" * (result["matches"] < result["size"])
    )
    if tokens := result["tokens"]:
        present = [column for column in columns if column in tokens[0]]
        shown = (t | {"text": visible(bytes.fromhex(t["bytes"]))} for t in tokens)
        output.print_rows("table", present, ([token[c] for c in present] for token in shown))
    if summary := result.get("summary"):
        _print_summary(summary)
    print()


def _print_summary(summary: Record) -> None:
    special = [token["piece"] for token in summary["special"]]
    more = len(special) - _SHOWN_SPECIAL
    cost = summary["attention_cost"]
    lines = {
        "algorithm": summary["algorithm"],
        "normalizer": ", ".join(summary["normalizer"]) or "none",
        "pre-tokenizer": ", ".join(summary["pre_tokenizer"]) or "none",
        "pattern": "  then  ".join(summary["patterns"]),
        "special": " ".join(special[:_SHOWN_SPECIAL]) + f" and {more:,} more" * (more > 0),
        **{
            key: ", ".join(f"{name}: {count:,}" for name, count in summary[key].items())
            for key in ("scripts", "lengths", "shared")
        },
        "embeddings": f"{in_words(summary['embedding_parameters'])} parameters",
        "attention": "" if cost is None else f"{cost:.2f} times the first tokenizer's",
    }
    for label, value in lines.items():
        if value:
            print(f"{label:<15}{printable(value)}")
