"""The warnings for every record of a file."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from inspector.analysis.chat.checks import Finding, check, check_messages
from inspector.analysis.chat.conversations import Conversation, Records, parse_record
from inspector.analysis.chat.formats import Format, format_of, has_format
from inspector.analysis.chat.prompt import build_prompt
from inspector.analysis.chat.sandbox import TemplateStoppedError
from inspector.core.errors import InspectorError
from inspector.core.tokenizer import Tokenizer

MAX_LISTED_PER_KIND = 2000
_REPORT_SECONDS = 0.3


@dataclass(frozen=True, slots=True)
class RecordFinding:
    record: int
    tokenizer: int | None  # None if the record cannot be read at all
    finding: Finding

    @property
    def is_about_format(self) -> bool:
        """Then it would hold for most records, and is listed at the first only."""
        faults = ("bad_record", "template_error")
        return self.finding.message is None and self.finding.kind not in faults


@dataclass(frozen=True)
class Scan:
    checked: int
    flagged: int  # records with a finding of their own
    findings: tuple[RecordFinding, ...]
    unlisted: int
    has_format: bool = True  # without one, the records were only read


def scan(
    tokenizers: Sequence[Tokenizer],
    records: Records,
    generation_prompt: bool = False,
    templates: Sequence[str | None] | None = None,
    progress: Callable[[Scan], None] | None = None,
) -> Scan:
    """Two passes, since what needs no template is found many times faster."""
    scanner = _Scanner(tokenizers, templates or [None] * len(tokenizers))
    reported = time.monotonic()
    for rendering in (False, True):
        for record in range(len(records)):
            try:
                conversation = parse_record(records.source(record))
            except InspectorError as error:
                if not rendering:
                    scanner.add(record, None, Finding("bad_record", f"Cannot be read: {error}."))
                continue
            if rendering:
                scanner.check_prompts(record, conversation, generation_prompt)
            else:
                scanner.check_messages(record, conversation)
            if progress and time.monotonic() - reported > _REPORT_SECONDS:
                progress(scanner.result(record * rendering))
                reported = time.monotonic()
    return scanner.result(len(records))


class _Scanner:
    def __init__(self, tokenizers: Sequence[Tokenizer], templates: Sequence[str | None]) -> None:
        self._active = {
            number: (tokenizer, [format_of(tokenizer, tools, template) for tools in (False, True)])
            for number, (tokenizer, template) in enumerate(zip(tokenizers, templates, strict=True))
            if has_format(tokenizer, template)
        }
        self._has_format = bool(self._active)
        self._listed: list[RecordFinding] = []
        self._totals: Counter[str] = Counter()
        self._said: set[tuple[int | None, Finding]] = set()
        self._flagged: set[int] = set()

    def check_messages(self, record: int, conversation: Conversation) -> None:
        for number, tokenizer, chat_format in self._formats(conversation):
            for finding in check_messages(tokenizer, chat_format, conversation):
                self.add(record, number, finding)

    def check_prompts(self, record: int, conversation: Conversation, generating: bool) -> None:
        for number, tokenizer, chat_format in self._formats(conversation):
            try:
                prompt = build_prompt(tokenizer, chat_format, conversation, generating)
                findings = check(tokenizer, prompt)
            except TemplateStoppedError as error:
                del self._active[number]  # it would take its full time on every record
                findings = (Finding("template_error", f"{error}. It is not tried again."),)
            except InspectorError as error:
                findings = (Finding("template_error", str(error)),)
            for finding in findings:
                self.add(record, number, finding)

    def add(self, record: int, number: int | None, finding: Finding) -> None:
        found = RecordFinding(record, number, finding)
        if not found.is_about_format:
            self._flagged.add(record)
        elif (number, finding) in self._said:
            return
        else:
            self._said.add((number, finding))
        self._totals[finding.kind] += 1
        if self._totals[finding.kind] <= MAX_LISTED_PER_KIND:
            self._listed.append(found)

    def result(self, checked: int) -> Scan:
        findings = tuple(sorted(self._listed, key=lambda found: found.record))
        unlisted = self._totals.total() - len(findings)
        return Scan(checked, len(self._flagged), findings, unlisted, self._has_format)

    def _formats(self, conversation: Conversation) -> Iterator[tuple[int, Tokenizer, Format]]:
        for number, (tokenizer, formats) in list(self._active.items()):
            yield number, tokenizer, formats[conversation.tools is not None]
