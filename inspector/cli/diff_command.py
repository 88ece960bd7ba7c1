"""`diff`: where tokenizers disagree with the first one, or with IDs from elsewhere."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from inspector.analysis.decoding import read_id_file, read_ids
from inspector.analysis.diff.alignment import LenientVocabulary
from inspector.analysis.diff.pasted import check_ids, text_of_ids
from inspector.analysis.diff.probe import probe
from inspector.analysis.diff.stretches import Comparison, source_of, strict_pairs
from inspector.cli import diff_output, options, output
from inspector.cli.diff_output import Result, Side
from inspector.core.blocks import Splice, TokenBlocks
from inspector.core.errors import InspectorError
from inspector.core.incremental import encode_blocks
from inspector.core.tokenizer import Tokenizer
from inspector.core.tokens import Tokens

Named = list[tuple[str, Tokenizer]]


def add_arguments(parser: ArgumentParser) -> None:
    options.add_text(parser)
    options.add_tokenizers(parser)
    parser.add_argument("--strict", action="store_true", help="other IDs count as a difference")
    parser.add_argument(
        "--ids",
        metavar="FILE",
        help="compare each tokenizer strictly with the IDs in this file (- for standard input)",
    )
    parser.add_argument(
        "--probe",
        action="store_true",
        help="also compare vocabularies, settings and built-in awkward texts; needs no text",
    )
    parser.add_argument(
        "--limit", type=int, default=20, metavar="N", help="rows in each table (20; 0 for all)"
    )
    options.add_special(parser)
    options.add_format(parser)


def run(args: Namespace) -> int:
    _check(args)
    ids = None if args.ids is None else _read_ids(args)
    tokenizers = options.load_tokenizers(args)
    results = (
        _against_first(args, tokenizers) if ids is None else _against_ids(args, tokenizers, ids)
    )
    if args.format == "json":
        diff_output.print_json(results)
    elif args.format == "csv":
        diff_output.print_csv(results)
    else:
        diff_output.print_tables(results, args.limit or sys.maxsize)
    return int(any(result.differs for result in results))


def _check(args: Namespace) -> None:
    if args.limit < 0:
        raise InspectorError("--limit: give a number from 0")
    if args.ids is None and len(args.tokenizer or ()) == 1:
        raise InspectorError("name a second tokenizer with -t, or IDs to compare with --ids")
    if args.ids is not None and args.probe:
        raise InspectorError("--probe compares two tokenizers, so it cannot be used with --ids")
    if args.ids == args.file == "-":
        raise InspectorError("standard input can hold the text or the IDs, not both")
    if args.probe and args.format == "csv":
        raise InspectorError("--probe reports more than rows; use --format json")


def _read_ids(args: Namespace) -> list[int]:
    if args.ids == "-":
        name, ids = "standard input", read_ids(sys.stdin.buffer, "standard input", args.encoding)
    else:
        name, ids = args.ids, read_id_file(Path(args.ids), args.encoding)
    if not ids and args.text != "":
        raise InspectorError(f"{name}: it holds no IDs")
    return ids


def _names_text(args: Namespace) -> bool:
    return args.text is not None or args.file is not None


def _against_first(args: Namespace, tokenizers: Named) -> list[Result]:
    # In CI standard input is often a pipe that stays open, so a probe reads it only for `-`.
    text = options.read_text(args) if _names_text(args) or not args.probe else b""
    tokens = [_encode(args, tokenizer, text) for _, tokenizer in tokenizers]
    sides = [
        Side(name, t.vocabulary, len(own))
        for (name, t), own in zip(tokenizers, tokens, strict=True)
    ]
    results = []
    for side, own, (_, tokenizer) in zip(sides, tokens, tokenizers, strict=True):
        has_ids = [sides[0].vocabulary.has_ids, side.vocabulary.has_ids]
        pairs = strict_pairs(has_ids) if args.strict or args.probe else []
        comparison = Comparison([source_of(tokens[0]), source_of(own)], len(text), pairs)
        result = Result(text, sides[0], side, comparison)
        if args.probe and side is not sides[0]:
            result.report = probe(tokenizers[0][1], tokenizer, text, args.special == "match")
        results.append(result)
    return results


def _encode(args: Namespace, tokenizer: Tokenizer, text: bytes) -> TokenBlocks:
    blocks = encode_blocks(tokenizer, text, args.special == "match")
    if args.add_special:
        info = tokenizer.info
        blocks.apply(Splice(len(blocks), len(blocks), Tokens.added(info.suffix_ids, len(text))))
        blocks.apply(Splice(0, 0, Tokens.added(info.prefix_ids, 0)))
    return blocks


def _against_ids(args: Namespace, tokenizers: Named, ids: list[int]) -> list[Result]:
    has_piped_text = args.ids != "-" and not sys.stdin.isatty()
    given = options.read_text(args) if _names_text(args) or has_piped_text else b""
    own_text = not given and not _names_text(args)
    if own_text:
        output.warn("no text was given, so the IDs are compared with the text that they spell")
    results = []
    for name, tokenizer in tokenizers:
        text = text_of_ids(tokenizer, ids) if own_text else given
        check = check_ids(tokenizer, text, ids, args.special == "match", args.add_special)
        pasted = Side("the IDs", LenientVocabulary(tokenizer.vocabulary), len(check.pasted))
        side = Side(name, tokenizer.vocabulary, len(check.own))
        comparison = Comparison(
            [source_of(check.pasted), source_of(check.own)], len(text), [(0, 1)]
        )
        results.append(Result(text, pasted, side, comparison, check))
    return results
