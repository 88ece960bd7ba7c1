"""`count`: token counts of files."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from inspector.analysis.counting import count_stream
from inspector.cli import options, output
from inspector.core.errors import naming_file
from inspector.core.textfile import TextReader, typed_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="standard input if left out")
    parser.add_argument("--text", help="the text itself")
    options.add_encoding(parser)
    options.add_tokenizers(parser)
    options.add_special(parser)
    options.add_format(parser)


def _sources(args: Namespace) -> Iterator[tuple[str, Iterable[bytes]]]:
    if args.text is not None:
        yield "--text", [typed_text(args.text, "--text")]
    for path in args.paths or ["-"] * (args.text is None):
        if path == "-":
            yield path, TextReader(sys.stdin.buffer, "standard input", args.encoding)
        else:
            with naming_file(path), Path(path).open("rb") as stream:
                yield path, TextReader(stream, path, args.encoding)


def run(args: Namespace) -> int:
    names, tokenizers = zip(*options.load_tokenizers(args), strict=True)
    added = [tokenizer.info.added_count * args.add_special for tokenizer in tokenizers]
    files = []
    for path, chunks in _sources(args):
        counts = count_stream(tokenizers, chunks, args.special == "match")
        files.append((path, [count + extra for count, extra in zip(counts, added, strict=True)]))
    totals = [sum(counts[i] for _, counts in files) for i in range(len(names))]
    if args.format == "json":
        output.print_json(
            {
                "tokenizer": name,
                "count": totals[i],
                "files": [{"path": path, "count": counts[i]} for path, counts in files],
                "skipped": [],
            }
            for i, name in enumerate(names)
        )
        return 0
    if args.format == "table" and len(files) > 1:
        files.append(("total", totals))
    output.print_rows(args.format, ["path", *names], ([path, *counts] for path, counts in files))
    return 0
