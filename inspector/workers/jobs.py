"""A process that runs analyses: ordinary functions, given plain data."""

import os
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from inspector.core.errors import InspectorError
from inspector.core.spec import TokenizerSpec
from inspector.sources.resolve import load
from inspector.workers.channel import Inbox, Send


@dataclass(frozen=True)
class AsSpec:
    """Passes a spec to a job as it is. A bare spec arrives as the loaded tokenizer."""

    spec: TokenizerSpec


@dataclass(frozen=True)
class Call:
    function: Callable[..., object]
    args: tuple[object, ...]
    kwargs: dict[str, object]
    reports_progress: bool  # then the function gets `progress=`, to call with anything


@dataclass(frozen=True)
class Progress:
    value: Any


@dataclass(frozen=True)
class Done:
    value: Any


@dataclass(frozen=True)
class Failed:
    error: InspectorError
    details: str | None = None  # the traceback, if the fault is ours


def serve(inbox: Inbox, send: Send) -> None:
    if sys.platform != "win32":
        os.nice(10)  # keys come first
    while True:
        call: Call = inbox.get()
        try:
            kwargs = {name: _loaded(value) for name, value in call.kwargs.items()}
            if call.reports_progress:
                kwargs["progress"] = lambda value: send(Progress(value))
            send(Done(call.function(*map(_loaded, call.args), **kwargs)))
        except InspectorError as error:
            send(Failed(error))
        except BaseException as error:  # a Rust panic is not an Exception
            send(Failed(InspectorError(f"Unexpected error: {error}"), traceback.format_exc()))


def _loaded(value: object) -> object:
    match value:
        case AsSpec(spec):
            return spec
        case TokenizerSpec():
            return load(value)
        case [TokenizerSpec(), *_]:
            return [load(spec) for spec in value]
    return value
