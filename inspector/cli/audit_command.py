"""`audit`: faults in a vocabulary, and candidates for glitch tokens."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from inspector.analysis.vocabulary.audit import Audit, audit, byte_ranges
from inspector.analysis.vocabulary.glitch import CAUTION, INDICATORS, Candidates, glitch_candidates
from inspector.cli import options, output
from inspector.core.errors import InspectorError
from inspector.core.tokenizer import Tokenizer
from inspector.core.utf8 import spell
from inspector.core.visible import counted, visible
from inspector.core.vocabulary import Vocabulary
from inspector.storage.tables import Row

_EXAMPLES = 4
_EXAMPLE_CHARACTERS = 24


def add_arguments(parser: ArgumentParser) -> None:
    options.add_tokenizers(parser)
    options.add_format(parser)
    glitch = parser.add_argument_group("glitch tokens")
    glitch.add_argument("--weights", type=Path, metavar="FILE", help="safetensors, or their folder")
    glitch.add_argument("--top", type=int, default=50, metavar="N", help="candidates to list (50)")
    glitch.add_argument("--indicator", choices=INDICATORS, help="chosen by the model if left out")
    glitch.add_argument("--tensor", metavar="NAME", help="the embedding table, if it is not found")


def run(args: Namespace) -> int:
    if args.weights and not args.tokenizer:
        raise InspectorError("--weights needs the model's own tokenizer: name it with -t")
    if args.top < 1:
        raise InspectorError("--top must be at least 1")
    results = []
    for name, tokenizer in options.load_tokenizers(args):
        found = None
        if args.weights:
            found = glitch_candidates(
                tokenizer, args.weights, args.top, args.indicator, args.tensor
            )
        results.append((name, tokenizer, audit(tokenizer), found))
    if args.format == "json":
        output.print_json(_record(*result) for result in results)
    elif args.format == "csv":
        header = ["tokenizer", "finding", "id", "piece", "bytes", "value"]
        output.print_rows("csv", header, (row for result in results for row in _rows(*result)))
    else:
        for result in results:
            _print_table(*result)
    return 0


def _record(
    name: str, tokenizer: Tokenizer, faults: Audit, found: Candidates | None
) -> dict[str, object]:
    record = {"tokenizer": name, "size": tokenizer.info.size, **asdict(faults)}
    if found:
        vocabulary = tokenizer.vocabulary
        record["weights"] = {k: v for k, v in asdict(found).items() if k not in ("ids", "values")}
        record["candidates"] = [
            {
                "id": i,
                "piece": vocabulary.piece(i),
                "text": spell(vocabulary.token_bytes(i)),
                "value": v,
            }
            for i, v in zip(found.ids, found.values, strict=True)
        ]
    return record


def _rows(
    name: str, tokenizer: Tokenizer, faults: Audit, found: Candidates | None
) -> Iterator[Row]:
    def row(finding: str, i: int, value: float | None = None) -> Row:
        vocabulary = tokenizer.vocabulary
        return [name, finding, i, vocabulary.piece(i), vocabulary.token_bytes(i).hex(), value]

    for finding in ("partial_utf8", "unreachable", "longest"):
        yield from (row(finding, i) for i in getattr(faults, finding))
    yield from (row("duplicate", i, group[0]) for group in faults.duplicates for i in group)
    yield from ([name, "missing_byte", None, None, f"{b:02x}", None] for b in faults.missing_bytes)
    if found:
        yield from (row("candidate", *pair) for pair in zip(found.ids, found.values, strict=True))


def _examples(vocabulary: Vocabulary, ids: Sequence[int]) -> str:
    texts = [visible(vocabulary.token_bytes(i)) for i in ids[:_EXAMPLES]]
    short = (t[:_EXAMPLE_CHARACTERS] + "…" * (len(t) > _EXAMPLE_CHARACTERS) for t in texts)
    return "  ".join(short)


def _print_table(name: str, tokenizer: Tokenizer, faults: Audit, found: Candidates | None) -> None:
    vocabulary = tokenizer.vocabulary
    output.print_heading(f"{name}: {counted(tokenizer.info.size, 'token')}")
    missing = byte_ranges(faults.missing_bytes) if faults.covers_bytes else "it is not byte-based"
    firsts = [group[0] for group in faults.duplicates]
    longest = len(vocabulary.token_bytes(faults.longest[0])) if faults.longest else 0
    rows: list[Row] = [
        ["partial UTF-8", len(faults.partial_utf8), _examples(vocabulary, faults.partial_utf8)],
        ["unreachable", len(faults.unreachable), _examples(vocabulary, faults.unreachable)],
        ["missing bytes", len(faults.missing_bytes) if faults.covers_bytes else None, missing],
        ["duplicates", len(firsts), _examples(vocabulary, firsts)],
        ["longest, in bytes", longest, _examples(vocabulary, faults.longest)],
    ]
    output.print_rows("table", ["finding", "number", "such as"], rows)
    if found:
        print()
        output.print_heading(f"Glitch candidates in {found.tensor}, by {found.method}")
        pairs = zip(found.ids, found.values, strict=True)
        listed = ((i, f"{value:.2e}", visible(vocabulary.token_bytes(i))) for i, value in pairs)
        output.print_rows("table", ["id", found.indicator, "text"], listed)
        print(f"The median token has {found.median:.2e}. {CAUTION}")
    print()
