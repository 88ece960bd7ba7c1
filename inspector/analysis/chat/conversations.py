"""Conversations as people store them: JSON or JSONL, in OpenAI's or ShareGPT's words."""

import io
import json
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from inspector.core.errors import InspectorError
from inspector.core.textfile import read_text_file, typed_text

Message = dict[str, Any]

ROLES = ("system", "user", "assistant", "tool")
_LIST_KEYS = ("messages", "conversations", "conversation")
_SHAREGPT_ROLES = {"human": "user", "gpt": "assistant"}
_LINES_TRIED = 20
_FENCED = re.compile(rb"\s*```\w*(.*)```\s*", re.DOTALL)  # as copied from Markdown
_EXPECTED = 'a list of messages, or an object with "messages"'


@dataclass(frozen=True)
class Conversation:
    messages: tuple[Message, ...]
    tools: list[Any] | None = None
    variables: dict[str, Any] = field(default_factory=dict)  # more for the template to read

    def as_json(self) -> str:
        record: dict[str, Any] = {"messages": self.messages}
        if self.tools is not None:
            record["tools"] = self.tools
        if self.variables:
            record["chat_template_kwargs"] = self.variables
        return json.dumps(record, ensure_ascii=False, indent=2)


@dataclass(frozen=True)
class Records:
    """The conversations of a file. Each is parsed only when it is asked for."""

    name: str
    data: bytes  # one record per line
    starts: "array[int]"
    lines: "array[int] | None"  # where each stands in a JSONL file

    def __len__(self) -> int:
        return len(self.starts)

    def line(self, index: int) -> int | None:
        return self.lines[index] if self.lines else None

    def place(self, index: int) -> str:
        if self.lines:
            return f"{self.name}, line {self.lines[index]:,}"
        return f"{self.name}, record {index + 1:,}" if len(self) > 1 else self.name

    def source(self, index: int) -> bytes:
        end = self.starts[index + 1] if index + 1 < len(self) else len(self.data)
        return self.data[self.starts[index] : end].strip()

    def conversation(self, index: int) -> Conversation:
        try:
            return parse_record(self.source(index))
        except InspectorError as error:
            raise InspectorError(f"{self.place(index)}: {error}") from error


def read_records(path: Path, encoding: str = "utf-8") -> Records:
    return split_records(bytes(read_text_file(path, encoding).data), str(path))


def split_records(data: bytes, name: str) -> Records:
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")  # JSON's strings hold no raw line ends
    if fenced := _FENCED.fullmatch(data):
        data = fenced[1]
    if not data or data.isspace():
        raise InspectorError(f"{name}: it is empty; expected {_EXPECTED}")
    try:
        whole = _parse(data, with_line=True)
    except InspectorError as error:
        first = [_value_or_none(line) for _, _, line in islice(_lines(data), _LINES_TRIED)]
        if _is_message(first[0]):
            return _from_values(name, [_one_message_per_line(data, name)])
        if not any(map(_is_record, first)):
            raise InspectorError(f"{name}: {error}") from error
        starts, numbers = array("q"), array("q")
        for number, start, _ in _lines(data):
            starts.append(start)
            numbers.append(number)
        return Records(name, data, starts, numbers)
    several = isinstance(whole, list) and any(map(_is_record, whole[:_LINES_TRIED]))
    return _from_values(name, whole if several else [whole])


def parse_record(source: bytes) -> Conversation:
    value = _parse(source, with_line=False)
    # JSON can spell a lone surrogate, which no tokenizer takes.
    if b"\\ud" in source or b"\\uD" in source:
        typed_text(json.dumps(value, ensure_ascii=False), "its JSON")
    record = value if isinstance(value, dict) else {"messages": value}
    listed = [record] if _is_message(record) else _messages_of(record)
    if not isinstance(listed, list):
        raise InspectorError(f"expected {_EXPECTED}")
    if not listed:
        raise InspectorError("it has no messages")
    messages = [_message(entry, number) for number, entry in enumerate(listed, 1)]
    if record.get("system"):
        messages.insert(0, _message({"role": "system", "content": record["system"]}, 0))
    variables = record.get("chat_template_kwargs") or {}
    if not isinstance(variables, dict):
        raise InspectorError('"chat_template_kwargs" must be an object')
    if record.get("documents") is not None:
        variables = {"documents": record["documents"], **variables}
    return Conversation(tuple(messages), _tools(record.get("tools")), variables)


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def _parse(source: bytes, with_line: bool) -> Any:
    try:
        return json.loads(source.decode())
    except json.JSONDecodeError as error:
        place = f"line {error.lineno:,}, " * with_line + f"column {error.colno:,}"
        raise InspectorError(f"not valid JSON at {place}: {_cause(error)}") from error
    except (RecursionError, ValueError) as error:
        raise InspectorError("its JSON is nested too deeply, or has too long a number") from error


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if before.endswith(",") and rest.startswith(("]", "}")):
        return f"Illegal trailing comma before {rest[0]}"
    return error.msg.removesuffix(" at").removesuffix(" starting")


def _value_or_none(line: bytes) -> Any:
    try:
        return _parse(line, with_line=False)
    except InspectorError:
        return None


def _lines(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The number, start and bytes of each line that is not blank."""
    start = 0
    for number, line in enumerate(io.BytesIO(data), 1):
        if not line.isspace():
            yield number, start, line
        start += len(line)


def _one_message_per_line(data: bytes, name: str) -> list[Any]:
    messages = []
    for number, _, line in _lines(data):
        try:
            messages.append(_parse(line, with_line=False))
        except InspectorError as error:
            raise InspectorError(f"{name}, line {number:,}: {error}") from error
    return messages


def _from_values(name: str, values: list[Any]) -> Records:
    data = "\n".join(map(json.dumps, values)).encode()
    return Records(name, data, array("q", (start for _, start, _ in _lines(data))), None)


def _messages_of(record: dict[str, Any]) -> Any:
    return next((record[key] for key in _LIST_KEYS if key in record), None)


def _is_message(value: object) -> bool:
    return isinstance(value, dict) and ("role" in value or {"from", "value"} <= value.keys())


def _is_record(value: object) -> bool:
    if isinstance(value, dict):
        return _messages_of(value) is not None
    return isinstance(value, list) and any(map(_is_message, value))


def _message(entry: Any, number: int) -> Message:
    if not _is_message(entry):
        raise InspectorError(f'message {number} must be an object with "role" and "content"')
    if "role" not in entry:
        speaker = entry["from"]
        entry = {"role": _SHAREGPT_ROLES.get(str(speaker), speaker), "content": entry["value"]}
    if not isinstance(entry["role"], str):
        raise InspectorError(f'message {number}: "role" must be a string')
    if not isinstance(entry.get("content"), str | list | dict | None):
        raise InspectorError(f'message {number}: "content" must be a string or a list of parts')
    if len(entry) < 2 or (entry.get("content") is None and entry["role"] != "assistant"):
        raise InspectorError(f'message {number} has no "content"')
    return dict(entry)


def _tools(tools: Any) -> list[Any] | None:
    if isinstance(tools, str):  # tabular data sets store them as a string of JSON
        tools = _value_or_none(tools.encode()) or tools or None
    if tools is None or (isinstance(tools, list) and all(isinstance(t, dict) for t in tools)):
        return tools
    raise InspectorError('"tools" must be a list of objects')
