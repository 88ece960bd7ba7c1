"""Finds each message's own text in what a template wrote.

The conversation is rendered once more with private-use characters around each text. Where that
gives the same output but for those marks, they tell the places exactly: a message that says
"user" is not mistaken for its header. What cannot be marked, such as a tool call, is searched for.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from inspector.analysis.chat.conversations import Conversation, Message
from inspector.analysis.chat.formats import REASONING_KEYS
from inspector.analysis.chat.sandbox import TemplateError, TemplateStoppedError

_OPEN, _CLOSE, _END = "\U0010fff0", "\U0010fff1", "\U0010fff2"
_MARK = re.compile(f"({_OPEN}|{_CLOSE})([0-9]+){_END}".encode())


@dataclass(frozen=True, slots=True, order=True)
class Span:
    start: int
    end: int
    message: int


@dataclass(frozen=True)
class Attribution:
    spans: tuple[Span, ...]  # in the order of the text
    left_out: frozenset[int] = frozenset()  # messages of which the template wrote nothing
    unplaced: frozenset[int] = frozenset()  # those that it changed beyond recognition


def attribute(
    conversation: Conversation, text: bytes, render: Callable[[Conversation], bytes]
) -> Attribution:
    messages = conversation.messages
    spans: list[Span] = []
    marked: set[int] = set()
    # Marks at the very ends hinder a template that trims, and any mark one that parses a result.
    for inside_space, with_results in ((False, True), (True, True), (True, False)):
        marker = _Marker(inside_space)
        changed = tuple(
            marker.mark(message, index) if with_results or message["role"] != "tool" else message
            for index, message in enumerate(messages)
        )
        try:
            output = render(replace(conversation, messages=changed))
        except TemplateStoppedError:
            break
        except TemplateError:
            continue
        if _MARK.sub(b"", output) == text and not _MARK.search(text):
            spans, marked = marker.spans(output, text), {index for index, _ in marker.texts}
            break

    wanted: set[int] = set(marked)
    for index, message in enumerate(messages):
        values = [] if index in marked else list(_texts(message))
        for value in filter(None, [*values, *_tool_call_parts(message)]):
            wanted.add(index)
            spans += _search(value, index, text, spans)
    missing = wanted - {span.message for span in spans}
    left_out = missing & marked
    return Attribution(tuple(sorted(spans)), frozenset(left_out), frozenset(missing - left_out))


class _Marker:
    def __init__(self, inside_space: bool) -> None:
        self._inside_space = inside_space
        self.texts: list[tuple[int, str]] = []

    def mark(self, message: Message, index: int) -> Message:
        keys = [key for key in ("content", *REASONING_KEYS) if key in message]
        return message | {key: self._wrap(message[key], index) for key in keys}

    def _wrap(self, value: Any, index: int) -> Any:
        if isinstance(value, list):
            return [self._wrap(part, index) for part in value]
        if isinstance(value, dict) and "text" in value:
            return value | {"text": self._wrap(value["text"], index)}
        if not isinstance(value, str) or not (core := self._core(value)):
            return value
        number = len(self.texts)
        self.texts.append((index, value))
        return value.replace(core, f"{_OPEN}{number}{_END}{core}{_CLOSE}{number}{_END}", 1)

    def _core(self, value: str) -> str:
        return value.strip() if self._inside_space else value

    def spans(self, output: bytes, text: bytes) -> list[Span]:
        marks, removed = [], 0
        for found in _MARK.finditer(output):
            marks.append((found[1].decode(), int(found[2]), found.start() - removed))
            removed += len(found[0])
        spans = []
        while marks:
            sign, number, place = marks.pop()
            if number >= len(self.texts):
                continue
            index, value = self.texts[number]
            before, core, after = (part.encode() for part in value.partition(self._core(value)))
            if sign == _CLOSE and marks and marks[-1][:2] == (_OPEN, number):
                start, end = marks.pop()[2], place
            elif sign == _CLOSE:  # the template cut the start off, as with old reasoning
                start, end = place - _shared(core[::-1], text[:place][::-1]), place
            else:
                start, end = place, place + _shared(core, text[place:])
            start -= len(before) * text.endswith(before, 0, start)
            end += len(after) * text.startswith(after, end)
            spans.append(Span(start, end, index))
        return spans


def _shared(first: bytes, second: bytes) -> int:
    """How many bytes they have in common at the start."""
    return sum(takewhile(bool, map(int.__eq__, first, second)))


def _texts(message: Message) -> Iterator[Any]:
    content = message.get("content")
    for part in content if isinstance(content, list) else [content]:
        yield part.get("text", part) if isinstance(part, dict) else part


def _tool_call_parts(message: Message) -> Iterator[Any]:
    calls = message.get("tool_calls")
    for call in calls if isinstance(calls, list) else ():
        function = call.get("function", call) if isinstance(call, dict) else None
        if isinstance(function, dict):
            yield from (function.get("name"), function.get("arguments"))


def _spellings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from (value, value.strip(), json.dumps(value, ensure_ascii=False)[1:-1])
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return
    yield from (json.dumps(value, ensure_ascii=False), str(value))


def _search(value: Any, index: int, text: bytes, spans: list[Span]) -> list[Span]:
    """The first free place after the message before, so that the list of tools is passed over."""
    earlier = [span for span in spans if span.message <= index]
    low = max(earlier, key=lambda span: (span.message, span.end)).end if earlier else 0
    for spelling in filter(None, _spellings(value)):
        data = spelling.encode(errors="replace")
        start = text.find(data, low)
        end = start + len(data)
        if start >= 0 and not any(span.start < end and start < span.end for span in spans):
            return [Span(start, end, index)]
    return []
