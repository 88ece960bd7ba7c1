"""`chat`: what a model receives for a conversation."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from inspector.analysis.chat.conversations import Records, read_records, split_records
from inspector.analysis.chat.formats import NoChatFormatError, has_format
from inspector.analysis.chat.markers import MarkerLookup
from inspector.analysis.chat.prompt import Prompt
from inspector.analysis.chat.report import ChatReport, inspect_chat
from inspector.analysis.chat.scanning import scan
from inspector.cli import options, output
from inspector.core.errors import InspectorError
from inspector.core.textfile import read_stream, read_text_file, typed_text
from inspector.core.tokenizer import Tokenizer
from inspector.core.visible import counted, printable, visible

_ESTIMATE = "This count is an estimate: OpenAI does not publish what its service adds to messages."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", metavar="MESSAGES.json", help="JSON or JSONL; standard input if left out"
    )
    parser.add_argument(
        "--generation-prompt", action="store_true", help="add what opens the model's reply"
    )
    parser.add_argument("--template", type=Path, metavar="FILE", help="another Jinja template")
    parser.add_argument("--marker", default="", help="compare its IDs alone and in context")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--record", type=int, metavar="N", help="of a file with several (1)")
    which.add_argument(
        "--scan", action="store_true", help="check every record; exit 1 if one has a warning"
    )
    options.add_encoding(parser)
    options.add_tokenizers(parser)
    options.add_format(parser, csv=False)


def run(args: Namespace) -> int:
    records = _read(args)
    template = read_text_file(args.template).data.decode() if args.template else None
    typed_text(args.marker, "--marker")
    names, tokenizers = zip(*options.load_tokenizers(args), strict=True)
    if not any(has_format(tokenizer, template) for tokenizer in tokenizers):
        raise InspectorError(
            f"{', '.join(names)}: no chat format (chat template); give one with --template"
        )
    if args.scan:
        return _scan(args, records, names, tokenizers, template)
    number = 1 if args.record is None else args.record
    if not 1 <= number <= len(records):
        raise InspectorError(f"--record: {records.name} has {counted(len(records), 'record')}")
    conversation = records.conversation(number - 1)
    reports = [
        (name, inspect_chat(tokenizer, conversation, args.generation_prompt, template, args.marker))
        for name, tokenizer in zip(names, tokenizers, strict=True)
    ]
    failures = [f"{args.template or name}: {r.error}" for name, r in reports if _failed(r)]
    if any(report.prompt for _, report in reports):
        if args.record is None and len(records) > 1:
            output.warn(f"This is record 1 of {len(records):,}; see --record and --scan.")
        if args.format == "json":
            output.print_json(_entry(name, report) for name, report in reports)
        else:
            for name, report in reports:
                _print_report(name, report)
    if failures:
        raise InspectorError("; ".join(dict.fromkeys(failures)))
    return 0


def _read(args: Namespace) -> Records:
    if args.file not in (None, "-"):
        return read_records(Path(args.file), args.encoding)
    data = read_stream(sys.stdin.buffer, "standard input", args.encoding).data
    return split_records(bytes(data), "standard input")


def _failed(report: ChatReport) -> bool:
    return report.error is not None and not isinstance(report.error, NoChatFormatError)


def _warnings(report: ChatReport) -> list[str]:
    found = [finding.text for finding in report.findings]
    if report.prompt is None:
        return [str(report.error), *found]
    return found + [_ESTIMATE] * report.prompt.format.is_estimate


def _message_rows(prompt: Prompt) -> list[tuple[str, int | None]]:
    roles = [message["role"] for message in prompt.conversation.messages]
    return list(zip(roles, prompt.message_counts, strict=True))


def _entry(name: str, report: ChatReport) -> dict[str, object]:
    entry: dict[str, object] = {"tokenizer": name, "text": None, "ids": None, "count": None}
    if prompt := report.prompt:
        entry.update(
            text=prompt.text.decode(),
            ids=prompt.ids,
            count=len(prompt.tokens),
            estimate=prompt.format.is_estimate,
            overhead=prompt.overhead,
            messages=[{"role": role, "count": count} for role, count in _message_rows(prompt)],
        )
    if marker := report.marker:
        entry["marker"] = {
            "alone": marker.alone.ids,
            "in_context": [{"where": cut.where, "ids": cut.ids} for cut in marker.in_context],
            "places": marker.places,
            "differs": marker.differs,
        }
    return entry | {"warnings": _warnings(report), "findings": list(map(asdict, report.findings))}


def _print_report(name: str, report: ChatReport) -> None:
    if prompt := report.prompt:
        count = "about " * prompt.format.is_estimate + counted(len(prompt.tokens), "token")
        output.print_heading(f"{name}: {count}, {prompt.overhead:,} from the template")
        print("↵\n".join(map(printable, prompt.text.decode().split("\n"))).rstrip("\n"))
        rows = [[number, *row] for number, row in enumerate(_message_rows(prompt), 1)]
        output.print_rows("table", ["message", "role", "tokens"], rows)
    else:
        output.print_heading(name)
    for warning in _warnings(report):
        print(printable(f"! {warning}"))
    if report.marker:
        _print_marker(report.marker)
    print()


def _print_marker(lookup: MarkerLookup) -> None:
    print(f"The marker has {'other' if lookup.differs else 'the same'} IDs in context.")
    rows = [
        [cut.where, "|".join(map(visible, cut.pieces)), " ".join(map(str, cut.ids))]
        for cut in (lookup.alone, *lookup.in_context)
    ]
    output.print_rows("table", ["where", "tokens", "ids"], rows)


def _scan(
    args: Namespace,
    records: Records,
    names: tuple[str, ...],
    tokenizers: tuple[Tokenizer, ...],
    template: str | None,
) -> int:
    result = scan(tokenizers, records, args.generation_prompt, [template] * len(names))
    for name, tokenizer in zip(names, tokenizers, strict=True):
        if not has_format(tokenizer, template):
            output.warn(f"{name} has no chat format, so nothing is checked with it.")
    if args.format == "json":
        entries = [
            {
                "tokenizer": name,
                "findings": [
                    {"record": f.record + 1, "line": records.line(f.record), **asdict(f.finding)}
                    for f in result.findings
                    if f.tokenizer in (number, None)
                ],
            }
            for number, name in enumerate(names)
        ]
        output.print_json(
            entries, records=result.checked, flagged=result.flagged, unlisted=result.unlisted
        )
    else:
        checked = counted(result.checked, "record")
        output.print_heading(f"{records.name}: {checked}, {result.flagged:,} with warnings")
        rows = [
            [
                f.record + 1,
                records.line(f.record),
                "" if f.tokenizer is None else names[f.tokenizer],
                f.finding.text,
            ]
            for f in result.findings
        ]
        if rows:
            output.print_rows("table", ["record", "line", "tokenizer", "warning"], rows)
        if result.unlisted:
            print(f"and {result.unlisted:,} more")
    return int(result.flagged > 0)
