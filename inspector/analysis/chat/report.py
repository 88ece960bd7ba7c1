"""The answers for one conversation, and the warnings for a whole file."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from inspector.analysis.chat.checks import Finding, check
from inspector.analysis.chat.conversations import Conversation, Records, parse_record
from inspector.analysis.chat.formats import NoChatFormatError, format_of
from inspector.analysis.chat.markers import MarkerLookup, look_up
from inspector.analysis.chat.prompt import Prompt, build_prompt
from inspector.analysis.chat.sandbox import TemplateStoppedError
from inspector.core.errors import InspectorError
from inspector.core.tokenizer import Tokenizer

MAX_LISTED_PER_KIND = 5000
_REPORT_SECONDS = 0.25


@dataclass(frozen=True)
class ChatReport:
    template: str | None  # None for a tokenizer without a chat format
    prompt: Prompt | None = None
    findings: tuple[Finding, ...] = ()
    error: InspectorError | None = None  # why there is no prompt
    marker: MarkerLookup | None = None


@dataclass(frozen=True, slots=True)
class RecordFinding:
    record: int
    tokenizer: int | None  # None if the record cannot be read at all
    finding: Finding


@dataclass(frozen=True)
class Scan:
    checked: int
    flagged: int  # records with a finding about their messages
    findings: tuple[RecordFinding, ...]  # one about a format is listed at its first record only
    unlisted: int


def inspect_chat(
    tokenizer: Tokenizer,
    conversation: Conversation,
    generation_prompt: bool = False,
    template: str | None = None,
    marker: str = "",
) -> ChatReport:
    source, prompt, findings, error = None, None, tuple[Finding, ...](), None
    try:
        chat_format = format_of(tokenizer, conversation.tools is not None, template)
        source = chat_format.template
        prompt = build_prompt(tokenizer, chat_format, conversation, generation_prompt)
        findings = check(tokenizer, prompt)
    except InspectorError as failure:
        error = failure
    lookup = look_up(tokenizer, marker, prompt) if marker else None
    return ChatReport(source, prompt, findings, error, lookup)


def is_about_record(finding: Finding) -> bool:
    return finding.message is not None or finding.kind in ("bad_record", "template_error")


def scan(
    tokenizers: Sequence[Tokenizer],
    records: Records,
    generation_prompt: bool = False,
    templates: Sequence[str | None] | None = None,
    progress: Callable[[Scan], None] | None = None,
) -> Scan:
    """Checks every record. `progress` gets the scan so far."""
    active = dict(enumerate(templates or [None] * len(tokenizers)))
    listed: list[RecordFinding] = []
    totals: Counter[str] = Counter()
    said: set[tuple[int | None, Finding]] = set()
    flagged, reported = 0, time.monotonic()

    def check_record(record: int) -> list[tuple[int | None, Finding]]:
        try:
            conversation = parse_record(records.source(record))
        except InspectorError as error:
            return [(None, Finding("bad_record", f"This record cannot be read: {error}."))]
        found: list[tuple[int | None, Finding]] = []
        for number, template in list(active.items()):
            report = inspect_chat(tokenizers[number], conversation, generation_prompt, template)
            found += [(number, finding) for finding in report.findings]
            if isinstance(report.error, NoChatFormatError):
                del active[number]
            elif isinstance(report.error, TemplateStoppedError):
                del active[number]  # it would take its full time on every record
                text = f"{report.error}. Later records are not checked with it."
                found.append((number, Finding("template_error", text)))
            elif report.error:
                found.append((number, Finding("template_error", str(report.error))))
        return found

    def so_far(checked: int) -> Scan:
        return Scan(checked, flagged, tuple(listed), totals.total() - len(listed))

    for record in range(len(records)):
        found = [entry for entry in check_record(record) if entry not in said]
        flagged += any(is_about_record(finding) for _, finding in found)
        for number, finding in found:
            if not is_about_record(finding):
                said.add((number, finding))
            totals[finding.kind] += 1
            if totals[finding.kind] <= MAX_LISTED_PER_KIND:
                listed.append(RecordFinding(record, number, finding))
        if progress and time.monotonic() - reported > _REPORT_SECONDS:
            progress(so_far(record + 1))
            reported = time.monotonic()
    return so_far(len(records))
